'use client'

import { useTranslations } from 'next-intl'
import { type FormEvent, type ReactNode, use, useState } from 'react'
import { Button } from './button'
import { Callout, FailureNote } from './callout'
import { cn } from './cn'
import { CloseDialog } from './dialog'
import { DraftStatus } from './draft-notes'
import { type FieldEdits, typedSince } from './edit'
import type { Outcome } from './outcome'
import { useAction } from './use-action'
import { FormDraft, useDraft } from './use-draft'
import { useHydrated } from './use-hydrated'

/** A form's named controls. A box that is not ticked is absent. */
export type FormValues = Partial<Record<string, string>>

/**
 * Sends its fields to `action` and shows the outcome. React's own form actions empty the fields even
 * when the action fails, which would lose what was typed. In a dialog, a success closes it.
 */
export function ActionForm<Value>({
  action,
  submit,
  draft: name,
  quiet,
  done,
  onDone,
  clearWhenDone,
  staysOpen,
  secondary,
  className,
  children,
}: {
  action: (values: FormValues) => Promise<Outcome<Value>>
  /** The button's label, where it is not "Save". */
  submit?: string
  /** Under this name the fields are kept until they are saved. Their `defaultValue` must follow what is saved. */
  draft?: string
  /** Says nothing of the draft. */
  quiet?: boolean
  /** Shown after a success, until something is changed. */
  done?: string
  onDone?: (value: Value) => void
  clearWhenDone?: boolean
  /** For a dialog that goes on to show what was made. */
  staysOpen?: boolean
  secondary?: ReactNode
  className?: string
  children: ReactNode
}): ReactNode {
  const t = useTranslations('common')
  const closeDialog = use(CloseDialog)
  const { pending, failure, run } = useAction()
  const [succeeded, setSucceeded] = useState(false)
  const hydrated = useHydrated()
  const draft = useDraft<FieldEdits>(name ?? '')

  function send(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    const form = event.currentTarget
    const overtaken = form.querySelector<HTMLElement>('[data-overtaken]')
    overtaken?.focus()
    if (overtaken) return
    setSucceeded(false)
    run(
      () => draft.save(() => action(Object.fromEntries(new FormData(form)) as FormValues), typedSince),
      (value) => {
        if (clearWhenDone) form.reset()
        setSucceeded(true)
        onDone?.(value)
        if (!staysOpen) closeDialog?.()
      },
      form,
    )
  }

  return (
    <form
      method="post"
      onSubmit={send}
      // What the browser fills in again on Back would pass for a new change.
      autoComplete={name ? 'off' : undefined}
      onChange={() => setSucceeded(false)}
      className={cn('space-y-4', className)}
    >
      <FormDraft value={name ? draft : null}>
        {children}
        <FailureNote failure={failure} />
        {succeeded && done && <Callout tone="good">{done}</Callout>}
        <div className="flex flex-wrap items-center gap-2">
          <Button type="submit" variant="primary" busy={pending} disabled={!hydrated}>
            {submit ?? t('save')}
          </Button>
          {secondary}
        </div>
      </FormDraft>
      {name && !quiet && <DraftStatus draft={draft} />}
    </form>
  )
}
