import type { Language } from '@/lib/base/language'
import { listInventories } from '@/lib/evidence/inventory/inventories'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { Proposal, TriageCase } from '@/lib/triage/rules/case'
import { pickCells } from '@/lib/triage/rules/hosts/host-table'
import { standingProposals } from '@/lib/triage/rules/hosts/reconcile'
import { hostsByUnit } from '@/lib/triage/rules/units'
import { dueDate, fixOrder, type RankedHost } from '@/lib/triage/rules/verdict/fix-order'
import { describeDetails, describeEvidence, describeMatch } from '@/lib/triage/rules/wording/comparison'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { getDueDays } from '@/lib/triage/settings'
import { dateOf, isNewerThan } from './findings'

// What pages show of the host table. Reasons go in one language: with 20,000 rows they are most of the page.

export interface HostRow extends RankedHost {
  due: string | null
  overdue: boolean
  /** What an inventory showed, and what the ranges say of a typed version. */
  reason: string | null
  /** The inventory's further columns. */
  details: string | null
}

export interface ProposalRow extends Pick<Proposal, 'kind' | 'before'> {
  position: number
  version: string | null
  reason: string
}

export interface InventoryChoice {
  id: string
  name: string
  day: string
  /** It was replaced since it was matched, or uploaded since the triage began and never matched. */
  newer: boolean
  matchedLast: boolean
}

export async function hostRows(triage: TriageCase, language: Language): Promise<HostRow[]> {
  const [timeZone, dueDays] = await Promise.all([getTimeZone(), getDueDays()])
  const [startDay, today] = [dayOf(triage.startedAt, timeZone), dayOf(new Date().toISOString(), timeZone)]
  return fixOrder(triage).map((row) => {
    const due = dueDate(row, startDay, dueDays)
    const reason = describeEvidence(row.host)?.[language] ?? null
    return {
      ...row,
      host: pickCells(row.host),
      due,
      overdue: due !== null && due < today,
      reason,
      details: describeDetails(row.host),
    }
  })
}

export function proposalRows(triage: TriageCase, language: Language): ProposalRow[] {
  return standingProposals(hostsByUnit(triage), triage.comparison?.proposals ?? []).map(
    ({ position, proposal }) => {
      const { kind, before, change } = proposal
      const reason = describeMatch(change.match.since ?? change.match)[language]
      return { position, kind, before, version: change.version, reason }
    },
  )
}

export async function inventoryChoices({ comparison, startedAt }: TriageCase): Promise<InventoryChoice[]> {
  const [inventories, timeZone] = await Promise.all([listInventories(), getTimeZone()])
  return inventories.map((inventory) => ({
    id: inventory.id,
    name: inventory.name,
    day: dayOf(dateOf(inventory), timeZone),
    newer: isNewerThan({ comparison, startedAt }, inventory),
    matchedLast: comparison?.latestIds.includes(inventory.id) ?? false,
  }))
}
