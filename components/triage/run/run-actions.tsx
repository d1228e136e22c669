'use client'

import { createContext, type ReactNode, use } from 'react'
import type { ReadHostText } from '@/components/triage/hosts/paste-box'
import type { Outcome } from '@/components/ui/outcome'
import { type AnswerActions, AnswerContext } from '@/components/workflow/question/answer-actions'
import type { Host } from '@/lib/triage/rules/case'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'

/** The server actions of one run. The page hands them down, since components do not import from it. */
export interface RunActions extends AnswerActions {
  /** What the names of its forms' drafts start with. */
  drafts: string
  readHosts: ReadHostText
  setHosts(hosts: Host[], baseVersion: number): Promise<Outcome<number>>
  addHosts(hosts: HostInput[], baseVersion: number): Promise<Outcome<number>>
  compare(inventoryIds: string[]): Promise<Outcome>
  decide(decision: { at: string; accepted: number[]; reason: string }): Promise<Outcome>
  setNotice(notice: unknown): Promise<Outcome>
  setFacts(facts: unknown): Promise<Outcome>
  lookUp(): Promise<Outcome>
}

const Context = createContext<RunActions | null>(null)

export function RunActionsProvider({
  actions,
  children,
}: {
  actions: RunActions
  children: ReactNode
}): ReactNode {
  return (
    <Context value={actions}>
      <AnswerContext value={actions}>{children}</AnswerContext>
    </Context>
  )
}

export function useRunActions(): RunActions {
  const actions = use(Context)
  if (!actions) throw new Error('This component needs a RunActionsProvider above it.')
  return actions
}
