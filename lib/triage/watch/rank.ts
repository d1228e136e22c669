import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import type { Host } from '@/lib/triage/rules/case'
import type { Weight } from './columns'

export type Placed = Pick<Host, 'status' | 'exposure' | 'criticality'>

// What is not known ranks above what is known to be mild.
const EXPOSURES = { yes: 3, unknown: 2, no: 1 }
const CRITICALITIES = { critical: 5, high: 4, unknown: 3, normal: 2, low: 1 }
const SEVERITIES = { critical: 5, high: 4, unknown: 3, medium: 2, low: 1 }

export const isAtRisk = ({ status }: Pick<Host, 'status'>): boolean =>
  status === 'affected' || status === 'unknown'

export function isExploited({ kev, record }: Intelligence): boolean {
  return kev === true || record?.notesExploitation === true
}

function rate({ record, listings = [] }: Intelligence): keyof typeof SEVERITIES {
  const score = record?.scores[0]?.score
  if (score === undefined) return listings.find(({ rating }) => rating)?.rating ?? 'unknown'
  return score >= 9 ? 'critical' : score >= 7 ? 'high' : score >= 4 ? 'medium' : 'low'
}

/**
 * The rank has a digit each for known exploitation, exposure, criticality, severity and the certainty of the
 * match, in that order. It is that of the worst host, so two hosts never add up to one that does not exist.
 */
export function weigh(intelligence: Intelligence, hosts: Placed[]): Weight {
  const atRisk = hosts.filter(isAtRisk)
  const severity = SEVERITIES[rate(intelligence)]
  const ofFlaw = 10_000 * Number(isExploited(intelligence)) + 10 * severity
  const rankOf = ({ exposure, criticality, status }: Placed): number =>
    ofFlaw +
    1000 * EXPOSURES[exposure] +
    100 * CRITICALITIES[criticality ?? 'unknown'] +
    Number(status === 'affected')
  return {
    rank: atRisk.reduce((rank, host) => Math.max(rank, rankOf(host)), ofFlaw),
    severity,
    affected: atRisk.filter(({ status }) => status === 'affected').length,
    atRisk: atRisk.length,
  }
}

export function isWorse(now: Weight, before: Weight): boolean {
  return (['rank', 'severity', 'affected', 'atRisk'] as const).some((facet) => now[facet] > before[facet])
}
