import type { Finding } from '@/lib/base/finding'
import { type Host, type Topic, wasAffected } from '../case'

export interface OfferedAnswer {
  finding: 'yes' | 'no'
  /** The rows that the answer would name. */
  hosts: Host[]
}

/**
 * What an inventory has shown on a topic, for a person to confirm. Nothing is offered without an affected host:
 * a table may be incomplete, so its silence is no "no".
 */
export function offerAnswer(topic: Topic, hosts: Host[]): OfferedAnswer | null {
  const hit = hosts.filter(wasAffected)
  if (hit.length === 0) return null
  if (topic === 'asset') return { finding: 'yes', hosts: hit }
  if (topic !== 'exposure') return null
  const exposed = hit.filter(({ exposure }) => exposure === 'yes')
  if (exposed.length > 0) return { finding: 'yes', hosts: exposed }
  const isShielded = hosts.every(({ status, exposure }) => status === 'not_affected' || exposure === 'no')
  return isShielded ? { finding: 'no', hosts: [] } : null
}

export type Offers = Partial<Record<Topic, Finding | 'mitigated'>>

/** On each of the open topics, with what the rows' statuses say of remediation. */
export function offerAnswers(hosts: Host[], open: Topic[]): Offers {
  const has = (status: Host['status']): boolean => hosts.some((host) => host.status === status)
  const remediation = has('affected') ? 'no' : !has('unknown') && (has('mitigated') ? 'mitigated' : 'yes')
  const offer = (topic: Topic) =>
    topic === 'remediation' ? hosts.some(wasAffected) && remediation : offerAnswer(topic, hosts)?.finding
  return Object.fromEntries(open.map((topic) => [topic, offer(topic)]).filter(([, value]) => value))
}
