import type { Phrase } from '@/lib/base/language'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { Topic, TriageCase } from '@/lib/triage/rules/case'
import { buildGuidance } from '@/lib/triage/rules/wording/guidance'
import { getDetectionTools } from '@/lib/triage/settings'

/** Built afresh for each reader, so that facts typed in after a question was put still reach it. */
export async function loadGuidance(triage: TriageCase): Promise<Record<Topic, Phrase[]>> {
  const [tools, timeZone] = await Promise.all([getDetectionTools(), getTimeZone()])
  // Every part reads the same guidance, and one unit's device is no concern of another's.
  return buildGuidance(
    triage,
    tools.filter(({ connection }) => !connection?.unitId),
    timeZone,
  )
}
