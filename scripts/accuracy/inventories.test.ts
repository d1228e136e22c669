import { expect, test } from 'vitest'
import { readInventory } from '@/lib/evidence/inventory/read-inventory'
import { countFile } from './count-inventory'
import { scoreFile } from './inventories'

test('what a reader drops counts as lost, unless a warning counts it', async () => {
  const text = JSON.stringify({
    bomFormat: 'CycloneDX',
    components: [
      { name: 'kept', version: '1.0', description: 'Mends CVE-2099-0002' },
      { name: 'for-tests', version: '1.0', scope: 'excluded' },
      { name: 'dropped', version: '2.0', 'bom-ref': 'd' },
    ],
    vulnerabilities: [{ id: 'CVE-2099-0001', affects: [{ ref: 'd' }] }],
  })
  const { listing } = await readInventory({ fileName: 'bom.json', bytes: Buffer.from(text) })
  expect(scoreFile(countFile(text), listing)).toMatchObject({
    components: { kept: 2, said: 1, lost: [] },
    ids: { kept: 1, said: 1, lost: [] },
  })
  listing.components.pop()
  const { components, ids } = scoreFile(countFile(text), listing)
  expect([components.lost, ids.lost.length]).toEqual([['dropped 2.0'], 1])
})
