import { groupBy } from '@/lib/base/groups'
import { type Phrase, verbatim } from '@/lib/base/language'
import { linesOf, present } from '@/lib/base/text'
import { believe, UNKNOWN_FACTS } from '@/lib/report/compose/flaws'
import { identifyHosts } from '@/lib/report/compose/host-identity'
import type { Item } from '@/lib/report/compose/snapshot'
import { type FindingQuestion, type Host, type TriageCase, wasAffected } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { assess, type Verdict } from '@/lib/triage/rules/verdict/assess'
import type { Facts } from '@/lib/triage/rules/verdict/facts'
import { listPublishedProducts, publicId } from '@/lib/triage/rules/wording/known'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'
import type { Grain } from './fields'

export interface Contact {
  name: string | null
  phone: string | null
}

/** All that a table is filled from. */
export interface Findings {
  items: Item[]
  organisation: string | null
  /** By the unit's name, and the organisation's under ''. */
  contacts: Map<string, Contact>
  today: string
}

/** One flaw in one unit, or in the organisation itself (`unit` is ''). */
export interface Cell {
  item: Item
  unit: string
  /** `null` where nobody was asked. */
  part: TriageCase | null
  facts: Facts
  verdict: Pick<Verdict, 'level' | 'bestCase'>
}

export interface Listed {
  host: Host
  /** The same object for every row of one host. */
  identity: Host
  cell: Cell
}

export interface Row {
  /** The same for rows that differ only in their flaw. */
  key: Host | string
  cells: Cell[]
  hosts: Listed[]
  /** It is about these hosts, and not about all of its cells. */
  isOfHosts: boolean
  /** It also stands for something that nobody has answered, so it can hold no good news. */
  hasGap: boolean
}

const NOTHING_KNOWN: Pick<Cell, 'part' | 'facts' | 'verdict'> = {
  part: null,
  facts: UNKNOWN_FACTS,
  verdict: { level: 'high', bestCase: 'none' },
}

/** By unit. A unit that the triage was not sent to has its hosts in the organisation's table, which answers for them. */
function splitParts(item: Item): Map<string, TriageCase> {
  const [parts, triage] = [new Map<string, TriageCase>(), believe(item)]
  for (const { unit, triage: part } of triage ? listParts(triage) : []) {
    if (unit) parts.set(unit.name, part)
    else {
      const owned = groupBy(part.hosts, (host) => host.unit ?? '')
      for (const name of ['', ...owned.keys()])
        parts.set(name, sliceOwnPart(part, name, owned.get(name) ?? []))
    }
  }
  return parts
}

/** Bad news goes with the hosts that it is about, or else stays with the organisation. For the others it is open. */
function sliceOwnPart(part: TriageCase, unit: string, hosts: Host[]): TriageCase {
  const questions = part.questions.map((question) => {
    const isBad = question.answer?.finding === (question.topic === 'remediation' ? 'no' : 'yes')
    const about = part.hosts.filter((host) => isAbout(question, host))
    const isOwn = about.length > 0 ? about.some((host) => (host.unit ?? '') === unit) : unit === ''
    return isBad && !isOwn ? { ...question, answer: null } : question
  })
  return { ...part, hosts, questions }
}

function isAbout({ topic, answer }: FindingQuestion, host: Host): boolean {
  if (topic === 'asset') return wasAffected(host)
  if (topic === 'exposure') return wasAffected(host) && host.exposure === 'yes'
  if (topic === 'remediation') return wasAffected(host) && host.status !== 'fixed'
  return answer?.hosts.includes(host.host) ?? false
}

function listCells(items: Item[]): Cell[] {
  const parts = items.map(splitParts)
  const isSentOut = items.some(({ triage }) => triage?.units?.length)
  const units = new Set(['', ...parts.flatMap((each) => [...each.keys()])])
  return [...units].flatMap((unit) =>
    items.map((item, at): Cell => {
      const own = parts[at]?.get('')
      // With no unit asked, the organisation has answered for all.
      const part =
        parts[at]?.get(unit) ??
        (!isSentOut && own && own.questions.some(isDenial) ? { ...own, hosts: [] } : null)
      return part ? { item, unit, part, ...assess(part) } : { item, unit, ...NOTHING_KNOWN }
    }),
  )
}

function isDenial({ topic, answer }: TriageCase['questions'][number]): boolean {
  return topic === 'asset' && answer?.finding === 'no'
}

export function listIds({ item }: Cell): string[] {
  return [...new Set(present([item.triage && publicId(item.triage), ...item.flaw.ids]))]
}

export function nameFlaw({ item: { triage, flaw } }: Cell): Phrase {
  return triage ? vulnerabilityName(triage) : verbatim(flaw.name ?? flaw.ids[0] ?? '')
}

/** As the notice names them, or else the flaw's record. */
export function listProducts({ item: { triage } }: Cell): string[] {
  const typed = linesOf(triage?.facts.product ?? null).map(({ zh }) => zh)
  return typed.length > 0 || !triage ? typed : listPublishedProducts(triage).map(({ name }) => name)
}

/** Without `listsCleared`, a list of hosts would make every host on it look affected. */
export function listRows(
  { items }: Findings,
  grain: Grain[],
  { listsCleared, namesUnits }: Record<'listsCleared' | 'namesUnits', boolean>,
): Row[] {
  const all = listCells(items)
  const groups = groupBy(
    all,
    ({ unit, item }) => `${namesUnits ? unit : ''}\n${grain.includes('flaw') ? items.indexOf(item) : ''}`,
  )
  const allHosts = all.flatMap((cell) =>
    (cell.part?.hosts ?? []).map((host) => ({ host, cell, place: cell.unit })),
  )
  const hostsOf = groupBy(identifyHosts(allHosts), ({ cell }) => cell)
  const rows = [...groups.values()].flatMap((cells): Row[] => {
    const hosts = cells.flatMap((cell) => hostsOf.get(cell) ?? [])
    const whole = { key: (namesUnits && cells[0]?.unit) || '', isOfHosts: false, hasGap: false }
    if (!grain.includes('host') && !grain.includes('system')) return [{ ...whole, cells, hosts }]
    const shown = hosts.filter(
      ({ host, cell }) => listsCleared || host.status !== 'not_affected' || cell.part?.abandoned,
    )
    const listed = groupBy(shown, ({ identity, host, cell }) =>
      grain.includes('host') ? identity : `${cell.unit}\n${host.system ?? ''}`,
    )
    // Whoever has not answered may have hosts that no list shows.
    const unlisted = cells.filter((cell) => !isListedWhole(cell))
    const rest = unlisted.length > 0 ? unlisted : listsCleared && listed.size === 0 ? cells : []
    const unlistedOf = groupBy(unlisted, ({ unit }) => unit)
    return [
      ...[...listed].map(([key, each]) => {
        const own = [...new Set(each.map(({ cell }) => cell))]
        // A host's row settles that flaw for that host, and not for its whole system.
        const isOpen = (cell: Cell): boolean => !grain.includes('host') || !own.includes(cell)
        const hasGap = own.some(({ unit }) => unlistedOf.get(unit)?.some(isOpen))
        return { key, cells: own, hosts: each, isOfHosts: true, hasGap }
      }),
      ...(rest.length > 0 ? [{ ...whole, cells: rest.map(withoutListed), hosts: [] }] : []),
    ]
  })
  return rows.length > 0 ? rows : [{ key: '', cells: all, hosts: [], isOfHosts: false, hasGap: false }]
}

/** It is ruled out, or somebody has said that it is affected and its hosts are named. */
export function isListedWhole({ facts, part }: Cell): boolean {
  if (facts.affected !== 'yes' || !part) return facts.affected === 'no'
  const isAnswered = part.questions.some(
    ({ topic, answer }) => topic === 'asset' && answer?.finding === 'yes',
  )
  return isAnswered && part.hosts.some(({ status }) => status !== 'not_affected')
}

/** What an inventory found is in the rows above, and says nothing of the other hosts. */
function withoutListed(cell: Cell): Cell {
  const hasRows = cell.part?.hosts.some(({ status }) => status !== 'not_affected')
  return hasRows ? { ...cell, ...NOTHING_KNOWN } : cell
}
