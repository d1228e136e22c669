'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import type { Outcome } from '@/components/ui/outcome'
import { useDraft } from '@/components/ui/use-draft'
import { usePhrase } from '@/i18n/use-phrase'
import type { Rating } from '@/lib/evidence/model/typed-facts'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import { flawOf } from '@/lib/triage/notices/confirmation'
import type { NewNotice } from '@/lib/triage/notices/notices'
import { BLANK_FLAW, type FlawDraft, listReadPlaces, toDraft, toFlaw } from './flaw-drafts'
import { FlawTable } from './flaw-table'
import { HeadFields, readHead, useHeadValues } from './head-fields'
import { ScannedPages } from './scanned-pages'
import { SecondReading } from './second-reading'
import { reviewDrafts } from './use-review'
import { useSecondReader } from './use-second-reader'

function draftFlaws({ flaws }: NoticeReading, typed: FormValues): FlawDraft[] {
  return (flaws.length > 0 ? flaws.map(flawOf) : [BLANK_FLAW]).map((flaw, key) => {
    const rating = (typed.rating as Rating | undefined) || flaw.rating
    return toDraft(
      { ...flaw, rating, exploited: flaw.exploited || 'exploited' in typed },
      { key, read: [key] },
    )
  })
}

/** The form that had the focus has just given way to this one. */
function takeFocus(heading: HTMLElement | null): void {
  heading?.focus()
}

/** What was read from a notice, to correct and confirm. */
export function NoticeReview({
  notice: { id, fileName, text, scans, reading: byRules, proposal },
  model,
  typed,
  onConfirm,
  onDiscard,
  children,
}: {
  notice: NewNotice
  /** The name of the model that reads notices too. */
  model: string | null
  /** Details that the analyst had already entered, which stand. */
  typed: FormValues
  onConfirm: (confirmation: { notice: object; flaws: object[] }) => Promise<Outcome>
  onDiscard: () => void
  children: ReactNode
}): ReactNode {
  const t = useTranslations('notices')
  const say = usePhrase()
  const reader = useSecondReader(id, byRules.byModel, model)
  const reading = useMemo(() => ({ ...byRules, byModel: reader.byModel }), [byRules, reader.byModel])
  const edited = useDraft<FlawDraft[]>(reviewDrafts(id).flaws)
  const asRead = useMemo(() => draftFlaws(byRules, typed), [byRules, typed])
  const drafts = edited.value ?? asRead
  const head = {
    ...useHeadValues(proposal.notice),
    ...Object.fromEntries(Object.entries(typed).filter(([, value]) => value)),
    ...(typed.day && { time: typed.time }),
  }
  // A part that could not be read is shown with each flaw, where it can be settled.
  const notes = reading.notes.filter(({ en }) => !reading.passages.some(({ note }) => note?.en === en))
  const sent = drafts.filter(
    (draft) => draft.start || !reading.flaws[listReadPlaces(draft)[0] ?? -1]?.background || draft.merged,
  )
  return (
    <ActionForm
      className="space-y-3"
      draft={reviewDrafts(id).terms}
      quiet
      action={(values) => onConfirm({ notice: readHead(values), flaws: sent.map(toFlaw) })}
      submit={t('confirm', { count: Math.max(drafts.filter(({ start }) => start).length, 1) })}
      secondary={
        <Button variant="ghost" onClick={onDiscard}>
          {t('discard')}
        </Button>
      }
    >
      <div className="flex flex-wrap items-baseline gap-x-3">
        <h2 ref={takeFocus} tabIndex={-1} className="scroll-mt-32 font-semibold text-base outline-none">
          {fileName ? t('review', { name: fileName }) : t('reviewPasted')}
        </h2>
        <p className="text-muted">{t('reviewHint')}</p>
      </div>
      {notes.map((note) => (
        <Callout key={note.en} tone="warning">
          {say(note)}
        </Callout>
      ))}
      <ScannedPages notice={{ id, scans }} open />
      <HeadFields values={head} reading={reading} />
      <FlawTable
        drafts={drafts}
        sent={sent}
        reading={reading}
        text={text}
        onChange={(next) => edited.update(() => next)}
      />
      <SecondReading
        reader={reader}
        drafts={drafts}
        reading={reading}
        onChange={(next) => edited.update(() => next)}
      />
      {children}
    </ActionForm>
  )
}
