import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { createMatcher } from '@/lib/evidence/matching/matcher'
import { db } from '@/lib/platform/db/client'
import { setFacts } from '@/lib/triage/cases/change-case'
import { loadCase } from '@/lib/triage/cases/load-case'
import { sweep } from '@/lib/triage/watch/sweep'
import { useDatabase } from '@/test/database'
import { component } from '@/test/matching'
import { HALF_READ } from '@/test/notices'
import { ANALYST, drive } from '@/test/runs'
import { scanOf } from '@/test/scans'
import { addNotice } from './notices'
import { startNotice } from './start-notice'

useDatabase()
beforeAll(() => installBuiltIns())

const PASSAGE = '我中心在4.0.3上复现成功，请各单位尽快排查。'
const add = () => addNotice(ANALYST, { fileName: null, bytes: Buffer.from(HALF_READ) })

async function start(id, flaw) {
  const { runIds } = await startNotice(ANALYST, id, { flaws: [flaw] })
  await drive(runIds[0])
  return runIds[0]
}

async function matchFixed(runId) {
  const { id, intelligence, facts } = await loadCase(runId)
  return createMatcher({ ids: [id], intelligence, facts }).match(component('星桥网关', '3.2.5'))
}

/** Only the members that release 0.1.0 had. */
function released({ unaffected: _, unread: __, ...flaw }) {
  return flaw
}

async function storeAsReleased({ id, format, text, reading: { passages: _, ...reading } }) {
  await db().notice.update({
    where: { id },
    data: { readingJson: JSON.stringify({ format, text, reading }) },
  })
}

test.each([
  ['as proposed', (flaw) => flaw],
  ['with the released members', released],
  ['with its passages struck out', (flaw) => ({ ...flaw, unread: [] })],
])('confirming a flaw %s settles nothing', async (_, send) => {
  const { id, proposal } = await add()
  const match = await matchFixed(await start(id, send(proposal.flaws[0])))
  expect(match).toMatchObject({ status: 'unknown', reason: { zh: expect.stringContaining(PASSAGE) } })
})

test('a passage is settled on confirmation', async () => {
  const { id, proposal } = await add()
  const runId = await start(id, { ...proposal.flaws[0], settled: [PASSAGE] })
  expect((await matchFixed(runId)).status).toBe('not_affected')
})

test('a scan clears nobody until its versions have been compared', { timeout: 120_000 }, async () => {
  const { id, proposal } = await addNotice(ANALYST, { fileName: 'scan.jpg', bytes: await scanOf() })
  const [{ unread, ...flaw }] = proposal.flaws
  const runId = await start(id, { ...flaw, versions: 'Acme Gate < 1.5', unread: [] })
  const statusOf = async (version) => {
    const { id, intelligence, facts } = await loadCase(runId)
    return createMatcher({ ids: [id], intelligence, facts }).match(component('Acme Gate', version)).status
  }
  expect([await statusOf('1.2.0'), await statusOf('3.0.0')]).toEqual(['affected', 'unknown'])
  await setFacts(ANALYST, runId, { ...(await loadCase(runId)).facts, settled: [unread[0].text] })
  expect(await statusOf('3.0.0')).toBe('not_affected')
})

test('on the triage, only a range that covers the passage or a word about it settles it', async () => {
  const { id, proposal } = await add()
  const runId = await start(id, proposal.flaws[0])
  const { product, versions } = proposal.flaws[0]
  const statuses = []
  for (const change of [
    { score: 9 },
    { unread: [] },
    { versions: `${versions}\n4.0.x` },
    {},
    { settled: [PASSAGE] },
    {},
  ]) {
    await setFacts(ANALYST, runId, { product, versions, ...change })
    statuses.push((await matchFixed(runId)).status)
  }
  expect(statuses).toEqual(['unknown', 'unknown', 'not_affected', 'unknown', 'not_affected', 'not_affected'])
})

test('a notice that release 0.1.0 stored is accounted for when it is confirmed', async () => {
  const notice = await add()
  await storeAsReleased(notice)
  expect((await matchFixed(await start(notice.id, released(notice.proposal.flaws[0])))).status).toBe(
    'unknown',
  )
})

test('a triage that release 0.1.0 started from a notice is given its passages', async () => {
  const notice = await add()
  const runId = await start(notice.id, notice.proposal.flaws[0])
  await storeAsReleased(notice)
  const factsJson = JSON.stringify(released((await loadCase(runId)).facts))
  await db().triage.update({ where: { runId }, data: { factsJson } })
  expect((await matchFixed(runId)).status).toBe('not_affected')
  await sweep()
  expect((await matchFixed(runId)).status).toBe('unknown')
})
