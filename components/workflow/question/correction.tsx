'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, use } from 'react'
import { DialogButton } from '@/components/ui/dialog'
import { usePhrase } from '@/i18n/use-phrase'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import { AnswerContext, QuestionSlots, useAnswerActions } from './answer-actions'
import type { Draft, DraftValue, FieldViews } from './draft'
import { AnswerForm } from './question-card'

interface Props {
  question: RunQuestion
  attachments: AttachmentLink[]
}

/** Opens a settled question's form again, starting from its answer. */
export function Correction(props: Props): ReactNode {
  const { question } = props
  const { fields: views, evidence } = use(QuestionSlots)
  const t = useTranslations('correction')
  const say = usePhrase()
  const actions = useAnswerActions()
  const { correct } = actions
  if (!correct) return null
  return (
    <DialogButton
      size="small"
      label={t(question.values ? 'correct' : 'late')}
      title={say(question.form.prompt)}
    >
      {(close) => (
        <AnswerContext value={{ ...actions, answer: (_, values) => correct(question.id, values) }}>
          <p className="mb-4 text-muted">{t('effect')}</p>
          <div className="mb-4 has-[>:empty]:hidden empty:hidden">{evidence?.(question.form)}</div>
          {/* Its own id keeps this draft apart from one that someone else's answer overtook. */}
          <AnswerForm
            question={{ ...question, id: `${question.id}.correction` }}
            initial={draftOf(props, views)}
            onDone={close}
          />
        </AnswerContext>
      )}
    </DialogButton>
  )
}

function draftOf({ question: { form, values }, attachments }: Props, views: FieldViews): Draft | undefined {
  if (!values) return undefined
  const entries = form.fields
    .filter(({ key }) => Object.hasOwn(values, key))
    .map(({ key, type }): [string, DraftValue] => {
      const value = values[key]
      if (type === 'file') return [key, attachments.filter(({ id }) => (value as string[]).includes(id))]
      return [key, views[type]?.toDraft(value, form) ?? (typeof value === 'boolean' ? value : String(value))]
    })
  return Object.fromEntries(entries)
}
