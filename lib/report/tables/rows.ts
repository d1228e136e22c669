import { groupBy } from '@/lib/base/groups'
import type { Item } from '@/lib/report/compose/snapshot'
import type { Host, TriageCase } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { assess, type Verdict } from '@/lib/triage/rules/verdict/assess'
import type { Facts } from '@/lib/triage/rules/verdict/facts'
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
  cell: Cell
}

export interface Row {
  cells: Cell[]
  hosts: Listed[]
  /** It is about these hosts, and not about all of its cells. */
  isOfHosts: boolean
}

const NOTHING_KNOWN: Pick<Cell, 'part' | 'facts' | 'verdict'> = {
  part: null,
  facts: {
    affected: 'unknown',
    exposed: 'unknown',
    attacked: 'unknown',
    compromised: 'unknown',
    remediation: 'unknown',
    exploited: 'unknown',
    severe: 'unknown',
  },
  verdict: { level: 'high', bestCase: 'none' },
}

/** By unit. A unit that the triage was not sent to has its hosts in the organisation's table, which answers for them. */
function splitParts({ triage, status }: Item): Map<string, TriageCase> {
  const parts = new Map<string, TriageCase>()
  const abandoned = status === 'failed' || status === 'cancelled'
  for (const { unit, triage: part } of triage ? listParts({ ...triage, abandoned }) : []) {
    if (unit) parts.set(unit.name, part)
    else {
      const owned = groupBy(part.hosts, (host) => host.unit ?? '')
      for (const name of ['', ...owned.keys()]) parts.set(name, { ...part, hosts: owned.get(name) ?? [] })
    }
  }
  return parts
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

export function identifyHost({ host, cell }: Listed): string {
  return JSON.stringify([cell.unit, host.host.toLowerCase(), host.ip])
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
  const rows = [...groups.values()].flatMap((cells): Row[] => {
    const hosts = cells.flatMap((cell) => (cell.part?.hosts ?? []).map((host) => ({ host, cell })))
    if (!grain.includes('host') && !grain.includes('system')) return [{ cells, hosts, isOfHosts: false }]
    const shown = hosts.filter(
      ({ host, cell }) => listsCleared || host.status !== 'not_affected' || cell.part?.abandoned,
    )
    const listed = [
      ...groupBy(shown, (each) =>
        grain.includes('host') ? identifyHost(each) : `${each.cell.unit}\n${each.host.system}`,
      ).values(),
    ]
    // Whoever has not answered may have hosts that no list shows.
    const unlisted = cells.filter((cell) => !isListedWhole(cell))
    const rest = unlisted.length > 0 ? unlisted : listsCleared && listed.length === 0 ? cells : []
    return [
      ...listed.map((each) => ({
        cells: [...new Set(each.map(({ cell }) => cell))],
        hosts: each,
        isOfHosts: true,
      })),
      ...(rest.length > 0 ? [{ cells: rest.map(withoutListed), hosts: [], isOfHosts: false }] : []),
    ]
  })
  return rows.length > 0 ? rows : [{ cells: all, hosts: [], isOfHosts: false }]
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
