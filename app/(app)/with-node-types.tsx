'use client'

import type { ReactNode } from 'react'
import { REPORT_VOCABULARY } from '@/lib/report/gates/vocabulary'
import { TRIAGE_ASK } from '@/lib/triage/rules/workflow/topics'
import { addVocabulary } from '@/lib/workflow/vocabulary'

// Without triage's validator rules, which would bring the code parsers along.
addVocabulary(REPORT_VOCABULARY, { nodeTypes: { ask: TRIAGE_ASK } })

/** Goes around what draws nodes or names their settings, so that the browser knows the plugins' too. */
export function WithNodeTypes({ children }: { children: ReactNode }): ReactNode {
  return children
}
