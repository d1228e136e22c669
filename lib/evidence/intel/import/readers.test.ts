import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cnvdXml, nvdPage } from '@/test/intel-records'
import { readCnvdXml } from '../sources/cnvd'
import { readEpssCsv } from '../sources/epss'
import { splitJson } from './split-json'

const OPTIONS = { seed: 5, numRuns: 100 }
const size = fc.integer({ min: 1, max: 90 })
const chunked = (text, length) => text.match(new RegExp(`[^]{1,${length}}`, 'g')) ?? []

async function all(items) {
  const list = []
  for await (const item of items) list.push(item)
  return list
}
const rowsOf = async (items) => (await all(items)).flatMap(({ row }) => (row ? JSON.parse(row.bodyJson) : []))

test('feeds are cut into their records, however they are indented and chunked', async () => {
  const records = fc.array(fc.record({ cve: fc.jsonValue({ maxDepth: 3 }) }), { maxLength: 4 })
  const property = fc.asyncProperty(records, size, fc.nat(4), async (list, length, indent) => {
    const page = { ...nvdPage(list), after: ['x'] }
    const pieces = await all(splitJson(chunked(JSON.stringify([page, page], null, indent), length)))
    const once = [...list, { ...page, vulnerabilities: [] }]
    expect(JSON.stringify(pieces.map(({ text }) => JSON.parse(text)))).toBe(
      JSON.stringify([...once, ...once]),
    )
  })
  await fc.assert(property, OPTIONS)
})

test('EPSS scores survive any separator, line end, quoting and a bad row', async () => {
  const layout = fc.tuple(
    fc.constantFrom(',', ';', '\t'),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '"'),
  )
  const property = fc.asyncProperty(
    fc.array(fc.nat(1000)),
    layout,
    size,
    fc.stringMatching(/^[a-b",; ]*$/),
    async (scores, [between, end, quote], length, junk) => {
      const rows = [
        ['cve', 'epss'],
        [junk],
        ...scores.map((score, index) => [`CVE-2099-${1000 + index}`, score / 1000]),
      ]
      const text = rows.map((cells) => cells.map((cell) => quote + cell + quote).join(between)).join(end)
      expect(await rowsOf(readEpssCsv(chunked(text, length), 'epss_scores-2024-01-02.csv'))).toEqual(
        scores.map((score) => ({ probability: score / 1000, percentile: null, date: '2024-01-02' })),
      )
    },
  )
  await fc.assert(property, OPTIONS)
})

test('EPSS lines may end in a carriage return alone', async () => {
  const text = '#score_date:2024-01-02\rcve,epss\rCVE-2099-0001,0.5\r'
  expect(await rowsOf(readEpssCsv(chunked(text, 23), 'epss.csv'))).toMatchObject([{ probability: 0.5 }])
})

test('damage to one CNVD record costs no other', async () => {
  const property = fc.asyncProperty(fc.stringMatching(/^[<>&a/"![]*$/), size, async (junk, length) => {
    const text = cnvdXml(['CNVD-2099-00001'], [`x${junk}`], ['CNVD-2099-00003'])
    expect(await rowsOf(readCnvdXml(chunked(text, length), text))).toMatchObject([
      { number: ['CNVD-2099-00001'], product: ['Acme Gate <2.10'] },
      { number: ['CNVD-2099-00003'] },
    ])
  })
  await fc.assert(property, OPTIONS)
})
