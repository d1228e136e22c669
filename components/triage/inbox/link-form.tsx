'use client'

import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useRef } from 'react'
import { TriageQuestions } from '@/components/triage/run/triage-questions'
import { Callout } from '@/components/ui/callout'
import { CARD, ListCard } from '@/components/ui/card'
import { TextField } from '@/components/ui/field'
import { type Failure, sendJson } from '@/components/ui/outcome'
import { useDraft } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { useStored } from '@/components/ui/use-stored'
import { type AnswerActions, AnswerContext } from '@/components/workflow/question/answer-actions'
import { AnswerSummary } from '@/components/workflow/question/answer-summary'
import type { Draft } from '@/components/workflow/question/draft'
import { QuestionCard } from '@/components/workflow/question/question-card'
import { usePhrase } from '@/i18n/use-phrase'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import type { LinkContent, LinkQuestion } from '@/lib/triage/inbox/link-holder'

const NO_NAME: Failure = {
  ok: false,
  code: 'name-needed',
  message: { en: 'Enter your name at the top of the page.', zh: '请先在页面顶部填写您的姓名。' },
}

function asQuestion({ id, form }: LinkQuestion): RunQuestion {
  return { id, form, runId: '', nodeId: '', state: 'open', assignee: null, values: null, by: null, at: null }
}

export function LinkForm({ token, content }: { token: string; content: LinkContent }): ReactNode {
  const t = useTranslations('answerLink')
  const router = useRouter()
  const hydrated = useHydrated()
  const name = useStored<string>('paicha.link-name')
  const nameInput = useRef<HTMLInputElement>(null)
  const url = `/api/v1/answer/${token}`
  const actions: AnswerActions = {
    runId: null,
    uploadUrl: `${url}/attachments`,
    async answer(questionId, values) {
      if (!name.value?.trim()) {
        nameInput.current?.focus()
        return NO_NAME
      }
      const outcome = await sendJson(url, { questionId, name: name.value, values })
      // After a refusal the page stays as it is, with what was typed.
      if (outcome.ok) router.refresh()
      return outcome
    },
  }
  return (
    <AnswerContext value={actions}>
      {content.open.length > 0 && (
        <TextField
          ref={nameInput}
          className={`${CARD} p-4`}
          label={t('name')}
          hint={t('nameHint')}
          autoComplete="name"
          disabled={!hydrated}
          value={name.value ?? ''}
          onChange={({ target }) => name.update(() => target.value)}
        />
      )}
      {content.open.length > 0 && content.settled.length > 0 && (
        <Callout tone="accent">{t('more', { count: content.open.length })}</Callout>
      )}
      <TriageQuestions
        hosts={content.hosts}
        searches={content.searches && { view: content.searches, access: { linkUrl: url } }}
        read={(text) => sendJson(`${url}/hosts`, { text })}
      >
        {content.open.map((question) => (
          <QuestionCard
            key={question.id}
            question={asQuestion(question)}
            guidance={question.guidance}
            decisive={false}
            mayAnswer
          />
        ))}
        {content.settled.length > 0 && (
          <ListCard title={t('settled')}>
            {content.settled.map((question) => (
              <Settled key={question.id} question={question} />
            ))}
          </ListCard>
        )}
      </TriageQuestions>
    </AnswerContext>
  )
}

function Settled({ question: { id, form, answered } }: { question: LinkQuestion }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const unsent = useDraft<Draft>(id).value
  return (
    <li className="space-y-2 px-4 py-2.5">
      <p>
        {say(form.prompt)}
        <span className="block text-muted text-xs">
          {t(answered ? 'answerLink.answered' : 'question.closed')}
        </span>
      </p>
      {unsent && (
        <Callout tone="warning">
          <p className="mb-2 font-medium">{t('question.unsent')}</p>
          <AnswerSummary form={form} values={unsent} attachments={[]} />
        </Callout>
      )}
    </li>
  )
}
