import { createContext, use } from 'react'
import type { Outcome } from '@/components/ui/outcome'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'

export interface ReadHosts {
  hosts: HostInput[]
  ignoredColumns: string[]
}

/** What a question's form needs, wherever it is shown. */
export interface AnswerActions {
  /** `null` in a preview, which takes no files. */
  runId: string | null
  /** Where files go, if not to the run. */
  uploadUrl?: string
  answer(questionId: string, values: unknown): Promise<Outcome>
  /** Only where a settled question can be answered again. */
  correct?(questionId: string, values: unknown): Promise<Outcome>
  readHosts(text: string): Promise<Outcome<ReadHosts>>
}

export const AnswerContext = createContext<AnswerActions | null>(null)

export function useAnswerActions(): AnswerActions {
  const actions = use(AnswerContext)
  if (!actions) throw new Error('This component needs an AnswerContext above it.')
  return actions
}
