import { objectOf } from '@/lib/base/loose-json'
import { claimsOfCve } from '@/lib/evidence/intel/claims/cve'
import { readCveRecord } from '@/lib/evidence/intel/cve/read-record'
import { mergeReadings } from '@/lib/evidence/intel/merge'
import { readOsv } from '@/lib/evidence/intel/sources/osv'
import type { Reading } from '@/lib/evidence/intel/sources/source'
import { readInventory } from '@/lib/evidence/inventory/read-inventory'
import { keysOf } from '@/lib/evidence/matching/keys'
import { createMatcher } from '@/lib/evidence/matching/matcher'
import type { Match } from '@/lib/evidence/model/component'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import type { Case } from './cases'

/** What the product says of each case, in order. `null` is a host that it leaves out. */
export type JudgeHosts = (id: string, json: object, cases: Case[]) => Promise<(Match | null)[]>

const WORST_FIRST = ['affected', 'unknown', 'not_affected']

/** The path of a triage without its database: read the record, read a CSV ledger, narrow by keys, match. */
export const judgeHosts: JudgeHosts = async (id, json, cases) => {
  const reading: Reading =
    'cveMetadata' in json
      ? { source: 'cve', record: readCveRecord(json, 'import'), claims: claimsOfCve(json) }
      : await readOsv(id, objectOf(json), 'import')
  const { record, standing } = mergeReadings(id, null, [reading])
  const claims = standing.flatMap((each) => each.claims)
  const intelligence = { id, lookedUpAt: '', record, claims, kev: null, kevEntry: null, sources: [] }
  const matcher = createMatcher({ ids: [id], intelligence, facts: NO_FACTS })
  const wanted = new Set(matcher.keys)

  const { listing } = await readInventory({ fileName: 'ledger.csv', bytes: writeLedger(cases) })
  const matches: (Match | null)[] = cases.map(() => null)
  for (const component of listing.components) {
    const match = keysOf(component).some((key) => wanted.has(key)) ? matcher.match(component) : null
    const index = Number(component.host.slice('host-'.length))
    const known = matches[index]
    if (match && (!known || WORST_FIRST.indexOf(match.status) < WORST_FIRST.indexOf(known.status)))
      matches[index] = match
  }
  return matches
}

function writeLedger(cases: Case[]): Uint8Array {
  const rows = cases.map(({ vendor, product, version, purl }, index) =>
    [`host-${index}`, vendor, product, version, purl].map((cell) => `"${cell.replaceAll('"', '""')}"`).join(),
  )
  return Buffer.from(['host,vendor,product,version,purl', ...rows].join('\n'))
}
