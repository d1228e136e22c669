import type { Phrase } from '@/lib/base/language'
import { findCases } from '@/lib/triage/cases/load-case'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'

/** By run, for the rows that belong to a triage. An id such as LOCAL-2026-0003 tells a reader nothing. */
export async function flawNames(rows: { runId: string }[]): Promise<Map<string, Phrase>> {
  const cases = await findCases([...new Set(rows.map(({ runId }) => runId))])
  return new Map([...cases].map(([runId, triage]) => [runId, vulnerabilityName(triage)]))
}
