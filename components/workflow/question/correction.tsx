'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { DialogButton } from '@/components/ui/dialog'
import { usePhrase } from '@/i18n/use-phrase'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import type { Host } from '@/lib/triage/rules/case'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import { AnswerContext, useAnswerActions } from './answer-actions'
import type { Draft, DraftValue } from './draft'
import { identityOf } from './hosts-field'
import { AnswerForm } from './question-card'

interface Props {
  question: RunQuestion
  attachments: AttachmentLink[]
  hosts: Host[]
}

/** Opens a settled question's form again, starting from its answer. */
export function Correction(props: Props): ReactNode {
  const { question, hosts } = props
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
          {/* Its own id keeps this draft apart from one that someone else's answer overtook. */}
          <AnswerForm
            question={{ ...question, id: `${question.id}.correction` }}
            hosts={hosts}
            initial={draftOf(props)}
            onDone={close}
          />
        </AnswerContext>
      )}
    </DialogButton>
  )
}

function draftOf({ question: { form, values }, attachments, hosts }: Props): Draft | undefined {
  if (!values) return undefined
  const entries = form.fields
    .filter(({ key }) => Object.hasOwn(values, key))
    .map(({ key, type }): [string, DraftValue] => {
      const value = values[key]
      if (type === 'file') return [key, attachments.filter(({ id }) => (value as string[]).includes(id))]
      if (type !== 'hosts') return [key, typeof value === 'boolean' ? value : String(value)]
      // A ticked row takes its status from the answer, so one that stated its own is left to the table.
      const setsStatus = form.topic === 'asset' || form.topic === 'remediation'
      const named = (value as HostInput[]).filter(
        (row) => !(setsStatus && row.status) && !(form.topic === 'exposure' && row.exposure),
      )
      const names = new Set(named.map(({ host }) => host.toLowerCase()))
      return [
        key,
        { picked: hosts.filter(({ host }) => names.has(host.toLowerCase())).map(identityOf), text: '' },
      ]
    })
  return Object.fromEntries(entries)
}
