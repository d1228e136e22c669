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
