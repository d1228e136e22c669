import { createContext, type ReactNode, use } from 'react'
import { cn } from '@/components/ui/cn'
import type { Labelling } from '@/components/ui/field'
import { latePart, useLatePart } from '@/components/ui/late-part'
import type { AvailableValue } from '@/lib/workflow/analysis/values-at'
import { asText, type Bound } from './binding'
import type { CodeMirrorProps } from './code-mirror'

export const codePart = latePart(() => import('./code-mirror'))

/** What code boxes offer for completion. `<fieldset disabled>` does not reach them, hence `readOnly`. */
export const CodeScope = createContext<{ values: () => AvailableValue[]; readOnly: boolean }>({
  values: () => [],
  readOnly: false,
})

type CodeProps = Bound<string> &
  Pick<CodeMirrorProps, 'label' | 'syntax' | 'placeholder' | 'prose' | 'autoFocus'> & { tall?: boolean }

export function CodeBox({ value, tall, ...props }: CodeProps): ReactNode {
  const scope = use(CodeScope)
  const part = useLatePart(codePart)
  return (
    <div
      className={cn(
        'min-h-9 min-w-0 overflow-hidden rounded-md border border-edge/60 -outline-offset-1 outline-accent focus-within:outline-2',
        scope.readOnly && 'bg-subtle',
        tall && 'min-h-40 [&_.cm-content]:min-h-40! [&_.cm-gutter]:min-h-40!',
      )}
    >
      {part === 'failed' ? (
        <textarea
          aria-label={props.label}
          placeholder={props.placeholder}
          readOnly={scope.readOnly}
          spellCheck={false}
          className={cn(
            'field-sizing-content block max-h-96 w-full px-2.5 py-[7px] outline-none',
            tall && 'min-h-40',
            !props.prose && 'font-mono text-[13px]',
          )}
          value={asText(value)}
          onChange={({ target }) => props.onChange(target.value)}
        />
      ) : (
        part && <part.default {...props} {...scope} value={asText(value)} />
      )}
    </div>
  )
}

export function CodeField({ hint, note, ...props }: CodeProps & Labelling): ReactNode {
  return (
    <Group label={props.label} hint={hint} note={note}>
      <CodeBox {...props} />
    </Group>
  )
}

/** A field's label and hint around controls that carry their own names. */
export function Group({
  label,
  hint,
  note,
  actions,
  children,
}: Labelling & { actions?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 space-y-1">
      <div className="flex items-baseline gap-2">
        <span className="font-medium">{label}</span>
        <span className="mr-auto text-muted text-xs">{note}</span>
        {actions}
      </div>
      {children}
      {hint && <div className="text-muted text-xs">{hint}</div>}
    </div>
  )
}
