import { CircleHelp } from 'lucide-react'
import { type ReactNode, useId } from 'react'
import { cn } from '@/components/ui/cn'

export interface Choice<Value> {
  value: Value
  label: string
  unknown?: boolean
}

/** Radio buttons, large enough for a thumb. None is chosen until the person chooses. */
export function Choices<Value extends string | boolean>({
  label,
  note,
  hint,
  choices,
  value,
  required,
  onChange,
}: {
  label: string
  note?: string
  hint?: string
  choices: Choice<Value>[]
  value: unknown
  required: boolean
  onChange: (value: Value | undefined) => void
}): ReactNode {
  const name = useId()
  return (
    <fieldset className="min-w-0 space-y-1">
      <legend className="mb-1 font-medium">
        {label} {note && <span className="ml-1 font-normal text-muted text-xs">{note}</span>}
      </legend>
      <div className="flex flex-wrap gap-2">
        {choices.map((choice) => (
          <label
            key={String(choice.value)}
            className={cn(
              'flex min-h-10 min-w-20 cursor-pointer items-center gap-2 rounded-md border border-edge/60 px-3 hover:bg-subtle max-sm:grow sm:min-w-28',
              choice.unknown
                ? 'has-checked:border-unknown has-checked:bg-unknown/10'
                : 'has-checked:border-accent has-checked:bg-accent/10',
            )}
          >
            <input
              type="radio"
              name={name}
              required={required}
              checked={value === choice.value}
              onChange={() => onChange(choice.value)}
              // An optional choice can be taken back.
              onClick={() => !required && value === choice.value && onChange(undefined)}
              onKeyDown={(event) => {
                // A browser does not click a radio button that is chosen already.
                if (event.key !== ' ' || required || value !== choice.value) return
                event.preventDefault()
                onChange(undefined)
              }}
              className={cn('size-4 shrink-0', choice.unknown && 'accent-unknown')}
            />
            {choice.label}
            {choice.unknown && <CircleHelp className="size-4 text-unknown" />}
          </label>
        ))}
      </div>
      {hint && <p className="wrap-anywhere whitespace-pre-line text-muted text-xs">{hint}</p>}
    </fieldset>
  )
}
