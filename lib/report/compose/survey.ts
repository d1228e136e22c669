import { groupBy } from '@/lib/base/groups'
import { fold, typed } from '@/lib/base/text'
import { type Host, wasAffected } from '@/lib/triage/rules/case'
import { classifyReply, listParts, type TriagePart, type UnitState } from '@/lib/triage/rules/units'
import { type Assessment, assess, type Verdict } from '@/lib/triage/rules/verdict/assess'
import { fixOrder } from '@/lib/triage/rules/verdict/fix-order'
import { countHosts, type HostCounts } from '@/lib/triage/rules/wording/host-counts'
import { isSilent } from '@/lib/triage/rules/wording/units'
import { assessFlaws, type Flaw, summarizeFlaw } from './flaws'
import { identifyHosts } from './host-identity'
import type { Item } from './snapshot'

/** A unit's name, or `null` for the organisation itself. */
export type Place = string | null

/** What one unit, or the organisation itself, has on record about one flaw. */
export interface Part extends TriagePart, Assessment {
  flaw: Flaw
  place: Place
  silent: boolean
  counts: HostCounts
}

/** Worst first. A host is `unfixed` on somebody's word, and `unverified` while nobody has said. */
const STATES = ['unfixed', 'unverified', 'mitigated', 'fixed', 'unknown', 'cleared'] as const
export type State = (typeof STATES)[number]

/** One host under one flaw. */
export interface Row {
  part: Part
  host: Host
  /** A unit's hosts stay in the organisation's table until the triage is sent to it. */
  place: Place
  /** The same object for every row of one host, whatever the flaw. */
  identity: Host
  state: State
}

/** Everything on record, arranged once for all sections and tables. */
export interface Survey {
  flaws: Flaw[]
  parts: Part[]
  /** Within a part, in the order to fix them. */
  rows: Row[]
  /** The units that were asked, by name. */
  replies: Map<string, UnitState>
  verdict: Verdict
  /** The only part, when there is one flaw and no unit. Its answers are then told in the text. */
  only: Part | null
}

export function surveyItems(items: Item[]): Survey {
  const flaws = items.map(summarizeFlaw)
  const parts = flaws.flatMap((flaw) =>
    (flaw.triage ? listParts(flaw.triage) : []).map((part) => ({
      ...part,
      ...assess(part.triage),
      flaw,
      place: part.unit && fold(part.unit.name),
      silent: isSilent(part),
      counts: countHosts(part.triage.hosts),
    })),
  )
  const replies = new Map<string, UnitState>()
  for (const { place, triage } of parts) {
    const reply = classifyReply(triage)
    if (place !== null) replies.set(place, (replies.get(place) ?? reply) === reply ? reply : 'partial')
  }
  const only = (flaws.length === 1 && parts.length === 1 && parts[0]) || null
  return { flaws, parts, rows: listRows(parts), replies, verdict: assessFlaws(flaws), only }
}

function listRows(parts: Part[]): Row[] {
  return identifyHosts(
    parts.flatMap((part) =>
      (part.counts.total > 0 ? fixOrder(part.triage) : []).map(({ host }) => ({
        part,
        host,
        place: part.place ?? typed(host.unit),
        state: judgeRow(host, part),
      })),
    ),
  )
}

function judgeRow({ status }: Host, { facts }: Part): State {
  if (status === 'affected') return facts.remediation === 'open' ? 'unfixed' : 'unverified'
  return status === 'not_affected' ? 'cleared' : status
}

/** Each host is counted once, in the worst state that any of these rows gives it. */
export interface Tally extends Record<State, number> {
  total: number
  /** Ran an affected version, whatever has been done since; and those among them that are exposed. */
  hit: number
  exposed: number
}

export function tallyHosts(rows: Row[]): Tally {
  const tally = { unfixed: 0, unverified: 0, mitigated: 0, fixed: 0, unknown: 0, cleared: 0 }
  const hosts = [...groupBy(rows, ({ identity }) => identity).values()]
  for (const own of hosts)
    tally[STATES.find((state) => own.some((row) => row.state === state)) ?? 'unknown'] += 1
  const exposed = hosts.filter((own) => own.some(({ host }) => wasAffected(host) && host.exposure === 'yes'))
  const hit = hosts.length - tally.unknown - tally.cleared
  return { ...tally, total: hosts.length, hit, exposed: exposed.length }
}

export function hitRows(rows: Row[]): Row[] {
  return rows.filter(({ host }) => wasAffected(host))
}

export function listPlaces(among: { place: Place }[]): Place[] {
  return [...new Set(among.map(({ place }) => place))].sort((a, b) => Number(b === null) - Number(a === null))
}

/** Parts that say they are affected, and list no host that is. */
export function uncountedParts(parts: Part[]): Part[] {
  return parts.filter(({ facts, counts }) => facts.affected === 'yes' && counts.hit === 0)
}
