import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { beforeAll, expect, test } from 'vitest'
import { useDatabase } from '@/test/database'
import { rangeText } from '@/test/intel-records'
import { foundAnything, importPaths } from './import'
import { lookUp } from './look-up'
import { SAMPLES } from './samples'

useDatabase()

const DATA = fileURLToPath(new URL('../../../../shared/data', import.meta.url))
const { cves } = JSON.parse(readFileSync(`${DATA}/expected.json`, 'utf8'))

let result = {}
beforeAll(async () => {
  result = await importPaths([DATA])
})

const outcomeOf = async (file) => {
  const { records, unchanged, kevEntries, problems, ...rest } = await importPaths([`${DATA}/${file}`])
  return (
    problems[0]?.message.en ??
    (foundAnything({ records, unchanged, kevEntries, problems, ...rest }) && records + unchanged + kevEntries)
  )
}
const HOLDS = {
  'kev/known_exploited_vulnerabilities.json': 1662,
  'nvd/empty.json': 0,
  'nvd/page-38-items.json': 38,
  'cnvd/2015-02-16_2015-02-22.xml': 0,
  'cnvd/2017-03-06_2017-03-12.xml': 172,
  'epss/epss_scores-2021-04-14.csv.gz': 2,
  'epss/epss_scores-2023-03-07.csv.gz': 2,
  'epss/epss_scores-2025-12-26.head.csv': readFileSync(
    `${DATA}/epss/epss_scores-2025-12-26.head.csv`,
    'utf8',
  ).match(/^CVE-/gm).length,
  'osv/querybatch-recording.yaml': expect.stringContaining('another kind of file'),
}

test.each(
  ['cve', 'nvd', 'osv', 'kev', 'epss', 'cnvd'].flatMap((folder) =>
    readdirSync(`${DATA}/${folder}`).map((name) => `${folder}/${name}`),
  ),
)('%s imports by itself', async (file) => expect(await outcomeOf(file)).toEqual(HOLDS[file] ?? 1))

test.each([
  ['GHSA-jfh8-c2jp-5v3q', { kev: true, record: { cites: { record: { id: 'CVE-2021-44228' } } } }],
  ['GO-2023-1891', { kev: false, aliases: ['CVE-2023-2727', 'GHSA-qc2g-gmh6-95p4'] }],
  [
    'GHSA-57m8-f3v5-hm5m',
    { claims: [], record: { state: 'REJECTED', rejectedReason: expect.stringContaining('Hot Rod') } },
  ],
  ['CVE-2022-0094', { record: { state: 'REJECTED', rejectedReason: expect.stringContaining('unused') } }],
  ['CVE-2017-5638', { kev: true, listings: [{ source: 'cnvd', rating: 'high' }] }],
  ['CNVD-2017-00694', { kev: null, epss: null, listings: [{ rating: 'medium' }] }],
  ['CVE-2020-5902', { record: null, epss: { probability: 0.97567, date: '2023-03-07' } }],
  [
    'CVE-2024-23113',
    { disagreements: expect.arrayContaining([expect.objectContaining({ about: 'range' })]) },
  ],
])('%s is found across the sources', async (id, expected) => {
  expect(await lookUp(id)).toMatchObject(expected)
})

test('the whole folder imports, with other formats skipped', () => {
  const records = readdirSync(`${DATA}/cve`).length
  expect(result).toMatchObject({
    bySource: { cve: records, osv: 6, cnvd: 172 },
    kevEntries: 1662,
    problems: [],
  })
  expect(Object.keys(cves)).toHaveLength(records)
})

test.each(Object.entries(cves))('%s is read as expected', async (id, expected) => {
  const { record, kev } = await lookUp(id)
  const scores = [expected.bestCvss, ...expected.otherCvss].filter(Boolean)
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
  async ({ title, description, origin, references, aliases, ...facts }) => {
    const { record } = await lookUp(facts.id)
    expect({ ...record, scores: record.scores.filter(({ source }) => source !== 'nvd') }).toMatchObject(facts)
    expect(record.aliases).toEqual(expect.arrayContaining(aliases))
    expect(record.references).toEqual(expect.arrayContaining(references))
  },
)
