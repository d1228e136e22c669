'use client'

import { Plus } from 'lucide-react'
import { useTimeZone, useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useDraft } from '@/components/ui/use-draft'
import { usePhrase } from '@/i18n/use-phrase'
import { instantOf, wallClock } from '@/lib/base/time'
import type { Rating } from '@/lib/evidence/model/typed-facts'
import type { FlawReading } from '@/lib/evidence/notices/read/reading'
import { flawOf } from '@/lib/triage/notices/confirmation'
import type { NewNotice } from '@/lib/triage/notices/notices'
import { type FlawDraft, FlawFields, passagesOf, toFlaw } from './flaw-fields'
import { reviewDrafts } from './use-review'

const NOTHING_READ: FlawReading = {
  ids: [],
  name: null,
  background: false,
  rating: null,
  exploited: null,
  products: [],
  versions: [],
  unaffected: [],
  fix: [],
  indicators: [],
}

function draftOf(read: FlawReading | null, key: number, typed: FormValues): FlawDraft {
  const flaw = flawOf(read ?? NOTHING_READ)
  const rating = (typed.rating as Rating | undefined) || flaw.rating
  return {
    ...flaw,
    ids: flaw.ids.join(', '),
    rating,
    exploited: flaw.exploited || 'exploited' in typed,
    key,
  }
}

/** The form that had the focus has just given way to this one. */
function takeFocus(heading: HTMLElement | null): void {
  heading?.focus()
}

/** What was read from a notice, beside its passages, to correct and confirm. */
export function NoticeReview({
  notice: { id, fileName, text, reading },
  typed,
  onConfirm,
  onDiscard,
  children,
}: {
  notice: NewNotice
  /** Details that the analyst had already entered, which stand. */
  typed: FormValues
  onConfirm: (confirmation: { notice: object; flaws: object[] }) => Promise<Outcome>
  onDiscard: () => void
  children: ReactNode
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const zone = useTimeZone() ?? 'UTC'
  const edited = useDraft<FlawDraft[]>(reviewDrafts(id).flaws)
  const asRead = useMemo(
    () => (reading.flaws.length > 0 ? reading.flaws : [null]).map((flaw, key) => draftOf(flaw, key, typed)),
    [reading, typed],
  )
  const drafts = edited.value ?? asRead
  const setDrafts = (change: (all: FlawDraft[]) => FlawDraft[]): void =>
    edited.update((before) => change(before ?? asRead))
  // A part that could not be read is shown with each flaw, where it can be settled.
  const notes = reading.notes.filter(({ en }) => !reading.passages.some(({ note }) => note?.en === en))
  const deadline = reading.deadline?.value ?? ''
  const [day, time] = (deadline.endsWith('Z') ? wallClock(instantOf(deadline, zone), zone) : deadline).split(
    'T',
  )

  const sent = drafts.filter(({ start, key }) => start || !reading.flaws[key]?.background)

  function confirm({ title, issuer, number, ...when }: FormValues): Promise<Outcome> {
    return onConfirm({
      notice: { title, issuer, number, deadline: [when.day, when.time].filter(Boolean).join('T') },
      flaws: sent.map(toFlaw),
    })
  }

  const field = (name: 'title' | 'issuer' | 'number'): object => ({
    name,
    defaultValue: typed[name] || reading[name]?.value,
    hint: passagesOf(reading[name]),
  })
  return (
    <ActionForm
      draft={reviewDrafts(id).terms}
      quiet
      action={confirm}
      submit={t('notices.confirm', { count: Math.max(drafts.filter(({ start }) => start).length, 1) })}
      secondary={
        <Button variant="ghost" onClick={onDiscard}>
          {t('notices.discard')}
        </Button>
      }
    >
      <div>
        <h2 ref={takeFocus} tabIndex={-1} className="scroll-mt-32 font-semibold text-base outline-none">
          {fileName ? t('notices.review', { name: fileName }) : t('notices.reviewPasted')}
        </h2>
        <p className="text-muted">{t('notices.reviewHint')}</p>
      </div>
      {notes.map((note) => (
        <Callout key={note.en} tone="warning">
          {say(note)}
        </Callout>
      ))}
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField label={t('notice.heading')} {...field('title')} />
        <TextField label={t('notice.issuer')} {...field('issuer')} />
        <TextField label={t('notice.number')} {...field('number')} />
        <div className="grid grid-cols-2 content-start gap-x-3 gap-y-1">
          <TextField
            label={t('notice.deadline')}
            name="day"
            data-field="deadline"
            type="date"
            defaultValue={typed.day || day}
          />
          <TextField
            label={t('notice.time')}
            name="time"
            type="time"
            defaultValue={typed.day ? typed.time : time?.slice(0, 5)}
          />
          <div className="col-span-2 text-muted text-xs">{passagesOf(reading.deadline)}</div>
        </div>
      </div>
      {drafts.map((draft, index) => (
        <FlawFields
          key={draft.key}
          draft={draft}
          reading={reading}
          number={index + 1}
          path={`flaws.${sent.indexOf(draft)}`}
          onChange={(change) => setDrafts((all) => all.with(index, { ...draft, ...change }))}
          onRemove={() => setDrafts((all) => all.toSpliced(index, 1))}
        />
      ))}
      <Button
        size="small"
        onClick={() =>
          setDrafts((all) => [
            ...all,
            draftOf(null, Math.max(reading.flaws.length, (all.at(-1)?.key ?? 0) + 1), {}),
          ])
        }
      >
        <Plus />
        {t('notices.addFlaw')}
      </Button>
      <details>
        <summary className="w-fit text-muted hover:text-ink">{t('notices.wholeText')}</summary>
        <ScrollBox className="mt-2 max-h-96 whitespace-pre-wrap rounded-md bg-subtle p-3">{text}</ScrollBox>
      </details>
      {children}
    </ActionForm>
  )
}
