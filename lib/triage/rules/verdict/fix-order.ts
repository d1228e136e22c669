import type { Finding } from '@/lib/base/finding'
import { DAY_MS } from '@/lib/base/time'
import type { Criticality } from '@/lib/evidence/model/component'
import { type Host, type Topic, type TriageCase, wasAffected } from '../case'
import { LEVELS, type Level, levelRange } from './assess'
import { type Facts, resolveFacts } from './facts'

/** Days from the start of a triage. `null`: no due date. */
export type DueDays = Record<Exclude<Level, 'none'>, number | null>

export interface RankedHost {
  host: Host
  /** Its place in the stored table. */
  index: number
  /** `null` when there is nothing left to do on the host. */
  risk: { level: Level; bestCase: Level } | null
}

/** Nobody said that a host of unstated criticality is unimportant. */
const BY_CRITICALITY: (Criticality | null)[] = ['critical', 'high', null, 'normal', 'low']

/** The hosts in the order to fix them: by the verdict table applied to each, then by criticality. */
export function fixOrder(triage: TriageCase): RankedHost[] {
  const { facts } = resolveFacts(triage)
  const [attacked, compromised] = [hostsNamedOn(triage, 'traces'), hostsNamedOn(triage, 'compromise')]
  const levels = new Map<string, ReturnType<typeof levelRange>>()
  const ranked = triage.hosts.map((host, index) => {
    const own: Facts = {
      ...facts,
      affected: wasAffected(host) ? 'yes' : host.status === 'unknown' ? 'unknown' : 'no',
      exposed: host.exposure,
      attacked: share(facts.attacked, attacked.has(host.host)),
      compromised: share(facts.compromised, compromised.has(host.host)),
      remediation: host.status === 'fixed' || host.status === 'mitigated' ? host.status : 'open',
    }
    const isDone = (host.status === 'fixed' || host.status === 'not_affected') && own.compromised !== 'yes'
    const key = Object.values(own).join()
    if (!levels.has(key)) levels.set(key, levelRange(own))
    const risk = isDone ? null : (levels.get(key) ?? null)
    const rank = [
      Number(own.compromised !== 'yes'),
      risk ? -LEVELS.indexOf(risk.level) : host.status === 'fixed' ? 1 : 2,
      Number(host.status === 'mitigated'),
      // While questions are open most hosts are provisionally high, and what is certain sets them apart.
      risk ? -LEVELS.indexOf(risk.bestCase) : 0,
      BY_CRITICALITY.indexOf(host.criticality ?? null),
      ['yes', 'unknown', 'no'].indexOf(host.exposure),
    ]
    return { host, index, risk, rank }
  })
  const compare = (a: number[], b: number[]): number =>
    a.reduce((order, value, at) => order || value - (b[at] ?? 0), 0)
  return ranked.sort((a, b) => compare(a.rank, b.rank)).map(({ rank: _, ...rest }) => rest)
}

/** A "yes" about other hosts does not clear this one. */
function share(overall: Finding, isNamed: boolean): Finding {
  if (isNamed) return 'yes'
  return overall === 'no' ? 'no' : 'unknown'
}

export function hostsNamedOn({ questions, hosts }: TriageCase, topic: Topic): Set<string> {
  const asked = questions.filter((question) => question.topic === topic && !question.skipped)
  const named = asked.flatMap(({ answer }) => (answer?.finding === 'yes' ? answer.hosts : []))
  // The table may spell a name otherwise, or have corrected it since.
  const lowered = new Set(named.map((name) => name.toLowerCase()))
  const rows = hosts.filter((row) =>
    [row, ...(row.formerly ?? [])].some(({ host }) => lowered.has(host.toLowerCase())),
  )
  return new Set([...named, ...rows.map(({ host }) => host)])
}

/** `YYYY-MM-DD`, counted from the day that the triage began. */
export function dueDate({ risk }: RankedHost, startDay: string, dueDays: DueDays): string | null {
  const days = risk && risk.level !== 'none' ? dueDays[risk.level] : null
  if (days === null) return null
  return new Date(Date.parse(startDay) + days * DAY_MS).toISOString().slice(0, 10)
}
