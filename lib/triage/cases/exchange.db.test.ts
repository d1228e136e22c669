import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { importInventory } from '@/lib/evidence/inventory/inventories'
import { useDatabase } from '@/test/database'
import { publishFlaw } from '@/test/evidence'
import { ANALYST, openTriage } from '@/test/runs'
import { readSheets, workbook } from '@/test/workbooks'
import { compareInventories } from './compare'
import { exportHostSheet, importHostSheet, previewHostSheet } from './exchange'
import { loadCase } from './load-case'

useDatabase()

const ID = 'CVE-2099-0001'
const csv = (text) => ({ fileName: 'hosts.csv', bytes: Buffer.from(text) })
const ASSETS = csv('host,ip,product,version\na,10.0.0.1,gatekeeper,2.4.0\nb,10.0.0.2,gatekeeper,2.4.0')
let inventoryId: string

beforeAll(async () => {
  await installBuiltIns()
  await publishFlaw(ID)
  inventoryId = (await importInventory(ANALYST, ASSETS)).id
})

it('takes no asset sheet, in a preview or without one', async () => {
  const { id } = await openTriage(ID, { inventoryId })
  for (const take of [previewHostSheet, importHostSheet]) {
    await expect(take(ANALYST, id, ASSETS)).rejects.toMatchObject({ code: 'not-a-host-sheet' })
  }
})

it('writes nothing for a preview, and only what the preview showed on confirmation', async () => {
  const { id } = await openTriage(ID, { inventoryId })
  const before = await loadCase(id)
  const file = csv('host,status,version\na,fixed,2.10.0\nb,fixed,2.9.0')
  const { basis, changes, problems } = await previewHostSheet(ANALYST, id, file)
  expect(changes).toMatchObject([{ host: 'a', unit: null, cells: [{ to: '2.10.0' }, { to: 'fixed' }] }])
  expect(problems).toMatchObject([{ en: expect.stringContaining('b (2.9.0)') }])
  expect(await loadCase(id)).toEqual(before)

  const refused = { code: 'hosts-changed' }
  const other = csv('host,status\nb,mitigated')
  await expect(importHostSheet(ANALYST, id, other, { basis })).rejects.toMatchObject(refused)
  await importHostSheet(ANALYST, id, other)
  await expect(importHostSheet(ANALYST, id, file, { basis })).rejects.toMatchObject(refused)
  expect(await importHostSheet(ANALYST, id, file, await previewHostSheet(ANALYST, id, file))).toMatchObject({
    updated: 1,
  })
  expect((await loadCase(id)).hosts).toMatchObject([{ status: 'fixed' }, { status: 'mitigated' }])
})

it('keeps one row for a host whose address was corrected, also when the inventory is matched again', async () => {
  const { id } = await openTriage(ID, { inventoryId })
  const [{ rows }] = await readSheets((await exportHostSheet(id, 'en')).bytes)
  rows[2][2] = '10.0.9.9'
  await importHostSheet(ANALYST, id, { fileName: 'back.xlsx', bytes: workbook({ Hosts: { rows } }) })
  await compareInventories(ANALYST, id, [inventoryId])
  expect((await loadCase(id)).hosts.map(({ ip }) => ip)).toEqual(['10.0.9.9', '10.0.0.2'])
})
