'use client'

import { useTranslations } from 'next-intl'
import { type ComponentProps, type ReactNode, use, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { CloseDialog, Dialog } from '@/components/ui/dialog'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useDraft } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import type { AnsweredFlaw } from '@/lib/triage/notices/answer-flaws'
import {
  type Choices,
  denyAll,
  type FlawAnswer,
  listAnswers,
  listUnmatched,
  NO_CHOICES,
  type OpenFlaw,
} from './answer-choices'
import { AnswerTable } from './answer-table'

export interface Answering {
  noticeId: string
  /** The note that goes with "we run none of these", in the report's language. */
  unused: string
  answer(body: { unitId: string | null; answers: FlawAnswer[] }): Promise<Outcome<{ flaws: AnsweredFlaw[] }>>
}

/** The open questions of one part on all flaws. `unitId` is `null` for the organisation itself. */
export function AnswerMany({
  answering: { noticeId, unused, answer },
  unitId,
  flaws,
}: {
  answering: Answering
  unitId: string | null
  flaws: OpenFlaw[]
}): ReactNode {
  const t = useTranslations('answering')
  const say = usePhrase()
  const hydrated = useHydrated()
  const closeDialog = use(CloseDialog)
  const { pending, failure, run } = useAction()
  const [refusals, setRefusals] = useState<Record<string, Phrase>>({})
  const draft = useDraft<Choices>(`notice.${noticeId}.answers.${unitId ?? 'own'}`)
  const choices = draft.value ?? NO_CHOICES
  const unmatched = listUnmatched(choices, flaws)
  const answers = listAnswers(choices, flaws)
  // A flaw may be refused because someone else has answered it, and then it has no row left.
  const answeredMeanwhile = Object.entries(refusals).filter(
    ([runId]) => !flaws.some((flaw) => flaw.runId === runId),
  )

  function send(given: FlawAnswer[], isAll: boolean): void {
    run(
      () => answer({ unitId, answers: given }),
      ({ flaws: outcomes }) => {
        const refused = outcomes.flatMap(({ runId, error }) =>
          error ? [[runId, error.message] as const] : [],
        )
        const taken = outcomes.filter(({ error }) => !error).map(({ runId }) => runId)
        setRefusals(Object.fromEntries(refused))
        draft.update((before) => {
          const left = Object.entries(before?.flaws ?? {}).filter(([runId]) => !taken.includes(runId))
          return before && left.length > 0 ? { ...before, flaws: Object.fromEntries(left) } : null
        })
        if (isAll && refused.length === 0) closeDialog?.()
      },
    )
  }

  const table = (
    <form
      method="post"
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault()
        if (!pending && answers.length > 0)
          send(
            answers,
            unmatched.every(({ runId }) => answers.some((each) => each.runId === runId)),
          )
      }}
    >
      <AnswerTable
        flaws={flaws}
        choices={choices}
        refusals={refusals}
        onChange={(next) => draft.update(() => next)}
      />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button type="submit" variant="primary" busy={pending} disabled={!hydrated || answers.length === 0}>
          {t('save')}
        </Button>
        {flaws.some(({ cell }) => Object.keys(cell.offered).length > 0) && (
          <p className="text-muted text-xs">{t('offered')}</p>
        )}
      </div>
    </form>
  )
  const isPlain = !unitId && unmatched.length === flaws.length
  return (
    <div className="space-y-3">
      {flaws.some(({ cell }) => cell.forUnits > 0) && <Callout>{t('sendFirst')}</Callout>}
      {unmatched.length > 0 && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <Button
            variant={isPlain ? 'primary' : 'default'}
            busy={pending}
            disabled={!hydrated}
            onClick={() => send(denyAll(unmatched, unused), unmatched.length === flaws.length)}
          >
            {t(unitId ? 'noneOfUnit' : 'none', { count: unmatched.length })}
          </Button>
          <p className="min-w-64 flex-1 text-muted text-xs">
            {unmatched.some(({ isMatching }) => isMatching)
              ? t('matching')
              : t('noneHint', { flaws: unmatched.map(({ name }) => say(name)).join(t('separator')) })}
          </p>
        </div>
      )}
      <FailureNote failure={failure} />
      {answeredMeanwhile.map(([runId, message]) => (
        <Callout key={runId} tone="danger">
          {say(message)}
        </Callout>
      ))}
      {isPlain ? (
        <details
          open={
            draft.value !== null || flaws.some((flaw) => flaw.refusal || refusals[flaw.runId]) || undefined
          }
        >
          <summary className="mb-1 w-fit text-muted hover:text-ink">{t('oneByOne')}</summary>
          {table}
        </details>
      ) : (
        flaws.length > 0 && table
      )}
    </div>
  )
}

/** For a unit that has replied by telephone or in a chat. */
export function AnswerForUnit({
  name,
  ...part
}: ComponentProps<typeof AnswerMany> & { name: string }): ReactNode {
  const t = useTranslations('answering')
  const [isOpen, setOpen] = useState(false)
  const hydrated = useHydrated()
  return (
    <>
      {part.flaws.length > 0 && (
        <Button
          size="small"
          variant="ghost"
          className="h-6 px-1.5 text-xs"
          aria-label={t('forUnit', { name })}
          disabled={!hydrated}
          onClick={() => setOpen(true)}
        >
          {t('answer')}
        </Button>
      )}
      {isOpen && (
        <Dialog title={t('forUnit', { name })} className="w-5xl font-normal" onClose={() => setOpen(false)}>
          <AnswerMany {...part} />
        </Dialog>
      )}
    </>
  )
}
