'use client'

import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { hostsFieldView } from '@/components/triage/hosts/hosts-field'
import type { ReadHostText } from '@/components/triage/hosts/paste-box'
import { ThreadOf } from '@/components/triage/inbox/threads'
import type { SearchAccess } from '@/components/triage/searches/search-details'
import { adaptToSearches, fillFromSearches, findProposal } from '@/components/triage/searches/search-draft'
import { SearchPanel } from '@/components/triage/searches/search-panel'
import { type Offer, QuestionSlots } from '@/components/workflow/question/answer-actions'
import { usePhrase } from '@/i18n/use-phrase'
import { join, SEMICOLON } from '@/lib/base/text'
import type { SearchView } from '@/lib/triage/cases/search-view'
import type { Host } from '@/lib/triage/rules/case'
import { offerAnswers } from '@/lib/triage/rules/hosts/offers'
import type { Form } from '@/lib/workflow/form'
import { useRunActions } from './run-actions'

interface Props {
  /** The rows that a `hosts` field offers. */
  hosts: Host[]
  /** Left out where the questions are not a triage's own. */
  searches?: { view: SearchView; access: SearchAccess } | null
  children: ReactNode
}

const footer = (id: string, className: string): ReactNode => (
  <ThreadOf questionId={id} className={className} />
)

/** Gives the questions below it `hosts` fields, what the table and the searches already show, and comments. */
export function TriageQuestions({
  hosts,
  searches,
  read,
  children,
}: Props & { read: ReadHostText }): ReactNode {
  const t = useTranslations()
  const [say, language] = [usePhrase(), useLocale()]
  const view = searches?.view
  const hostsView = hostsFieldView(hosts, read)
  // The units answer for their own hosts.
  const offers = offerAnswers(
    hosts.filter(({ unit }) => !unit),
    ['asset', 'exposure'],
  )

  function offer(form: Form): Offer | null {
    const { topic, fields } = form
    const [field, named] = ['finding', 'hosts'].map((wanted) => fields.find(({ type }) => type === wanted))
    const [shown, proposal] = [topic && topic !== 'report' && offers[topic], findProposal(view, form)]
    if (!field) return null
    if (!proposal || (shown && proposal.finding !== 'yes'))
      return shown ? { draft: { [field.key]: shown }, note: t('hosts.offered') } : null
    const { finding, doubts, hosts: hit } = proposal
    const note = t(`searches.proposed.${finding}`, { doubts: say(join(doubts, SEMICOLON)) })
    if (finding === 'unknown') return { note, tone: 'unknown' }
    const rows = hit.map((host) => ({ host }))
    const ticks = named && hit.length > 0 && { [named.key]: hostsView.toDraft(rows, form) }
    return { draft: { [field.key]: finding, ...ticks }, note }
  }

  return (
    <QuestionSlots
      value={{
        fields: { hosts: hostsView },
        offer,
        fill: (form) => fillFromSearches(view, form, language),
        adapt: (form) => adaptToSearches(view, form),
        evidence: ({ topic }) => searches && <SearchPanel {...searches} topic={topic} hosts={hosts} />,
        footer,
      }}
    >
      {children}
    </QuestionSlots>
  )
}

/** The same on a run's page. */
export function RunQuestions(props: Props): ReactNode {
  return <TriageQuestions {...props} read={useRunActions().readHosts} />
}
