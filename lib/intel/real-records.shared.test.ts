import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { beforeAll, expect, test } from 'vitest'
import { useDatabase } from '@/test/database'
import { importPaths } from './import'
import { lookUp } from './look-up'
import { SAMPLES } from './samples'
import { rangeText } from './test-records'

useDatabase()

const DATA = fileURLToPath(new URL('../../../shared/data', import.meta.url))
const { cves } = JSON.parse(readFileSync(`${DATA}/expected.json`, 'utf8'))

let result = {}
beforeAll(async () => {
  result = await importPaths([DATA])
})

test('the whole folder imports, with other formats skipped', () => {
  const records = readdirSync(`${DATA}/cve`).length
  expect(result).toMatchObject({ records, kevEntries: 1662, problems: [] })
  expect(Object.keys(cves)).toHaveLength(records)
})

test.each(Object.entries(cves))('%s is read as expected', async (id, expected) => {
  const { record, kev } = await lookUp(id)
  const scores = [expected.bestCvss, ...expected.otherCvss].filter((score) => score && score.source !== 'nvd')
  expect(record).toMatchObject({ origin: 'import', state: expected.state, scores })
  expect(record.notesExploitation).toBe(expected.ssvc?.Exploitation === 'active')
  expect(kev).toBe(expected.inKev)
})

test.each([
  ['CVE-2023-22515', '[8.0.0,8.3.3) [8.4.0,8.4.3) [8.5.0,8.5.2)'],
  ['CVE-2023-2727', '(,v1.24.14] [v1.25.0,v1.25.10] [v1.26.0,v1.26.5] [v1.27.0,v1.27.2]'],
  ['CVE-2022-25929', '[1.31.0,1.36.1)'],
  ['CVE-2024-3094', '5.6.0 5.6.1'],
  ['CVE-2024-4577', '[8.1.0,8.1.29) [8.2.0,8.2.20) [8.3.0,8.3.8)'],
  ['CVE-2024-50379', '[9.0.0.M1,9.0.97] [10.1.0-M1,10.1.33] [11.0.0-M1,11.0.1]'],
  ['CVE-2024-7347', '[1.5.13,1.26.2) ?1.27.x < 1.27.1'],
])('the ranges of %s are %s', async (id, ranges) => {
  expect((await lookUp(id)).record.products[0].ranges.map(rangeText).join(' ')).toBe(ranges)
})

test.each(SAMPLES)(
  'the sample of $id has the facts of the real record',
  async ({ title, description, origin, references, ...facts }) => {
    const { record } = await lookUp(facts.id)
    expect(record).toMatchObject(facts)
    expect(record.references).toEqual(expect.arrayContaining(references))
  },
)
