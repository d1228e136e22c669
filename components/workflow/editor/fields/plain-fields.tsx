import { useTranslations } from 'next-intl'
import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from 'react'
import { Checkbox, Input, type Labelling, SelectField, TextareaField, TextField } from '@/components/ui/field'
import { asText, type Bound } from './binding'

/** Blank takes the key away. */
export function TextSetting({
  value,
  onChange,
  long,
  ...props
}: Bound<string> & Labelling & { placeholder?: string; list?: string; long?: boolean }): ReactNode {
  const Control = long ? TextareaField : TextField
  return (
    <Control
      {...props}
      value={asText(value)}
      onChange={({ target }: { target: { value: string } }) => onChange(target.value || undefined)}
    />
  )
}

export function NumberSetting({
  value,
  onChange,
  ...props
}: Bound<number> & Labelling & { min?: number; step?: number; placeholder?: string }): ReactNode {
  return (
    <TextField
      step="any"
      {...props}
      type="number"
      value={typeof value === 'number' ? value : ''}
      onChange={({ target: { valueAsNumber } }) =>
        onChange(Number.isFinite(valueAsNumber) ? valueAsNumber : undefined)
      }
    />
  )
}

/** The option `''` takes the key away. A value that is not on offer is shown too, and so kept. */
export function ChoiceSetting({
  value,
  onChange,
  options,
  ...labelling
}: Bound<string> & Labelling & { options: (readonly [string, string])[] }): ReactNode {
  const t = useTranslations('inspector')
  const text = asText(value)
  const offered = options.some(([each]) => each === text)
    ? options
    : [[text, text || t('choose')] as const, ...options]
  return (
    <SelectField
      {...labelling}
      options={offered}
      value={text}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  )
}

export function FlagSetting({ label, value, onChange }: Bound<true> & { label: string }): ReactNode {
  return (
    <Checkbox
      label={label}
      checked={value === true}
      onChange={({ target }) => onChange(target.checked || undefined)}
    />
  )
}

/**
 * For names that other things refer to: taken on Enter or on leaving, since a half-typed one could
 * collide with another. A name that is refused stays in the box.
 */
export function NameInput({
  value,
  taken,
  onCommit,
  ...props
}: {
  value: string
  /** With it, a blank is refused too. */
  taken?: (name: string) => boolean
  /** May return why it refuses the name. */
  onCommit: (name: string) => unknown
} & Omit<ComponentProps<'input'>, 'value'>): ReactNode {
  const t = useTranslations('inspector')
  const [typed, setTyped] = useState<{ text: string; fault?: string } | null>(null)

  function commit(): void {
    if (!typed) return
    const text = typed.text.trim()
    const refused = taken && (!text || taken(text)) && t(text ? 'nameTaken' : 'nameBlank')
    const fault = text === value ? null : refused || onCommit(text)
    setTyped(typeof fault === 'string' ? { text, fault } : null)
  }

  return (
    <div className="min-w-0 flex-1">
      <Input
        spellCheck={false}
        className="font-mono sm:text-[13px]"
        {...props}
        value={typed?.text ?? value}
        aria-invalid={typed?.fault !== undefined}
        onChange={({ target }) => setTyped({ text: target.value })}
        onBlur={commit}
        onKeyDown={({ key, nativeEvent }) => {
          if (key === 'Enter' && !nativeEvent.isComposing) commit()
          if (key === 'Escape') setTyped(null)
        }}
      />
      {typed?.fault && (
        <p role="alert" className="mt-1 text-danger text-xs">
          {typed.fault}
        </p>
      )}
    </div>
  )
}

/**
 * For a `<select>` whose choice acts at once. Closed, an arrow or a letter would choose an option
 * unseen, so they open the list instead.
 */
export function openOnKeys(event: KeyboardEvent<HTMLSelectElement>): void {
  const { key, ctrlKey, metaKey, altKey, currentTarget: select } = event
  if (ctrlKey || metaKey || altKey || !('showPicker' in select)) return
  if (!/^(\S|Arrow\w+|Page\w+|Home|End)$/u.test(key)) return
  event.preventDefault()
  select.showPicker()
}
