import { createHash } from 'node:crypto'
import { cleanCell } from '@/lib/base/tables/cells'
import type { Host } from '../case'
import type { UnitName } from '../units'

const FIRST_CELLS = [
  'version',
  'status',
  'exposure',
  'criticality',
  'owner',
  'date',
  'justification',
] as const
/** At the end of a key, since the sheets that are already out lack them. */
const LATER_CELLS = ['system', 'measure', 'retestDate'] as const

/** What an owner may change in the sheet. */
export const RETURNED = [...FIRST_CELLS, ...LATER_CELLS] as const
export type Returned = (typeof RETURNED)[number]

export const KEY_HEADING = { en: 'Row key (do not change)', zh: '行标识（请勿修改）' }
export const UNIT_HEADING = { en: 'Unit', zh: '单位' }

const DIGEST_LENGTH = 8

/** What a row's key says that it belongs to. */
export function scopeOf(vulnerabilityId: string, unit: Pick<UnitName, 'id'> | null): string {
  return unit ? `${vulnerabilityId}/${unit.id}` : vulnerabilityId
}

/** Of a cell as it reads back, so that one which nobody touched does not count as changed. */
export function digestOf(value: string | null | undefined): string {
  return createHash('sha256')
    .update(cleanCell(value ?? ''))
    .digest('hex')
    .slice(0, DIGEST_LENGTH)
}

export interface RowKey {
  vulnerability: string
  cells: Record<Returned, string>
  /** Of the host's name and address. The keys that release 0.1.0 wrote have none. */
  identity: Identity | null
}

export type Identity = Record<'host' | 'ip', string>

export function digestIdentity({ host, ip }: Partial<Pick<Host, 'host' | 'ip'>>): Identity {
  return { host: digestOf(host?.toLowerCase()), ip: digestOf(ip) }
}

/**
 * Records which row this is and what it said when it went out. Several owners return copies of one sheet,
 * and only what each of them changed may be taken, or one would undo another.
 */
export function writeRowKey(vulnerabilityId: string, host: Host): string {
  const cells = [vulnerabilityId, ...FIRST_CELLS.map((name) => host[name])].map(digestOf)
  const identity = digestIdentity(host)
  return `k${cells.join('')}${identity.host}${identity.ip}${LATER_CELLS.map((name) => digestOf(host[name])).join('')}`
}

export function readRowKey(cell: string): RowKey | null {
  const [vulnerability, ...digests] = /^k[\da-f]+$/.test(cell) ? (cell.slice(1).match(/.{1,8}/g) ?? []) : []
  if (!vulnerability || ![0, 2, 2 + LATER_CELLS.length].includes(digests.length - FIRST_CELLS.length))
    return null
  const [host, ip] = digests.splice(FIRST_CELLS.length, 2)
  return {
    vulnerability,
    cells: Object.fromEntries(
      RETURNED.map((name, at) => [name, digests[at] ?? digestOf(null)]),
    ) as RowKey['cells'],
    identity: host && ip ? { host, ip } : null,
  }
}
