import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { checkInventory } from './check-inventory'
import { componentsOf } from './component-rows'
import { importInventory } from './inventories'

useDatabase()

const SHARED = path.join(import.meta.dirname, '../../../../shared')
const FILES = ['data/inventory', 'cases/assets'].flatMap((folder) =>
  readdirSync(path.join(SHARED, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.includes('.'))
    .map((file) => path.join(folder, file)),
)

const LOG4J = {
  product: 'log4j-core',
  version: '2.13.2',
  findings: expect.arrayContaining(['CVE-2021-44228']),
}
const JENKINS = {
  host: 'ci-01',
  ip: '192.0.2.31',
  product: 'Jenkins',
  version: '2.440',
  exposure: 'no',
  criticality: 'high',
  owner: '研发组',
}

/** The format, the numbers of components and hosts, and one of the components. */
const EXPECTED = {
  'dropwizard-1.3.15.json': ['cyclonedx', 168, 1, { product: 'guava', version: '24.1.1-jre' }],
  'laravel-7.12.0.xml': ['cyclonedx', 63, 1, { vendor: 'laravel', product: 'framework', version: 'v7.30.6' }],
  'log4j.json': ['cyclonedx', 1, 1, LOG4J],
  'log4j.xml': ['cyclonedx', 1, 1, LOG4J],
  'nested-component-log4j.json': ['cyclonedx', 2, 1, LOG4J],
  'many_vulns_with_epss_values.json': [
    'grype',
    1,
    1,
    { product: 'busybox', version: '1.32.1', findings: expect.arrayContaining(['CVE-2022-28391']) },
  ],
  'no_vuln.json': ['grype', 0, 0],
  'issue_9612.csv': ['nessus', 2, 2, { host: '2.3.4.5', product: 'sql_server', version: '10.50.6560.0' }],
  'nessus_many_vuln.csv': [
    'nessus',
    2,
    2,
    { host: '10.2.1.1', findings: ['CVE-2013-2566', 'CVE-2015-2808'] },
  ],
  'nessus_many_vuln2-default.csv': ['nessus', 2, 1, { host: '52.208.101.182', findings: ['CVE-2004-2761'] }],
  'nessus_v_unknown.nessus': [
    'nessus',
    21,
    7,
    { host: 'qa3app09', ip: '10.31.112.29', product: 'iis', version: '7.5' },
  ],
  'issue4406.xml': ['nmap', 3, 1, { ip: '10.250.195.71', product: 'OpenSSH', version: '7.4', banner: true }],
  'nmap_0port.xml': ['nmap', 1, 1, { ip: '127.0.0.1', product: null }],
  'nmap_1port.xml': ['nmap', 1, 1, { ip: '127.0.0.1', product: null }],
  'examplemaven-0.0.1.spdx.json': ['spdx', 6, 1, { product: 'Apache Log4j Core', version: null }],
  'openssl-3.0.7-18.el9_2.spdx.json': [
    'spdx',
    38,
    1,
    { purl: 'pkg:rpm/redhat/openssl@3.0.7-18.el9_2?arch=src' },
  ],
  'all_statuses.json': ['trivy', 3, 1, { product: 'bash', findings: ['TEMP-0841856-B18BAF'] }],
  'legacy_trivy_mix.json': ['trivy', 4, 1, { purl: 'pkg:npm/lodash@4.17.4', findings: ['CVE-2018-16487'] }],
  'scheme_2_many_vulns.json': [
    'trivy',
    4,
    1,
    { host: 'teamdojo:latest', product: 'freetype', version: '2.9.1-r2' },
  ],
  'scheme_2_no_vuln.json': ['trivy', 0, 0],
  'risk-asset-import-template.xlsx': ['xlsx', 1, 1, { host: '示例资产', product: null, criticality: 'high' }],
  'clean.csv': ['csv', 6, 6, JENKINS],
  'ledger-gbk.csv': ['csv', 6, 6, JENKINS],
  'typed-by-hand.csv': [
    'csv',
    6,
    6,
    { host: 'shop-admin', ip: '192.0.2.13', product: 'VENDURE', version: null },
  ],
}

const importShared = (file) =>
  importInventory(COMMAND_LINE, { fileName: 'upload', bytes: readFileSync(path.join(SHARED, file)) })

test('every expected file is there', () => {
  expect(FILES.map((file) => path.basename(file))).toEqual(expect.arrayContaining(Object.keys(EXPECTED)))
})

test.each(FILES)('%s', async (file) => {
  const [format, components, hosts, example] = EXPECTED[path.basename(file)]
  const inventory = await importShared(file)
  expect(inventory).toMatchObject({ format, components, hosts, unread: 0 })
  const stored = componentsOf(
    await db().inventoryComponent.findMany({ where: { inventoryId: inventory.id } }),
  )
  expect(stored).toHaveLength(components)
  if (example) expect(stored).toContainEqual(expect.objectContaining(example))
  expect(JSON.stringify([inventory, stored])).not.toContain('not-to-be-stored')
})

test.each(FILES.filter((file) => file.startsWith('cases')))('%s gives the same matches', async (file) => {
  const { matches } = await checkInventory((await importShared(file)).id, 'CVE-2026-40887')
  expect(matches.map(({ host, status }) => `${host} ${status}`)).toEqual([
    'shop-web-01 affected',
    'shop-web-02 not_affected',
    'shop-admin unknown',
  ])
})
