// How long an inventory takes to import, and to match against one CVE straight afterwards.
// npx tsx bench/inventory.ts [COMPONENTS] [--tiny]
import assert from 'node:assert/strict'
import { checkInventory } from '@/lib/evidence/inventory/check-inventory'
import { importInventory } from '@/lib/evidence/inventory/inventories'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { withPostgres } from './support/postgres'
import { against, sizeArgument, timed } from './support/script'

const COUNT = sizeArgument(0, 100_000, 500)
/** One of the sample records, about vendure. */
const VULNERABILITY = 'CVE-2026-40887'

// One component in a hundred is the vulnerable product, and no two of the others are alike.
const software = Array.from({ length: COUNT }, (_, at) => ({
  name: at % 100 === 0 ? 'vendure' : `acme-${(at % 20_000).toString(36)}-utils`,
  version: `3.${at % 7}.${at % 101}`,
}))
const rows = software.map(({ name, version }, at) => {
  const host = Math.floor(at / 20)
  return `host-${host},10.${host >> 16}.${(host >> 8) % 256}.${host % 256},${name},${version},no,high,team-${host % 40}`
})
const components = software.map((each) => ({
  type: 'library',
  ...each,
  purl: `pkg:npm/${each.name}@${each.version}`,
}))
const FILES = {
  CSV: ['host,ip,product,version,exposed,criticality,owner', ...rows].join('\n'),
  CycloneDX: JSON.stringify({ bomFormat: 'CycloneDX', specVersion: '1.5', components }),
}

await withPostgres(async () => {
  for (const [fileName, text] of Object.entries(FILES)) {
    const [inventory, importing] = await timed(() =>
      importInventory(COMMAND_LINE, { fileName, bytes: Buffer.from(text) }),
    )
    const [{ matches }, first] = await timed(() => checkInventory(inventory.id, VULNERABILITY))
    const [, again] = await timed(() => checkInventory(inventory.id, VULNERABILITY))
    assert.deepEqual([inventory.components, matches.length], [COUNT, Math.ceil(COUNT / 100)])
    console.log(
      `${fileName}: ${inventory.components} components imported in ${against(importing, 10_000)}; ` +
        `${matches.length} matches in ${against(first, 300)}, and again in ${Math.round(again)} ms`,
    )
  }
})
