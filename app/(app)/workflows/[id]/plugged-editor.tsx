'use client'

import type { ComponentProps, ReactNode } from 'react'
import { Editor } from '@/components/workflow/editor/editor'
import { REPORT_VOCABULARY } from '@/lib/report/gates/vocabulary'
import { TRIAGE_VOCABULARY } from '@/lib/triage/rules/workflow/vocabulary'
import { addVocabulary } from '@/lib/workflow/vocabulary'

// The editor validates in the browser, which the server's plugins do not reach.
addVocabulary(TRIAGE_VOCABULARY, REPORT_VOCABULARY)

export function PluggedEditor(props: ComponentProps<typeof Editor>): ReactNode {
  return <Editor {...props} />
}
