import type { SearchRequest } from '@/lib/evidence/searches/model'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { loadCase } from '@/lib/triage/cases/load-case'
import { unitNotInTriage } from '@/lib/triage/cases/parts'
import type { TriageCase } from '@/lib/triage/rules/case'
import { buildSearchRequest } from '@/lib/triage/rules/searches/request'
import { ownPart, unitPart } from '@/lib/triage/rules/units'

/** What to search for in one part of a triage, up to now. `unitId` is `null` for the organisation itself. */
export async function searchRequestFor(runId: string, unitId: string | null): Promise<SearchRequest> {
  const [triage, timeZone] = await Promise.all([loadCase(runId), getTimeZone()])
  return buildSearchRequest(requirePart(triage, unitId), timeZone, new Date().toISOString())
}

export function requirePart(triage: TriageCase, unitId: string | null): TriageCase {
  if (unitId === null) return ownPart(triage)
  const unit = triage.units?.find(({ id }) => id === unitId)
  if (!unit) throw unitNotInTriage(unitId)
  return unitPart(triage, unit)
}
