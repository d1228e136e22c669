'use client'

import { useTranslations } from 'next-intl'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { NoticeFields } from '@/components/triage/case/notice-fields'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import type { FieldEdits } from '@/components/ui/edit'
import { isSendKey, Textarea } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useDraft, useFieldDraft } from '@/components/ui/use-draft'
import { NO_NOTICE } from '@/lib/triage/rules/case'

const BOX = 'triage-subject'

export function SubjectForm({
  start,
  samples,
  children,
}: {
  start: (values: FormValues) => Promise<Outcome>
  samples: string[]
  children: ReactNode
}): ReactNode {
  const t = useTranslations('home')
  const { text: _, ...details } = useDraft<FieldEdits>('triage').value ?? {}
  const [hasDetails, setHasDetails] = useState(false)
  // Details that come back with a draft must not be sent unseen.
  if (!hasDetails && Object.keys(details).length > 0) setHasDetails(true)
  return (
    <ActionForm
      className="space-y-3"
      draft="triage"
      quiet
      action={start}
      submit={t('start')}
      secondary={samples.length > 0 && <Samples ids={samples} />}
    >
      <Subject />
      {children}
      <details open={hasDetails || undefined}>
        <summary className="w-fit text-muted hover:text-ink">{t('addNotice')}</summary>
        <div className="max-w-2xl pt-3">
          <NoticeFields notice={NO_NOTICE} />
        </div>
      </details>
    </ActionForm>
  )
}

function Subject(): ReactNode {
  const t = useTranslations('home')
  const text = useFieldDraft('text', '', BOX)
  return (
    <Textarea
      id={BOX}
      name="text"
      aria-label={t('subject')}
      placeholder={t('placeholder')}
      value={text?.value}
      onChange={({ target }) => text?.set(target.value)}
      onKeyDown={submitOnEnter}
      className="sm:text-base"
      required
      autoFocus
    />
  )
}

function Samples({ ids }: { ids: string[] }): ReactNode {
  const t = useTranslations('home')
  const text = useFieldDraft('text', '')
  function fillIn(id: string): void {
    text?.set(id)
    document.getElementById(BOX)?.focus()
  }
  return (
    <p className="ml-auto flex flex-wrap gap-x-3 text-muted text-xs">
      {t('samples')}
      {ids.map((id) => (
        <button key={id} type="button" className="text-accent hover:underline" onClick={() => fillIn(id)}>
          {id}
        </button>
      ))}
    </p>
  )
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (!isSendKey(event)) return
  event.preventDefault()
  // A click, unlike `requestSubmit`, does nothing while the button is busy.
  event.currentTarget.form?.querySelector<HTMLButtonElement>('[type=submit]')?.click()
}
