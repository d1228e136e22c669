import type { Phrase } from '@/lib/base/language'
import { instantOf } from '@/lib/base/time'
import { ACTIVE, isAtRest } from '@/lib/platform/db/lock-run'
import type { Host, Topic, TriageCase } from '@/lib/triage/rules/case'
import { type Offers, offerAnswers } from '@/lib/triage/rules/hosts/offers'
import { findHitsAgainst, isSearchTopic, listContestedTopics } from '@/lib/triage/rules/searches/objections'
import { ownPart, unitPart } from '@/lib/triage/rules/units'
import { statusOf } from '@/lib/triage/rules/verdict/assess'
import { resolveFacts } from '@/lib/triage/rules/verdict/facts'
import { countHosts, type HostCounts } from '@/lib/triage/rules/wording/host-counts'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'
import { describeHits } from '@/lib/triage/rules/wording/searches'
import { labelOf } from './confirmation'
import type { NoticeItem, StoredNotice } from './notices'

/** Worst first. `late` and `waiting` are for a part of which nothing is known yet. */
export const CELL_STATES = [
  'conflict',
  'affected',
  'late',
  'unknown',
  'waiting',
  'not_sent',
  'fixed',
  'not_affected',
] as const
export type CellState = (typeof CELL_STATES)[number]

export interface Cell {
  state: CellState
  hosts: HostCounts
  /** A compromise is confirmed. */
  incident: boolean
  /** Whether it still owes an answer, whatever its state. */
  owes: 'nothing' | 'waiting' | 'late'
  /** The topics that apply to it and have no answer. */
  open: Topic[]
  /** What its host table shows on those topics, for a person to confirm. */
  offered: Offers
  /** Hosts that are not cleared, and that the organisation answers for until their units are asked. */
  forUnits: number
  /** What searches have found, and the open topics on which a "no" must account for that. */
  hits?: { found: Phrase; topics: Topic[] }
}

export type Totals = Record<CellState, number>

export interface GridRow {
  /** `null` for the organisation itself. A unit that has hosts and was sent nothing has no `id`. */
  unit: { id: string | null; name: string } | null
  /** One for each flaw, in order. */
  cells: Cell[]
  needsAttention: boolean
}

export interface GridFlaw extends Pick<NoticeItem, 'runId' | 'status'> {
  /** Its id, or else its name. */
  label: string
  name: Phrase
  isMatching: boolean
  /** Of the units. As in the report, the organisation itself is not one. */
  totals: Totals
  hosts: HostCounts
}

export interface Grid {
  flaws: GridFlaw[]
  rows: GridRow[]
  totals: Totals
}

export interface Clock {
  now: Date
  timeZone: string
}

const NOT_SENT: Cell = {
  state: 'not_sent',
  hosts: countHosts([]),
  incident: false,
  owes: 'nothing',
  open: [],
  offered: {},
  forUnits: 0,
}

/** A notice's flaws by its units, the organisation first, from the same facts as its report. A host is in one cell. */
export function buildGrid(
  { items, confirmed }: Pick<StoredNotice, 'items' | 'confirmed'>,
  clock: Clock,
): Grid {
  const deadline = confirmed?.notice.deadline
  const isOverdue = Boolean(deadline && instantOf(deadline, clock.timeZone) < clock.now)
  const columns = items.map((item) => ({
    own: readOwnCell(item, isOverdue),
    units: item.triage ? readUnitCells(item.triage, clock.now) : new Map<string, Cell>(),
  }))
  const ids = new Map(items.flatMap(({ triage }) => triage?.units ?? []).map(({ name, id }) => [name, id]))
  const names = new Set([...ids.keys(), ...columns.flatMap(({ units }) => [...units.keys()])])
  const rows = [
    { unit: null, cells: columns.map(({ own }) => own) },
    ...[...names].map((name) => ({
      unit: { id: ids.get(name) ?? null, name },
      cells: columns.map(({ units }) => units.get(name) ?? NOT_SENT),
    })),
  ].map((row) => ({ ...row, needsAttention: row.cells.some(needsAttention) }))
  const flaws = items.map(({ flaw, runId, status, triage }, at) => {
    const cells = rows.flatMap((row) => (row.unit && row.cells[at]) ?? [])
    const written = flaw.name ?? labelOf(flaw)
    return {
      runId,
      status,
      isMatching: !isAtRest(status) && !triage?.comparison,
      label: labelOf(flaw),
      name: triage ? vulnerabilityName(triage) : { en: written, zh: written },
      totals: countStates(cells),
      hosts: countHosts([triage, ...(triage?.units ?? [])].flatMap((part) => part?.hosts ?? [])),
    }
  })
  return { flaws, rows, totals: countStates(rows.flatMap(({ cells }) => cells)) }
}

function needsAttention({ state, incident, owes }: Cell): boolean {
  return incident || owes !== 'nothing' || (state !== 'fixed' && state !== 'not_affected')
}

function countStates(cells: Cell[]): Totals {
  const totals = Object.fromEntries(CELL_STATES.map((state) => [state, 0])) as Totals
  for (const { state } of cells) totals[state] += 1
  return totals
}

function readOwnCell({ triage, status }: NoticeItem, isOverdue: boolean): Cell {
  const isAsking = status !== null && ACTIVE.includes(status)
  const owing = isOverdue ? 'late' : 'waiting'
  if (!triage)
    return isAsking
      ? { ...NOT_SENT, state: owing, owes: owing, open: ['asset'] }
      : { ...NOT_SENT, state: 'unknown' }
  const forUnits = triage.hosts.filter(({ unit, status }) => unit && status !== 'not_affected').length
  const own = triage.hosts.filter(({ unit }) => !unit)
  return { ...readCell(ownPart(triage), own, isAsking ? owing : 'nothing'), forUnits }
}

/** By name, which is all that a host row has of a unit that was not asked. */
function readUnitCells(triage: TriageCase, now: Date): Map<string, Cell> {
  const unasked = new Map<string, Host[]>()
  for (const host of triage.hosts)
    if (host.unit) unasked.set(host.unit, [...(unasked.get(host.unit) ?? []), host])
  const cells = new Map(
    [...unasked].map(([name, hosts]) => [name, { ...NOT_SENT, hosts: countHosts(hosts) }]),
  )
  for (const unit of triage.units ?? []) {
    const owing = unit.dueAt && new Date(unit.dueAt) < now ? 'late' : 'waiting'
    const cell = readCell(unitPart(triage, unit), unit.hosts, triage.abandoned ? 'nothing' : owing)
    const left = unasked.get(unit.name)
    cells.set(unit.name, left ? { ...cell, hosts: countHosts([...unit.hosts, ...left]) } : cell)
  }
  return cells
}

/** `owing` is what an unanswered question of this part amounts to. */
function readCell(part: TriageCase, hosts: Host[], owing: Cell['owes']): Cell {
  const { facts, conflicts } = resolveFacts(part)
  // Until the run goes on, what a "no" spares is not yet marked as skipped.
  const unanswered = part.questions.filter(
    ({ answer, skipped, topic }) => !answer && !skipped && (topic === null || facts.affected !== 'no'),
  )
  const open = part.abandoned ? [] : [...new Set(unanswered.flatMap(({ topic }) => topic ?? []))]
  const owes = unanswered.length > 0 ? owing : 'nothing'
  const contested = listContestedTopics(part).filter((topic) => open.includes(topic))
  const found = [...new Set(contested.flatMap((topic) => findHitsAgainst(part, topic)))]
  const status = statusOf(facts)
  const unsettled = owes !== 'nothing' && open.includes('asset') ? owes : 'unknown'
  return {
    state: conflicts.length > 0 ? 'conflict' : status === 'under_investigation' ? unsettled : status,
    hosts: countHosts(hosts),
    incident: facts.compromised === 'yes',
    owes,
    open,
    offered: {
      ...offerAnswers(hosts, open),
      ...Object.fromEntries(contested.filter(isSearchTopic).map((topic) => [topic, 'yes'])),
    },
    forUnits: 0,
    ...(contested.length > 0 && { hits: { found: describeHits(found), topics: contested } }),
  }
}
