'use client'

import { createContext, type ReactNode, use } from 'react'
import type { Host } from '@/lib/triage/case'
import type { HostInput } from '@/lib/triage/host-input'
import type { Outcome } from '../ui/outcome'

export interface ReadHosts {
  hosts: HostInput[]
  ignoredColumns: string[]
}

/** The server actions of one run. The page hands them down, since components do not import from it. */
export interface RunActions {
  runId: string
  /** Keeps apart the drafts of people who share a browser. */
  userId: string
  answer(questionId: string, values: unknown): Promise<Outcome>
  readHosts(text: string): Promise<Outcome<ReadHosts>>
  setHosts(hosts: Host[], baseVersion: number): Promise<Outcome<number>>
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
  return <Context value={actions}>{children}</Context>
}

export function useRunActions(): RunActions {
  const actions = use(Context)
  if (!actions) throw new Error('This component needs a RunActionsProvider above it.')
  return actions
}
