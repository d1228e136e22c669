import { cveRowOf } from '@/lib/evidence/intel/sources/cve'
import { type Row, saveRows } from '@/lib/evidence/intel/store'
import { importInventory } from '@/lib/evidence/inventory/inventories'
import { cveJson } from '@/test/intel-records'
import { ANALYST } from './runs'

let revision = 0

/** Stores a record of an invented product that is affected from 2.0.0 to below `fixedIn`. Each is newer than the last. */
export function publishFlaw(
  id,
  { product = 'gatekeeper', fixedIn = '2.10.0', score = 9.1, state = 'PUBLISHED' } = {},
) {
  const versions = [{ version: '2.0.0', lessThan: fixedIn, status: 'affected', versionType: 'semver' }]
  const cna = {
    metrics: [{ cvssV3_1: { baseScore: score } }],
    affected: [{ vendor: 'Acme', product, defaultStatus: 'unaffected', versions }],
  }
  const dateUpdated = new Date(Date.UTC(2024, 2, 1, 0, revision++)).toISOString()
  return saveCves([cveRowOf(cveJson(id, cna, { dateUpdated, state }))], 'import')
}

/** Rows are `host,product,version,exposed,criticality`. Returns the inventory's id. */
export async function uploadAssets(rows, options = {}) {
  const bytes = Buffer.from(['host,product,version,internet_facing,criticality', ...rows].join('\n'))
  return (await importInventory(ANALYST, { fileName: 'assets.csv', bytes, ...options })).id
}

/** Counts those that were written. */
export async function saveCves(rows: Row[], origin: 'live' | 'import'): Promise<number> {
  return (await saveRows(rows, origin)).get('cve') ?? 0
}
