import { createContext, type ReactNode, use } from 'react'
import type { Tone } from '@/components/ui/badge'
import type { Outcome } from '@/components/ui/outcome'
import type { Form } from '@/lib/workflow/form'
import type { Draft, FieldViews } from './draft'

/** What a question's form needs, wherever it is shown. */
export interface AnswerActions {
  /** `null` in a preview, which takes no files. */
  runId: string | null
  /** Where files go, if not to the run. */
  uploadUrl?: string
  answer(questionId: string, values: unknown): Promise<Outcome>
  /** Only where a settled question can be answered again. */
  correct?(questionId: string, values: unknown): Promise<Outcome>
}

export const AnswerContext = createContext<AnswerActions | null>(null)

export function useAnswerActions(): AnswerActions {
  const actions = use(AnswerContext)
  if (!actions) throw new Error('This component needs an AnswerContext above it.')
  return actions
}

export interface Offer {
  /** Left out where there is only something to say. */
  draft?: Draft
  note: string
  tone?: Tone
}

/** What a plugin adds to the questions below it: its types of field, an answer to confirm, and something under each question. */
export const QuestionSlots = createContext<{
  fields: FieldViews
  /** What an open question starts with, and the words that say so. */
  offer?(form: Form): Offer | null
  /** Values that an untouched field shows and sends. They follow the plugin until the person writes there. */
  fill?(form: Form): Draft
  /** The form as it applies now. */
  adapt?(form: Form): Form
  /** What is on record about a question, shown with it whether it is open or settled. */
  evidence?(form: Form): ReactNode
  footer?(questionId: string, className: string): ReactNode
}>({ fields: {} })
