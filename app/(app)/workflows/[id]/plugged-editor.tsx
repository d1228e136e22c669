'use client'

import type { ComponentProps, ReactNode } from 'react'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import type { ReadHostText } from '@/components/triage/hosts/paste-box'
import { TriageQuestions } from '@/components/triage/run/triage-questions'
import { Editor } from '@/components/workflow/editor/editor'
import { REPORT_VOCABULARY } from '@/lib/report/gates/vocabulary'
import { TRIAGE_VOCABULARY } from '@/lib/triage/rules/workflow/vocabulary'
import { addVocabulary } from '@/lib/workflow/vocabulary'

// The editor validates in the browser, which the server's plugins do not reach.
addVocabulary(TRIAGE_VOCABULARY, REPORT_VOCABULARY)

type Props = Omit<ComponentProps<typeof Editor>, 'testBadges'> & { readHosts: ReadHostText }

export function PluggedEditor({ readHosts, ...props }: Props): ReactNode {
  return (
    <TriageQuestions hosts={[]} read={readHosts}>
      <Editor {...props} testBadges={({ verdict }) => verdict && <VerdictBadges verdict={verdict} />} />
    </TriageQuestions>
  )
}
