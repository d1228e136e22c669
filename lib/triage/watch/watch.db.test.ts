import { beforeAll, expect, it, vi } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { closeQuestions } from '@/lib/engine/runs/answers'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { readKevCatalog, saveKev } from '@/lib/evidence/intel/sources/kev-catalog'
import { db } from '@/lib/platform/db/client'
import { setHosts } from '@/lib/triage/cases/change-case'
import { loadCase } from '@/lib/triage/cases/load-case'
import { BLANK_HOST } from '@/lib/triage/rules/hosts/host-table'
import { useDatabase } from '@/test/database'
import { publishFlaw, uploadAssets } from '@/test/evidence'
import { kevJson } from '@/test/intel-records'
import { ANALYST, answerAll, drive, openQuestions, openTriage } from '@/test/runs'
import { dismissFlag, listFlags, pageOfFlags, startFromFlag } from './flags'
import { currentStamp, sameStamp } from './stamp'
import * as storedTriages from './stored-triages'
import { sweep } from './sweep'

useDatabase()

const listed = []
function listInKev(id) {
  listed.push(id)
  return saveKev(readKevCatalog(kevJson(listed, `2024-06-${10 + listed.length}T00:00:00.000Z`)), 'import')
}

beforeAll(async () => {
  await installBuiltIns()
  await listInKev('CVE-2099-9999')
})

async function finish(id, input, answers = {}) {
  const run = await openTriage(id, input)
  await answerAll(run.id, answers)
  await closeQuestions(ANALYST, run.id)
  expect((await drive(run.id)).status).toBe('succeeded')
  return run.id
}

async function flagOn(id) {
  await sweep()
  const [flag, another] = [...(await listFlags()), ...(await pageOfFlags('offers', 1)).flags].filter(
    ({ vulnerabilityId }) => vulnerabilityId === id,
  )
  expect(another).toBeUndefined()
  return flag && { ...flag, text: flag.lines.map(({ en }) => en).join(' ') }
}

it('flags an all-clear that wider ranges would undo, and reopens it once', async () => {
  const id = 'CVE-2099-0001'
  await publishFlaw(id, { product: 'alphagate' })
  const inventoryId = await uploadAssets(['web,alphagate,2.10.0,,'])
  const notice = { issuer: '示例市网信办', deadline: '2026-04-24' }
  const runId = await finish(id, { inventoryId, notice }, { ask_asset_check: { finding: 'no' } })
  expect(await flagOn(id)).toBeUndefined()

  await publishFlaw(id, { product: 'alphagate', fixedIn: '2.11.0' })
  const flag = await flagOn(id)
  expect(flag).toMatchObject({ runId, text: 'Newly found affected: 1 host.' })
  const [first, second] = await Promise.all([
    startFromFlag(ANALYST, flag.id),
    startFromFlag(ANALYST, flag.id),
  ])
  expect(second).toBe(first)
  const reopened = await drive(first)
  expect([reopened.verdict.status, openQuestions(reopened)]).toEqual(['affected', ['ask_asset_check']])
  expect(await loadCase(first)).toMatchObject({
    earlierRunId: runId,
    notice: { issuer: notice.issuer, deadline: null },
  })
  expect((await loadCase(runId)).hosts).toMatchObject([{ status: 'not_affected' }])
  expect(await flagOn(id)).toBeUndefined()
})

it('flags a new inventory, stays dismissed until the news changes, and carries the hosts over', async () => {
  const id = 'CVE-2099-0002'
  await publishFlaw(id, { product: 'betagate' })
  const replaces = await uploadAssets(['a,betagate,2.1.0,,', 'b,betagate,2.1.0,,'])
  await finish(id, { inventoryId: replaces })
  await uploadAssets(['a,betagate,2.10.0,,', 'b,betagate,2.1.0,,'], { replaces })
  const flag = await flagOn(id)
  expect(flag.text).toBe('Now fixed: 1 host.')
  await dismissFlag(ANALYST, flag.id)
  expect(await flagOn(id)).toBeUndefined()

  await uploadAssets(['a,betagate,2.10.0,,', 'b,betagate,2.10.0,,'], { replaces })
  const { id: runId } = await drive(await startFromFlag(ANALYST, (await flagOn(id)).id))
  expect(await loadCase(runId)).toMatchObject({
    hosts: [{ status: 'affected' }, { status: 'affected' }],
    comparison: { proposals: [{ kind: 'fixed' }, { kind: 'fixed' }] },
  })
})

it('flags a listing in KEV that raises the level, and a rejection', async () => {
  const id = 'CVE-2099-0003'
  await publishFlaw(id, { product: 'gammagate', score: 5 })
  const no = { finding: 'no', checked: 'All logs of March' }
  await finish(
    id,
    {},
    {
      ask_asset_check: { finding: 'yes' },
      ask_exposure: no,
      ask_attack_traces: no,
      ask_compromise: no,
      ask_remediation: no,
    },
  )
  await listInKev(id)
  expect((await flagOn(id)).text).toBe(
    'It is now known to be exploited. The risk level would go from low to high.',
  )
  await publishFlaw(id, { state: 'REJECTED' })
  expect((await flagOn(id)).text).toContain('Its record has been rejected.')
})

it('flags a new KEV entry that matches an asset, with or without its record', async () => {
  const [known, unrelated, bare] = ['CVE-2099-0004', 'CVE-2099-0005', 'CVE-2099-0006']
  await publishFlaw(known, { product: 'deltagate' })
  await publishFlaw(unrelated, { product: 'epsilongate' })
  await uploadAssets(['d,deltagate,2.1.0,,', 'g,Acme Gate,1.0,,'])
  for (const id of [known, unrelated, bare]) await listInKev(id)
  expect(await flagOn(unrelated)).toBeUndefined()
  for (const [id, text, status] of [
    [known, /Affected: 1 host/, 'affected'],
    [bare, /Possibly affected/, 'unknown'],
  ]) {
    const flag = await flagOn(id)
    expect(flag).toMatchObject({ runId: null, text: expect.stringMatching(text) })
    const run = await drive(await startFromFlag(ANALYST, flag.id))
    expect((await loadCase(run.id)).hosts).toContainEqual(expect.objectContaining({ status }))
  }
})

it('leaves old triages and their flags alone until the evidence or their vulnerability moves', async () => {
  const id = 'CVE-2099-0007'
  await publishFlaw(id, { product: 'zetagate' })
  const runId = await finish(id, {})
  const long = new Date('2026-01-01')
  await db().run.update({ where: { id: runId }, data: { finishedAt: long } })
  await db().triage.update({ where: { runId }, data: { changedAt: long } })
  await publishFlaw(id, { state: 'REJECTED' })
  const flag = await flagOn(id)
  expect(flag.runId).toBe(runId)

  await db().triage.update({ where: { runId }, data: { hostsJson: 'would not parse' } })
  expect(await flagOn(id)).toEqual(flag)
  await db().triage.update({ where: { runId }, data: { hostsJson: '[]' } })

  const newer = await openTriage(id)
  expect(await flagOn(id)).toBeUndefined()
  await cancelRun(ANALYST, newer.id)
  expect((await flagOn(id)).text).toBe(flag.text)
})

it('goes on past a triage whose check fails in an unforeseen way', async () => {
  const [sound, failing] = ['CVE-2099-0010', 'CVE-2099-0011']
  for (const id of [sound, failing]) {
    await publishFlaw(id, { product: 'etagate' })
    await finish(id, {})
    await publishFlaw(id, { state: 'REJECTED' })
  }
  const { runId } = await db().triage.findFirstOrThrow({ where: { vulnerabilityId: failing } })
  const { checkTriage } = storedTriages
  const check = vi
    .spyOn(storedTriages, 'checkTriage')
    .mockImplementation((id, ...rest) =>
      id === runId ? Promise.reject(new TypeError('Unforeseen')) : checkTriage(id, ...rest),
    )
  expect((await flagOn(failing)).text).toBe('It could not be checked for news. Unforeseen')
  expect((await flagOn(sound)).text).toContain('Its record has been rejected.')
  check.mockRestore()
})

it('is woken by a change to a finished triage, but not to an open one', async () => {
  const [finished, open] = [await finish('CVE-2099-0008', {}), (await openTriage('CVE-2099-0009')).id]
  const hosts = [{ ...BLANK_HOST, host: 'web', status: 'affected' }]
  const before = await currentStamp()
  await setHosts(ANALYST, open, hosts, 0)
  expect(sameStamp(await currentStamp(), before)).toBe(true)
  await setHosts(ANALYST, finished, hosts, 0, { late: true })
  expect(sameStamp(await currentStamp(), before)).toBe(false)
})
