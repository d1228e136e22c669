import type { Vocabulary } from '@/lib/workflow/vocabulary'
import { checkNamedFields } from './check-fields'
import { checkTopics, TRIAGE_ASK } from './topics'

/** What triage adds to the workflow format. The editor loads it too. */
export const TRIAGE_VOCABULARY: Partial<Vocabulary> = {
  nodeTypes: { ask: TRIAGE_ASK },
  rules: { checkTopics, checkNamedFields },
  // Without an inventory there is nothing to count.
  optionalResults: { 'triage.match_assets': ['counts'] },
}
