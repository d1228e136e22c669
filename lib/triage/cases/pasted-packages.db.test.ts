import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { importInventory } from '@/lib/evidence/inventory/inventories'
import { answerThroughLink } from '@/lib/triage/inbox/link-holder'
import { createLink } from '@/lib/triage/inbox/links'
import { withTickedRow } from '@/lib/triage/rules/hosts/host-table'
import { useDatabase } from '@/test/database'
import { publishFlaw } from '@/test/evidence'
import { ANALYST, answerAll, openTriage, questionId } from '@/test/runs'
import { addHosts } from './change-case'
import { readPastedHosts } from './exchange'
import { loadCase } from './load-case'

useDatabase()

/** Each is affected from 2.0.0 to below 2.10.0. */
const [PROGRAM, XZ, REDIS, LOG4J] = ['CVE-2099-0001', 'CVE-2099-0002', 'CVE-2099-0003', 'CVE-2099-0004']

beforeAll(async () => {
  await installBuiltIns()
  await publishFlaw(PROGRAM)
  await publishFlaw(XZ, { product: 'xz' })
  await publishFlaw(REDIS, { product: 'Redis' })
  await publishFlaw(LOG4J, { product: 'Log4j' })
})

async function rowsOf(runId) {
  return (await loadCase(runId)).hosts.map(({ host, product, version, status, check }) =>
    [host, product, version, status, check && `(${check.status})`].filter(Boolean).join(' '),
  )
}

async function paste(id, finding, hosts) {
  const run = await openTriage(id)
  await answerAll(run.id, { ask_asset_check: { finding, hosts } })
  return run.id
}

test.each([
  // The epoch is no major version, and a backport cannot be seen.
  [PROGRAM, 'ii  gatekeeper 3:2.4.1-1 amd64 A gate', 'gatekeeper', '3:2.4.1-1', 'unknown'],
  [PROGRAM, 'gatekeeper-2.4.1-99.ky10.x86_64', 'gatekeeper', '2.4.1-99.ky10', 'unknown'],
  [PROGRAM, 'gatekeeper-2.4.1-150300.3.1.x86_64', 'gatekeeper', '2.4.1-150300.3.1', 'unknown'],
  [PROGRAM, 'ii  gatekeeper 2.10.0~rc1-1 amd64 A gate', 'gatekeeper', '2.10.0~rc1-1', 'unknown'],
  [PROGRAM, 'gatekeeper-2.10.0-0.1.rc1.el9.x86_64', 'gatekeeper', '2.10.0-0.1.rc1.el9', 'unknown'],
  [PROGRAM, 'gatekeeper-2.10.0-0.2.2024git1.noarch', 'gatekeeper', '2.10.0-0.2.2024git1', 'unknown'],
  [XZ, 'ii  liblzma5:amd64 2.11.0+really2.9.0-1 amd64 XZ', 'liblzma5', '2.11.0+really2.9.0-1', 'unknown'],
  [PROGRAM, 'gatekeeper-2.11.0-1.el9.x86_64', 'gatekeeper', '2.11.0-1.el9', 'not_affected'],
  [REDIS, 'redis==5.0.1', 'redis', '5.0.1', 'unknown'],
  [LOG4J, 'lib/log4j-core-2.17.1.jar\nold/log4j-core-2.8.2.jar', 'log4j-core', '2.8.2', 'affected'],
])('%s and %j give the same as a file and pasted', async (id, lines, product, version, status) => {
  const text = `web\nzsh-5.8-9.el9.x86_64\n${lines}`
  const inventory = await importInventory(ANALYST, { fileName: `${version}.txt`, bytes: Buffer.from(text) })
  const matched = await openTriage(id, { inventoryId: inventory.id })
  expect(await rowsOf(matched.id)).toEqual([`web ${product} ${version} ${status}`])
  // Only a person's answer clears the row.
  const kept = status === 'affected' ? 'affected' : 'unknown'
  expect(await rowsOf(await paste(id, 'unknown', text))).toEqual([
    `web ${product} ${version} ${kept} (${status})`,
  ])
  const onTab = await openTriage(id)
  await addHosts(
    ANALYST,
    onTab.id,
    (await readPastedHosts(text)).hosts,
    (await loadCase(onTab.id)).hostsVersion,
  )
  expect(await rowsOf(onTab.id)).toEqual([`web ${product} ${version} ${kept} (${status})`])
})

test('a list without the product clears nobody', async () => {
  expect(await rowsOf(await paste(LOG4J, 'unknown', 'web\nsix==1.16.0'))).toEqual(['web unknown'])
})

test.each([
  ['log4j-core-2.8.2.jar', 'justification-needed'],
  ['log4j-core.jar', 'answer-contradicts-hosts'],
])('“no” is refused over %s', async (jar, code) => {
  await expect(paste(LOG4J, 'no', `web\nguava-31.1.jar\n${jar}`)).rejects.toMatchObject({ code })
})

test('a fix is refused while the old jar is still listed', async () => {
  const runId = await paste(LOG4J, 'yes', 'web\nlog4j-core-2.8.2.jar')
  const fix = (hosts) => answerAll(runId, { ask_remediation: { finding: 'yes', hosts } })
  await expect(fix('web\nlog4j-core-2.17.1.jar\nlog4j-core-2.8.2.jar')).rejects.toMatchObject({
    code: 'fixed-but-vulnerable',
  })
  await fix('web\nlog4j-core-2.17.1.jar')
  expect(await rowsOf(runId)).toEqual(['web log4j-core 2.17.1 fixed (not_affected)'])
})

test('what the page has read can be answered through a link', async () => {
  const { hosts, ignoredLines } = await readPastedHosts(
    '[me@app-01 lib]$ ls\nlog4j-core-2.8.2.jar\nnotes.txt',
  )
  expect(ignoredLines).toEqual([3])
  const run = await openTriage(LOG4J)
  const id = await questionId(run.id, 'ask_asset_check')
  const { url } = await createLink({ ...ANALYST, role: 'admin' }, id, { days: 1 })
  await answerThroughLink(url.split('/').at(-1), {
    questionId: id,
    name: 'Al',
    values: { finding: 'yes', hosts },
  })
  expect(await rowsOf(run.id)).toEqual(['app-01 log4j-core 2.8.2 affected (affected)'])
})

test.each(['sudo-1.9.5-1.el9.x86_64', '[root@localhost ~]# pip freeze\nsix==1.16.0'])(
  '%j needs its host’s name',
  (text) => expect(readPastedHosts(text)).rejects.toMatchObject({ code: 'missing-host' }),
)

test('a list that names no host is the ticked one’s, and takes the place of its tick', async () => {
  const runId = await paste(LOG4J, 'yes', 'web 10.0.0.5\nlog4j-core-2.8.2.jar')
  const { hosts } = await readPastedHosts('guava-31.1.jar\nlog4j-core-2.17.1.jar', 'web')
  const ticked = [{ host: 'web', ip: '10.0.0.5', product: 'log4j-core' }]
  await answerAll(runId, { ask_remediation: { finding: 'yes', hosts: withTickedRow(ticked, hosts) } })
  expect(await rowsOf(runId)).toEqual(['web log4j-core 2.17.1 fixed (not_affected)'])
})

test('a tick neither renames a list’s own host nor names one list among several', async () => {
  expect((await readPastedHosts('db-01\nsix==1.16.0', 'web')).hosts).toMatchObject([{ host: 'db-01' }])
  await expect(readPastedHosts('six==1.15.0\n\ndb-01\nsix==1.16.0', 'web')).rejects.toMatchObject({
    code: 'missing-host',
  })
})
