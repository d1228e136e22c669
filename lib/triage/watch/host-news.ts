import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import { type Flaw, matchHosts } from '@/lib/triage/cases/findings'
import { createJudge } from '@/lib/triage/cases/host-judge'
import type { Host, Proposal, TriageCase } from '@/lib/triage/rules/case'
import { weighHost } from '@/lib/triage/rules/hosts/host-checks'
import { reconcile } from '@/lib/triage/rules/hosts/reconcile'
import { allHosts } from '@/lib/triage/rules/units'

/** What matching again would do to a triage's hosts. */
export interface HostChanges {
  raised: Host[]
  proposals: Proposal[]
  /** Rows that were unknown, and would be cleared at once. */
  settled: Host[]
}

export const NO_CHANGES: HostChanges = { raised: [], proposals: [], settled: [] }

export async function matchAgain(
  triage: Flaw & { hosts: Host[] },
  inventories: InventorySummary[],
): Promise<HostChanges> {
  if (inventories.length === 0) return NO_CHANGES
  const found = await matchHosts(triage, inventories)
  const { hosts, raised, proposals } = reconcile(triage.hosts, { ...found, listed: [] })
  const settled = triage.hosts.filter(
    (row, at) => row.status === 'unknown' && hosts[at]?.status === 'not_affected',
  )
  return { raised, proposals, settled }
}

/** The rows that people typed, in any part, which these ranges make affected. */
export function weighAgain(triage: TriageCase): HostChanges {
  const judge = createJudge(triage)
  const raised = allHosts(triage).flatMap((row) => {
    const weighed = weighHost(row, judge)
    return weighed.status === row.status ? [] : weighed
  })
  return { ...NO_CHANGES, raised }
}

const keyOfRow = ({ host, ip, status }: Host): string => JSON.stringify([host, ip, status])
const keyOfProposal = ({ kind, before }: Proposal): string => JSON.stringify([before.host, before.ip, kind])

export function listKeys({ raised, proposals, settled }: HostChanges): string[] {
  return [...[...raised, ...settled].map(keyOfRow), ...proposals.map(keyOfProposal)].sort()
}

export function subtractChanges(changes: HostChanges, known: HostChanges): HostChanges {
  const keys = new Set(listKeys(known))
  return {
    raised: changes.raised.filter((host) => !keys.has(keyOfRow(host))),
    proposals: changes.proposals.filter((proposal) => !keys.has(keyOfProposal(proposal))),
    settled: changes.settled.filter((host) => !keys.has(keyOfRow(host))),
  }
}

export function mergeChanges(...all: HostChanges[]): HostChanges {
  return all.reduce((known, changes) => {
    const more = subtractChanges(changes, known)
    return {
      raised: [...known.raised, ...more.raised],
      proposals: [...known.proposals, ...more.proposals],
      settled: [...known.settled, ...more.settled],
    }
  }, NO_CHANGES)
}
