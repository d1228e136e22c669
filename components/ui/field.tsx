'use client'

import {
  type ChangeEvent,
  type ComponentProps,
  type ElementType,
  type KeyboardEvent,
  type ReactNode,
  useId,
} from 'react'
import { cn } from './cn'
import { Overtaken } from './draft-notes'
import { useFieldDraft } from './use-draft'

// 16 px on a phone, below which its browser zooms in on focus.
const CONTROL =
  'w-full min-w-0 rounded-md border border-edge/60 bg-surface px-2.5 text-base placeholder:text-muted/90 focus-visible:outline-offset-[-1px] disabled:bg-subtle sm:text-sm'

/** Enter also picks a Chinese input method's candidate, which Safari reports only by the code 229. */
export function isSendKey({ key, shiftKey, keyCode, nativeEvent }: KeyboardEvent): boolean {
  return key === 'Enter' && !shiftKey && !nativeEvent.isComposing && keyCode !== 229
}

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input className={cn(CONTROL, 'h-9', className)} {...props} />
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      className={cn(CONTROL, 'field-sizing-content block max-h-72 min-h-16 py-2', className)}
      {...props}
    />
  )
}

type Options = readonly (readonly [value: string, label: string])[]

export function Select({
  className,
  options,
  children,
  ...props
}: ComponentProps<'select'> & { options?: Options }): ReactNode {
  return (
    <select className={cn(CONTROL, 'h-9 px-1.5', className)} {...props}>
      {children}
      {options?.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  )
}

export interface Labelling {
  label: string
  hint?: ReactNode
  /** Shown after the label, as in "optional". */
  note?: string
  className?: string
}

export interface ControlIds {
  id: string
  'aria-describedby': string | undefined
}

export function Field({
  label,
  hint,
  note,
  className,
  children,
}: Labelling & { children: (ids: ControlIds) => ReactNode }): ReactNode {
  const id = useId()
  return (
    <div className={cn('min-w-0 space-y-1', className)}>
      <div className="flex flex-wrap items-baseline gap-x-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {note && <span className="text-muted text-xs">{note}</span>}
      </div>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <div id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </div>
      )}
    </div>
  )
}

interface Keepable {
  /** It may hold a secret, so it stays out of its form's draft, as a password does. */
  secret?: boolean
  name?: string
  type?: string
  value?: unknown
  defaultValue?: unknown
  options?: Options
  onChange?(event: ChangeEvent<{ value: string }>): void
}

/** In a form that keeps a draft, a named control that has no `value` of its own takes it from there. */
function KeptControl({
  as: Control,
  secret,
  ...props
}: Keepable & ControlIds & { as: ElementType }): ReactNode {
  const saved = String(props.defaultValue ?? '')
  const isKept = !secret && props.type !== 'password' && props.value === undefined
  const field = useFieldDraft(isKept ? props.name : undefined, saved, props.id)
  const kept = field && {
    defaultValue: undefined,
    value: field.value,
    onChange(event: ChangeEvent<{ value: string }>) {
      field.set(event.target.value)
      props.onChange?.(event)
    },
  }
  return (
    <>
      <Control {...props} {...kept} />
      {field?.overtaken && (
        <Overtaken
          theirs={props.options?.find(([value]) => value === saved)?.[1] ?? saved}
          onKeepMine={field.keepMine}
          onUseTheirs={() => field.set(saved)}
        />
      )}
    </>
  )
}

function KeptField({
  label,
  hint,
  note,
  className,
  ...props
}: Labelling & Keepable & { as: ElementType }): ReactNode {
  return <Field {...{ label, hint, note, className }}>{(ids) => <KeptControl {...ids} {...props} />}</Field>
}

type FieldProps<Control extends ElementType> = Labelling & Pick<Keepable, 'secret'> & ComponentProps<Control>

export function TextField(props: FieldProps<'input'>): ReactNode {
  return <KeptField as={Input} {...props} />
}

export function TextareaField(props: FieldProps<'textarea'>): ReactNode {
  return <KeptField as={Textarea} {...props} />
}

export function SelectField(props: FieldProps<'select'> & { options: Options }): ReactNode {
  return <KeptField as={Select} {...props} />
}

export function Checkbox({
  label,
  className,
  ...props
}: { label: ReactNode } & ComponentProps<'input'>): ReactNode {
  const field = useFieldDraft(
    props.checked === undefined ? props.name : undefined,
    props.defaultChecked ? 'on' : '',
  )
  const kept = field && {
    defaultChecked: undefined,
    checked: field.value !== '',
    onChange({ target }: ChangeEvent<HTMLInputElement>) {
      field.set(target.checked ? 'on' : '')
    },
  }
  return (
    <label className={cn('flex items-center gap-2', className)}>
      <input type="checkbox" className="size-4 shrink-0" {...props} {...kept} />
      {label}
    </label>
  )
}
