import { createContext, lazy, type ReactNode, Suspense, use } from 'react'
import type { AvailableValue } from '@/lib/workflow/analysis/values-at'
import { cn } from '../../ui/cn'
import type { Labelling } from '../../ui/field'
import { asText, type Bound } from './binding'
import type { CodeMirrorProps } from './code-mirror'

// Fetched when first shown, so that the canvas does not wait for it.
const CodeMirror = lazy(() => import('./code-mirror'))

/** What code boxes offer for completion. `<fieldset disabled>` does not reach them, hence `readOnly`. */
export const CodeScope = createContext<{ values: () => AvailableValue[]; readOnly: boolean }>({
  values: () => [],
  readOnly: false,
})

type CodeProps = Bound<string> &
  Pick<CodeMirrorProps, 'label' | 'syntax' | 'placeholder' | 'prose' | 'autoFocus'> & { tall?: boolean }

export function CodeBox({ value, tall, ...props }: CodeProps): ReactNode {
  const scope = use(CodeScope)
  return (
    <div
      className={cn(
        'min-h-9 min-w-0 overflow-hidden rounded-md border border-edge/60 -outline-offset-1 outline-accent focus-within:outline-2',
        scope.readOnly && 'bg-subtle',
        tall && 'min-h-40 [&_.cm-content]:min-h-40! [&_.cm-gutter]:min-h-40!',
      )}
    >
      <Suspense>
        <CodeMirror {...props} {...scope} value={asText(value)} />
      </Suspense>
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
