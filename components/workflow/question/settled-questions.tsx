'use client'

import { ChevronRight } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, use } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { useClock } from '@/components/ui/use-clock'
import { useDraft } from '@/components/ui/use-draft'
import { usePhrase } from '@/i18n/use-phrase'
import type { Finding } from '@/lib/base/finding'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import { QuestionSlots } from './answer-actions'
import { AnswerSummary } from './answer-summary'
import { Correction } from './correction'
import type { Draft } from './draft'
import { splitPrompt } from './prompt'

interface Props {
  question: RunQuestion
  attachments: AttachmentLink[]
}

export function SettledQuestions({
  questions,
  attachments,
  correctable = [],
}: {
  questions: RunQuestion[]
  attachments: AttachmentLink[]
  /** Ids of those that this person may answer again. */
  correctable?: string[]
}): ReactNode {
  const t = useTranslations()
  const { footer } = use(QuestionSlots)
  const standing = questions.filter(({ superseded }) => !superseded)
  const earlier = questions.filter(({ superseded, values }) => superseded && values)
  if (standing.length + earlier.length === 0) return null
  return (
    <Card title={t('question.settled')} flush>
      <ul className="divide-y">
        {standing.map((question) => (
          <li key={question.id} id={question.id}>
            <div className="flex items-start">
              <div className="min-w-0 flex-1">
                <Settled question={question} attachments={attachments} />
              </div>
              {correctable.includes(question.id) && (
                <div className="shrink-0 py-1.5 pr-4">
                  <Correction question={question} attachments={attachments} />
                </div>
              )}
            </div>
            <UnsentDraft question={question} attachments={attachments} />
            {footer?.(question.id, 'pr-4 pb-3 pl-10')}
          </li>
        ))}
      </ul>
      {earlier.length > 0 && (
        <details className="border-t">
          <summary className="px-4 py-2.5 text-accent">{`${t('correction.history')} (${earlier.length})`}</summary>
          <ul className="divide-y border-t bg-subtle/40">
            {earlier.map((question) => (
              <li key={question.id} id={question.id}>
                <Settled question={question} attachments={attachments} />
                {footer?.(question.id, 'pr-4 pb-3 pl-10')}
              </li>
            ))}
          </ul>
        </details>
      )}
    </Card>
  )
}

function Settled({ question: { form, state, values, by, at, superseded }, attachments }: Props): ReactNode {
  const { evidence } = use(QuestionSlots)
  const t = useTranslations()
  const say = usePhrase()
  const clock = useClock()
  const field = form.fields.find(({ type }) => type === 'finding')
  const finding = field && ((values?.[field.key] as Finding | undefined) ?? 'unknown')
  const how =
    state === 'closed' || state === 'timed_out'
      ? t(`question.${state}`)
      : t('question.answeredBy', { name: by ?? '' })
  const [heading, rest] = splitPrompt(say(form.prompt))
  const line = (
    <>
      <span className="min-w-0 flex-1">
        {heading}
        {rest && <span className="block whitespace-pre-line text-muted text-xs">{rest}</span>}
        <span className="block text-muted text-xs">
          {how} · {at && clock.moment(at)}
        </span>
      </span>
      {finding && (
        <Badge tone={finding === 'unknown' ? 'unknown' : 'neutral'}>{t(`finding.${finding}`)}</Badge>
      )}
    </>
  )
  if (!values) return <p className="flex items-start gap-2 py-2.5 pr-4 pl-10">{line}</p>
  return (
    <details className="group">
      <summary className="flex items-start gap-2 px-4 py-2.5 hover:bg-subtle/60">
        <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
        {line}
      </summary>
      <div className="flex flex-col gap-3 pt-1 pr-4 pb-3 pl-10">
        <AnswerSummary form={form} values={values} attachments={attachments} />
        {!superseded && evidence?.(form)}
      </div>
    </details>
  )
}

/** When a question is settled under someone who is typing, they are told why, and keep their words. */
function UnsentDraft({ question, attachments }: Props): ReactNode {
  const t = useTranslations('question')
  const stored = useDraft<Draft>(question.id)
  if (!stored.value) return null
  return (
    <Callout tone="warning" className="mx-4 mb-3">
      <div className="space-y-2">
        <p className="font-medium">{question.by ? t('beaten', { name: question.by }) : t('unsent')}</p>
        <AnswerSummary form={question.form} values={stored.value} attachments={attachments} />
        <Button size="small" onClick={stored.discard}>
          {t('discard')}
        </Button>
      </div>
    </Callout>
  )
}
