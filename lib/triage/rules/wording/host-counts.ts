import type { Phrase } from '@/lib/base/language'
import { type Host, type HostStatus, wasAffected } from '../case'

export interface HostCounts extends Record<HostStatus, number> {
  total: number
  /** Ran an affected version: `affected`, `mitigated` and `fixed` together. */
  hit: number
  /** Those among `hit` that are or were exposed. */
  exposed: number
}

export function countHosts(hosts: Host[]): HostCounts {
  const counts = { affected: 0, mitigated: 0, fixed: 0, not_affected: 0, unknown: 0 }
  for (const host of hosts) counts[host.status] += 1
  const hit = hosts.filter(wasAffected)
  const exposed = hit.filter((host) => host.exposure === 'yes')
  return { ...counts, total: hosts.length, hit: hit.length, exposed: exposed.length }
}

const NAMES_SHOWN = 5

/** The first few names, for a message. */
export function someNames(hosts: Pick<Host, 'host'>[]): Phrase {
  const names = hosts.slice(0, NAMES_SHOWN).map(({ host }) => host)
  const more = hosts.length - names.length
  return {
    en: `${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}`,
    zh: `${names.join('、')}${more > 0 ? ` 等 ${hosts.length} 台主机` : ' '}`,
  }
}

export function hostCount(count: number): Phrase {
  return { en: `${count} ${count === 1 ? 'host' : 'hosts'}`, zh: `${count}台主机` }
}
