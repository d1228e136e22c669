import type { Finding } from '@/lib/base/finding'
import { type Host, type Topic, wasAffected } from '../case'

export type Offers = Partial<Record<Topic, Finding | 'mitigated'>>

/** Nothing is offered without an affected host: a table may be incomplete, so its silence is no "no". */
export function offerAnswers(hosts: Host[], open: Topic[]): Offers {
  const hit = hosts.filter(wasAffected)
  if (hit.length === 0) return {}
  const atRisk = hosts.filter(({ status }) => status !== 'not_affected')
  const has = (status: Host['status']): boolean => hosts.some((host) => host.status === status)
  const shown = {
    asset: 'yes',
    exposure: hit.some(({ exposure }) => exposure === 'yes')
      ? 'yes'
      : atRisk.every(({ exposure }) => exposure === 'no') && 'no',
    remediation: has('affected') ? 'no' : !has('unknown') && (has('mitigated') ? 'mitigated' : 'yes'),
  }
  return Object.fromEntries(
    Object.entries(shown).filter(([topic, value]) => value && open.includes(topic as Topic)),
  )
}
