import { expect, test } from 'vitest'
import { AS_OF, host, LETTERHEAD, triageCase } from '@/test/triage-cases'
import { composeReport } from './report'
import { snapshotTriage } from './snapshot'

const match = { status: 'unknown', reason: { en: '', zh: '' }, holds: { en: 'Log4j', zh: 'Log4j' } }
const holders = (count: number, product: string) =>
  Array.from({ length: count }, (_, at) =>
    host('unknown', { host: `${product}-${at}`, ip: null, product, version: '7.1', exposure: 'no', match }),
  )
const productCells = (hosts) =>
  composeReport({
    ...snapshotTriage(triageCase({}, { hosts })),
    letterhead: LETTERHEAD,
    language: 'en',
    asOf: AS_OF,
  }).model.attachments[0].rows.map((row) => row[3])

test('a group’s products stand one to a line, with a version only beside a single product', () => {
  expect(productCells([...holders(11, 'Elasticsearch, Logstash'), ...holders(11, 'Solr')])).toEqual([
    'Elasticsearch\nLogstash',
    'Solr\n7.1',
  ])
})

test('many small groups share one row, the commonest product first', () => {
  const hosts = ['Hive', 'Kafka', 'Kafka, Flink'].flatMap((product) => holders(10, product))
  expect(productCells(hosts)).toHaveLength(30)
  expect(productCells([...hosts, ...holders(1, 'Solr')])).toEqual(['Kafka\nHive\nFlink\nSolr'])
})
