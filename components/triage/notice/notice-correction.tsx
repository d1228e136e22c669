'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { TextField } from '@/components/ui/field'
import { ButtonLink } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useDraft } from '@/components/ui/use-draft'
import { type Flaw, labelOf, locateFlaw, type Proposal } from '@/lib/triage/notices/confirmation'
import type { StoredNotice } from '@/lib/triage/notices/notices'
import { type FlawDraft, toDraft, toFlaw } from './flaw-drafts'
import { FlawTable } from './flaw-table'
import { HeadFields, readHead, useHeadValues } from './head-fields'

/** The table that a notice was confirmed in, filled with the notice as it stands. */
export function NoticeCorrection({
  notice: { id, revision, text, reading },
  head,
  flaws,
  correct,
}: {
  notice: Pick<StoredNotice, 'id' | 'revision' | 'text' | 'reading'>
  head: Proposal['notice']
  flaws: { flaw: Flaw; isStarted: boolean; hasFindings: boolean }[]
  correct: (correction: object) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('correcting')
  const shown = useHeadValues(head)
  const edited = useDraft<{ revision: number; drafts: FlawDraft[] }>(`notice.${id}.correction.flaws`)
  const headDraft = useDraft(`notice.${id}.correction`)
  const stored = useMemo(
    () => flaws.map(({ flaw }, key) => toDraft(flaw, { key, read: locateFlaw(flaw, reading), from: [key] })),
    [flaws, reading],
  )
  const drafts = edited.value?.drafts ?? stored
  const isOvertaken = !edited.saving && edited.value !== null && edited.value.revision !== revision
  const dropped = flaws.filter((_, place) => !drafts.some(({ from }) => from?.includes(place)))

  function save(values: FormValues): Promise<Outcome> {
    // What was left alone is not sent, so that it undoes nobody else's correction.
    const before = readHead(shown)
    const notice = Object.fromEntries(
      Object.entries(readHead(values)).filter(([key, value]) => value !== before[key]),
    )
    const list = edited.value && {
      revision: edited.value.revision,
      flaws: drafts.map((draft) => ({ ...toFlaw(draft), from: draft.from })),
    }
    return edited.save(() => correct({ notice, reason: values.reason, ...list }))
  }

  return (
    <ActionForm
      draft={`notice.${id}.correction`}
      quiet
      action={save}
      submit={t('save')}
      secondary={
        <ButtonLink
          href={`/notices/${id}`}
          variant="ghost"
          onClick={() => {
            edited.discard()
            headDraft.discard()
          }}
        >
          {t('discard')}
        </ButtonLink>
      }
    >
      {isOvertaken && (
        <Callout tone="warning">
          {t('overtaken')}{' '}
          <Button size="small" onClick={edited.discard}>
            {t('startAgain')}
          </Button>
        </Callout>
      )}
      <HeadFields values={shown} reading={reading} />
      <FlawTable
        drafts={drafts}
        started={flaws.flatMap(({ isStarted }, place) => (isStarted ? place : []))}
        reading={reading}
        text={text}
        onChange={(next) =>
          edited.update((before) => ({ revision: before?.revision ?? revision, drafts: next }))
        }
      />
      {dropped.length > 0 && !isOvertaken && (
        <TextField
          name="reason"
          label={t('reason', { flaws: dropped.map(({ flaw }) => labelOf(flaw)).join(', ') })}
          hint={t('reasonHint')}
          required={dropped.some(({ hasFindings }) => hasFindings)}
        />
      )}
    </ActionForm>
  )
}
