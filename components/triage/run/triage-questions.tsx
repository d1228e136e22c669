'use client'

import type { ReactNode } from 'react'
import { hostsFieldView } from '@/components/triage/hosts/hosts-field'
import type { ReadHostText } from '@/components/triage/hosts/paste-box'
import { ThreadOf } from '@/components/triage/inbox/threads'
import { QuestionSlots } from '@/components/workflow/question/answer-actions'
import type { Host } from '@/lib/triage/rules/case'
import { useRunActions } from './run-actions'

interface Props {
  /** The rows that a `hosts` field offers. */
  hosts: Host[]
  children: ReactNode
}

const footer = (id: string, className: string): ReactNode => (
  <ThreadOf questionId={id} className={className} />
)

/** Gives the questions below it `hosts` fields and comments. */
export function TriageQuestions({ hosts, read, children }: Props & { read: ReadHostText }): ReactNode {
  return (
    <QuestionSlots value={{ fields: { hosts: hostsFieldView(hosts, read) }, footer }}>
      {children}
    </QuestionSlots>
  )
}

/** The same on a run's page. */
export function RunQuestions(props: Props): ReactNode {
  return <TriageQuestions {...props} read={useRunActions().readHosts} />
}
