import { expect, test } from 'vitest'
import { readCveRecord } from './cve/read-record'
import { mergeReadings } from './merge'

const ID = 'CVE-2099-0001'
const read = (cna, adp = []) =>
  readCveRecord(
    {
      cveMetadata: { cveId: ID, state: 'PUBLISHED', datePublished: '2026-04-21T00:00:00Z' },
      containers: { cna: { title: 'A flaw', ...cna }, adp },
    },
    'import',
  )
const daysOf = ({ disclosedAt, exploitedAt }) => [disclosedAt, exploitedAt].map((time) => time?.slice(0, 10))

test('a record gives the disclosure and the exploitation that came before it', () => {
  const kev = { metrics: [{ other: { type: 'kev', content: { dateAdded: '2026-04-10' } } }] }
  expect(daysOf(read({ datePublic: '2026-03-30T00:00:00Z' }, [kev]))).toEqual(['2026-03-30', '2026-04-10'])
  const timeline = [
    { time: '2026-01-05T00:00:00Z', value: 'Vendor notified' },
    { time: '2026-03-02T00:00:00Z', value: 'Exploited in the wild' },
  ]
  expect(daysOf(read({ timeline, datePublic: '1970-01-01T00:00:00Z' }, [kev]))).toEqual([
    undefined,
    '2026-03-02',
  ])
})

test('another source that published first moves the disclosure', () => {
  const advisory = { ...read({}), publishedAt: '2026-04-01T00:00:00.000Z' }
  const readings = [
    { source: 'cve', record: read({}), claims: [] },
    { source: 'osv', record: advisory, claims: [] },
  ]
  expect(daysOf(mergeReadings(ID, ID, readings).record)).toEqual(['2026-04-01', undefined])
})
