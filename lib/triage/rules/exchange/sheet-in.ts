import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { badCell } from '@/lib/base/tables/cells'
import type { Host } from '../case'
import { UNKNOWN_VERSION } from '../host-input/host-row'
import { type HostRules, refuseHostChange, weighHost } from '../hosts/host-checks'
import { BLANK_HOST, checkHostCount, clearanceLapses, justificationLapses } from '../hosts/host-table'
import { digestIdentity, digestOf, RETURNED, type Returned } from './row-key'
import { RowFinder, type Target } from './sheet-follow'
import { type GivenOrRefused, refusalAt } from './sheet-rows'

export interface SheetResult {
  updated: number
  added: number
  unchanged: number
  /** One for each row that was not taken. */
  problems: Phrase[]
  /** How many more were not taken than `problems` lists. */
  unlisted?: number
}

const SHOWN = ['host', 'ip', 'product', ...RETURNED] as const

/** What taking one row does to the table. */
export interface RowChange {
  /** As the table had it, unless it is `added`. */
  host: string
  ip: string | null
  unit: string | null
  added: boolean
  cells: { column: (typeof SHOWN)[number]; from: string | null; to: string | null }[]
}

type ReadRow = Extract<GivenOrRefused, { given: unknown }>

/** Takes owners' changes into the table. A row that cannot be taken is reported, and the rest go in. */
export function applyRows(
  vulnerabilityId: string,
  { hosts: table, rules }: { hosts: Host[]; rules: HostRules },
  rows: GivenOrRefused[],
): SheetResult & { hosts: Host[]; changes: RowChange[] } {
  refuseOtherTriage(vulnerabilityId, rows)
  const readable = rows.filter((row) => 'given' in row)
  const finder = new RowFinder(table, readable)
  const [changed, added, changes] = [new Map<Host, Host>(), new Map<string, Host>(), [] as RowChange[]]
  let unchanged = 0

  function take(returned: ReadRow): void {
    const target = finder.find(returned)
    const before = target?.row
    const after = target ? withChanges(target, returned) : makeHost(returned)
    if (after === before) {
      unchanged += 1
      return
    }
    const name = JSON.stringify([
      after.unit,
      after.host.toLowerCase(),
      after.ip,
      after.product,
      after.version,
    ])
    if (before ? changed.has(before) : added.has(name)) throw twice(returned.place, before ?? after)
    refuseHostChange(before, after, rules)
    if (before) changed.set(before, after)
    else added.set(name, after)
    changes.push(describeChange(before, weighHost(after, rules.judge)))
  }

  const problems: Phrase[] = []
  for (const row of rows) {
    try {
      if ('given' in row) take(row)
      else problems.push(row.refusal)
    } catch (error) {
      problems.push(refusalAt(row.place, error))
    }
  }
  const hosts = [...table.map((host) => changed.get(host) ?? host), ...added.values()]
  checkHostCount(hosts)
  return { updated: changed.size, added: added.size, unchanged, problems, hosts, changes }
}

function refuseOtherTriage(vulnerabilityId: string, rows: GivenOrRefused[]): void {
  const own = digestOf(vulnerabilityId)
  if (rows.every(({ key }) => !key || key.vulnerability === own)) return
  throw new AppError('sheet-of-another-triage', {
    en: `This sheet was exported for another vulnerability, not for ${vulnerabilityId}. Nothing was changed.`,
    zh: `该表是为另一个漏洞导出的，并非 ${vulnerabilityId}。本次未作修改。`,
  })
}

function makeHost({ given }: ReadRow): Host {
  return { ...BLANK_HOST, ...given, ...(given.version === UNKNOWN_VERSION && { version: null }) }
}

function withChanges({ row: before, corrected }: Target, returned: ReadRow): Host {
  const { given, key, place, hasVersionColumn } = returned
  const stated = { ...given, ...(given.version === UNKNOWN_VERSION && { version: null }) }
  const names = RETURNED.filter((name) => {
    const digest = digestOf(stated[name])
    return stated[name] != null && digest !== key?.cells[name] && digest !== digestOf(before[name])
  })
  const renamed = (['host', 'ip'] as const).filter(
    (name) => name in corrected && corrected[name] !== before[name],
  )
  if (names.length + renamed.length === 0) return before
  const clashes = (name: Returned): boolean =>
    key !== null && name !== 'date' && digestOf(before[name]) !== key.cells[name]
  const wasRenamed = (name: 'host' | 'ip'): boolean =>
    key?.identity != null && digestIdentity(before)[name] !== key.identity[name]
  if (names.some(clashes) || renamed.some(wasRenamed)) {
    throw badCell('row-changed', place, {
      en: `${before.host} was changed here too, and differently, after the sheet went out. Edit it in the table.`,
      zh: `导出之后，${before.host} 在主机表中也被修改，且内容不同。请在主机表中直接处理。`,
    })
  }
  // An owner who fixed a host and emptied its version says that the one on record no longer runs.
  const isNowFixed = names.includes('status') && stated.status === 'fixed'
  const isEmptied = key !== null && hasVersionColumn && stated.version == null && !clashes('version')
  const after: Host = {
    ...before,
    ...(names.includes('version') && clearanceLapses(before, stated) && { status: 'unknown' }),
    ...(isNowFixed && isEmptied && { version: null }),
    ...Object.fromEntries(names.map((name) => [name, stated[name]])),
    ...(renamed.length > 0 && rename(before, corrected)),
  }
  const isRejustified = after.justification !== before.justification
  return !isRejustified && justificationLapses(before, after) ? { ...after, justification: null } : after
}

/** The former name is kept, since inventories, answers and other copies of the sheet still go by it. */
function rename({ host, ip, formerly = [] }: Host, corrected: Target['corrected']): Partial<Host> {
  const isKnownByAddress = host === ip && corrected.ip
  return {
    ...(isKnownByAddress && { host: isKnownByAddress }),
    ...corrected,
    formerly: [...formerly, { host, ip }],
  }
}

function describeChange(before: Host | undefined, after: Host): RowChange {
  const { host, ip, unit = null } = before ?? after
  const cells = SHOWN.filter((column) => before || (column !== 'host' && column !== 'ip'))
    .map((column) => ({ column, from: before?.[column] ?? null, to: after[column] ?? null }))
    .filter(({ from, to }) => from !== to)
  return { host, ip, unit, added: !before, cells }
}

function twice(place: Phrase, { host }: Host): AppError {
  return badCell('row-repeated', place, {
    en: `${host} was already changed by an earlier row of this file.`,
    zh: `${host} 已被本文件前面的行修改。`,
  })
}
