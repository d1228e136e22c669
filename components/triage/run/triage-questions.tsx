'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { hostsFieldView } from '@/components/triage/hosts/hosts-field'
import type { ReadHostText } from '@/components/triage/hosts/paste-box'
import { ThreadOf } from '@/components/triage/inbox/threads'
import { QuestionSlots } from '@/components/workflow/question/answer-actions'
import type { Draft } from '@/components/workflow/question/draft'
import type { Host } from '@/lib/triage/rules/case'
import { offerAnswers } from '@/lib/triage/rules/hosts/offers'
import type { Form } from '@/lib/workflow/form'
import { useRunActions } from './run-actions'

interface Props {
  /** The rows that a `hosts` field offers. */
  hosts: Host[]
  children: ReactNode
}

const footer = (id: string, className: string): ReactNode => (
  <ThreadOf questionId={id} className={className} />
)

/** Gives the questions below it `hosts` fields, what the table already shows, and comments. */
export function TriageQuestions({ hosts, read, children }: Props & { read: ReadHostText }): ReactNode {
  const t = useTranslations('hosts')
  // The units answer for their own hosts.
  const offers = offerAnswers(
    hosts.filter(({ unit }) => !unit),
    ['asset', 'exposure'],
  )

  function offer({ topic, fields }: Form): { draft: Draft; note: string } | null {
    const [field, finding] = [
      fields.find(({ type }) => type === 'finding'),
      topic && topic !== 'report' && offers[topic],
    ]
    return field && finding ? { draft: { [field.key]: finding }, note: t('offered') } : null
  }

  return (
    <QuestionSlots value={{ fields: { hosts: hostsFieldView(hosts, read) }, offer, footer }}>
      {children}
    </QuestionSlots>
  )
}

/** The same on a run's page. */
export function RunQuestions(props: Props): ReactNode {
  return <TriageQuestions {...props} read={useRunActions().readHosts} />
}
