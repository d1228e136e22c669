import { beforeAll, beforeEach, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { closeQuestions } from '@/lib/engine/runs/answers'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { db } from '@/lib/platform/db/client'
import { reopenCase, setHosts } from '@/lib/triage/cases/change-case'
import { BLANK_HOST } from '@/lib/triage/rules/hosts/host-table'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, drive, openTriage, startWorkflow } from '@/test/runs'
import { refreshDigests } from './digests'
import { getOverview } from './overview'

useDatabase()
beforeAll(() => installBuiltIns())
beforeEach(() => db().run.deleteMany())

/** A Monday in Shanghai, while it is still Sunday in UTC. */
const NOW = new Date('2026-06-07T17:00:00Z')
const triage = (deadline = null) => openTriage('CVE-2026-40887', { notice: { deadline } })
const fixed = (host, date, rest = {}) => ({ ...BLANK_HOST, host, status: 'fixed', date, ...rest })

it('counts open triages and overdue questions, and leaves out test runs', async () => {
  expect(await getOverview(NOW)).toMatchObject({ open: 0, overdue: { total: 0 }, uncounted: 0 })
  const [late, extended, soon, test] = [
    await triage('2026-06-01'),
    await triage('2026-06-01'),
    await triage('2026-06-10'),
    await triage('2026-06-01'),
  ]
  await db().run.update({ where: { id: test.id }, data: { purpose: 'test' } })
  await db().question.updateMany({ where: { runId: extended.id }, data: { dueAt: new Date('2026-07-01') } })
  await db().question.updateMany({ where: { runId: soon.id }, data: { dueAt: new Date('2026-06-05') } })
  expect(await refreshDigests(1)).toBe(2)
  const { levels, deadlines, overdue } = await getOverview(NOW)
  expect(levels[0]).toEqual({ level: 'high', settled: 0, provisional: 3 })
  expect(deadlines.filter(({ count }) => count)).toEqual([
    { due: 'overdue', count: 2 },
    { due: 'week', count: 1 },
  ])
  expect(overdue).toMatchObject({ total: 2, runs: [{ runId: late.id }, { runId: soon.id }] })
})

it('counts each fixed host once, also when its triage is taken up again', async () => {
  const { id } = await triage()
  await getOverview(NOW)
  const hosts = [
    fixed('web-01', '2026-06-08'),
    fixed('web-02', '2026-06-01', { version: '1' }),
    fixed('web-02', '2026-06-07', { version: '2' }),
    fixed('half', '2026-06-07', { version: '1' }),
    fixed('half', null, { version: '2', status: 'unknown' }),
    fixed('old', '2025-01-01'),
    fixed('undated', null),
    fixed('planned', '2026-06-09'),
  ]
  await setHosts(ANALYST, id, hosts, 0)
  await cancelRun(ANALYST, id)
  await reopenCase((await drive(await startWorkflow({ q: ASK }))).id, id)
  const [{ fixed: figures, open }] = await Promise.all([getOverview(NOW), getOverview(NOW)])
  expect(open).toBe(1)
  expect(figures.weeks.filter(({ count }) => count)).toEqual([
    { monday: '2026-06-01', count: 1 },
    { monday: '2026-06-08', count: 1 },
  ])
  expect(figures.undated).toBe(2)
})

it('does not load a triage that has not changed', async () => {
  const { id } = await triage()
  await getOverview(NOW)
  await db().triage.update({ where: { runId: id }, data: { hostsJson: 'would not parse' } })
  expect(await getOverview(NOW)).toMatchObject({ open: 1, uncounted: 0 })
})

it('counts hosts that are fixed after the run has ended', async () => {
  const { id } = await triage()
  await closeQuestions(ANALYST, id)
  await drive(id)
  expect((await getOverview(NOW)).fixed.undated).toBe(0)
  await setHosts(ANALYST, id, [fixed('web-01', null)], 0, { late: true })
  expect(await getOverview(NOW)).toMatchObject({ open: 0, fixed: { undated: 1 } })
})

it('digests an open triage again when only its run has moved', async () => {
  const { id } = await triage()
  await getOverview(NOW)
  await db().triageDigest.update({ where: { runId: id }, data: { level: 'low' } })
  await db().run.update({ where: { id }, data: { version: { increment: 1 } } })
  expect((await getOverview(NOW)).levels[0]).toEqual({ level: 'high', settled: 0, provisional: 1 })
})

it('digests every triage again under new rules, also the finished ones', async () => {
  const [open, ended] = [await triage(), await triage()]
  await setHosts(ANALYST, ended.id, [fixed('web-01', null)], 0)
  await cancelRun(ANALYST, ended.id)
  const before = await getOverview(NOW)
  await db().triageDigest.update({ where: { runId: open.id }, data: { level: 'none', bestCase: 'none' } })
  await db().fixedHost.deleteMany()
  expect(await getOverview(NOW)).not.toEqual(before)
  await db().setting.update({ where: { key: 'digest-rules' }, data: { valueJson: '"earlier"' } })
  expect(await getOverview(NOW)).toEqual(before)
})
