'use client'

import { type FormEvent, type ReactNode, useState } from 'react'
import { Button } from './button'
import { Callout, FailureNote } from './callout'
import { cn } from './cn'
import type { Outcome } from './outcome'
import { useAction } from './use-action'
import { useHydrated } from './use-hydrated'

/** A form's named controls. A box that is not ticked is absent. */
export type FormValues = Partial<Record<string, string>>

/**
 * Sends its fields to `action` and shows the outcome. React's own form actions empty the fields even
 * when the action fails, which would lose what was typed.
 */
export function ActionForm<Value>({
  action,
  submit,
  done,
  onDone,
  clearWhenDone,
  secondary,
  className,
  children,
}: {
  action: (values: FormValues) => Promise<Outcome<Value>>
  submit: string
  /** Shown after a success, until something is changed. */
  done?: string
  onDone?: (value: Value) => void
  clearWhenDone?: boolean
  secondary?: ReactNode
  className?: string
  children: ReactNode
}): ReactNode {
  const { pending, failure, run } = useAction()
  const [succeeded, setSucceeded] = useState(false)
  const hydrated = useHydrated()

  function send(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    const form = event.currentTarget
    setSucceeded(false)
    run(
      () => action(Object.fromEntries(new FormData(form)) as FormValues),
      (value) => {
        if (clearWhenDone) form.reset()
        setSucceeded(true)
        onDone?.(value)
      },
    )
  }

  return (
    <form
      method="post"
      onSubmit={send}
      onChange={() => setSucceeded(false)}
      className={cn('space-y-4', className)}
    >
      {children}
      <FailureNote failure={failure} />
      {succeeded && done && <Callout tone="good">{done}</Callout>}
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" variant="primary" busy={pending} disabled={!hydrated}>
          {submit}
        </Button>
        {secondary}
      </div>
    </form>
  )
}
