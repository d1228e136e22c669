'use client'

import { Flag } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type FormEvent, type ReactNode, use, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { CARD } from '@/components/ui/card'
import { DraftStatus } from '@/components/ui/draft-notes'
import { Link } from '@/components/ui/link'
import { useAction } from '@/components/ui/use-action'
import { useDraft } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import { AnswerContext, QuestionSlots, useAnswerActions } from './answer-actions'
import { AnswerField } from './answer-field'
import { answerOf, type Draft, isNeeded, shownFields, valueIn } from './draft'
import { splitPrompt } from './prompt'

interface QuestionCardProps {
  question: RunQuestion
  guidance: Phrase[]
  decisive: boolean
  mayAnswer: boolean
  note?: string | null
}

export function QuestionCard({
  question,
  guidance,
  decisive,
  mayAnswer,
  note,
}: QuestionCardProps): ReactNode {
  const t = useTranslations('question')
  const say = usePhrase()
  const { id, runId, form, assignee } = question
  const actions = useAnswerActions()
  const { evidence, fill, footer } = use(QuestionSlots)
  // Where to look matters less once somebody has looked.
  const isExamined = Object.keys(fill?.(form) ?? {}).length > 0
  const [heading, rest] = splitPrompt(say(form.prompt))
  const fromChild = actions.runId !== null && actions.runId !== runId
  return (
    <section
      id={id}
      aria-labelledby={`${id}-prompt`}
      className={`${CARD} scroll-mt-4 space-y-4 p-4 target:border-accent`}
    >
      <div className="flex flex-wrap items-start gap-x-3 gap-y-1">
        <h2
          id={`${id}-prompt`}
          className="min-w-0 flex-1 basis-64 whitespace-pre-wrap font-semibold text-base"
        >
          {heading}
        </h2>
        {fromChild && (
          <Link href={`/runs/${runId}`} className="text-accent text-xs hover:underline">
            {t('fromChild')}
          </Link>
        )}
        {decisive && (
          <Badge tone="warning">
            <Flag />
            {t('decisive')}
          </Badge>
        )}
      </div>
      {rest && <p className="wrap-anywhere whitespace-pre-wrap border-warning border-l-2 pl-3">{rest}</p>}
      {guidance.length > 0 && (
        <details open={!isExamined} className="rounded-md bg-subtle px-3 py-2">
          <summary className="font-medium">{t('guidance')}</summary>
          <ul className="mt-1.5 list-disc space-y-1 pl-5">
            {guidance.map((line) => (
              <li key={line.en}>{say(line)}</li>
            ))}
            {note && <li>{note}</li>}
          </ul>
        </details>
      )}
      {evidence?.(form)}
      {mayAnswer ? (
        // Files go to the run that asks.
        <AnswerContext value={fromChild ? { ...actions, runId } : actions}>
          <AnswerForm question={question} />
        </AnswerContext>
      ) : (
        <Callout>
          {assignee ? t('assigned', { assignee: question.groupName ?? assignee }) : t('readOnly')}
        </Callout>
      )}
      {footer?.(id, 'border-t pt-2.5')}
    </section>
  )
}

export function AnswerForm({
  question: { id, form: asked },
  initial: earlier,
  onDone,
}: {
  question: RunQuestion
  initial?: Draft
  onDone?: () => void
}): ReactNode {
  const t = useTranslations('question')
  const { answer } = useAnswerActions()
  const slots = use(QuestionSlots)
  const form = slots.adapt?.(asked) ?? asked
  const offer = earlier ? null : slots.offer?.(form)
  const initial = earlier ?? offer?.draft
  const stored = useDraft<Draft>(id)
  const draft = { ...slots.fill?.(form), ...(stored.value ?? initial) }
  const { pending, failure, run } = useAction()
  const [uploads, setUploads] = useState(0)
  const hydrated = useHydrated()
  const fields = shownFields(form, draft)
  // The details wait for the finding, which keeps four open questions within sight of each other.
  const waiting = fields[0]?.type === 'finding' && stored.value === null && !initial

  function send(event: FormEvent): void {
    event.preventDefault()
    run(
      () =>
        stored.save(async () => {
          const values = await answerOf(form, draft, slots.fields)
          return values.ok ? answer(id, values.value) : values
        }),
      onDone,
    )
  }

  return (
    <form method="post" onSubmit={send}>
      <fieldset disabled={!hydrated || pending} className="min-w-0 space-y-4">
        {offer && stored.value === null && <Callout tone={offer.tone ?? 'accent'}>{offer.note}</Callout>}
        {(waiting ? fields.slice(0, 1) : fields).map((field) => (
          <AnswerField
            key={field.key}
            field={field}
            value={valueIn(draft, field.key)}
            required={isNeeded(field, draft)}
            rated={form.topic !== null}
            onChange={(value) => stored.update((before) => ({ ...(before ?? initial), [field.key]: value }))}
            onUploading={(under) => setUploads((count) => count + (under ? 1 : -1))}
          />
        ))}
        <FailureNote failure={failure} />
        {!waiting && (
          <div className="flex flex-wrap items-center gap-3">
            <Button type="submit" variant="primary" busy={pending} disabled={uploads > 0}>
              {t('submit')}
            </Button>
          </div>
        )}
        <DraftStatus draft={stored} />
      </fieldset>
    </form>
  )
}
