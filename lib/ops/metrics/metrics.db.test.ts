import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import { closeDb, db } from '@/lib/platform/db/client'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { captureLog } from '@/test/captured-log'
import { useDatabase } from '@/test/database'
import { freePort } from '@/test/free-port'
import { healthReply, metricsReply } from './probes'
import { countRequest } from './requests'

useDatabase()
let bearer: string
beforeAll(async () => {
  await installBuiltIns()
  const { token } = await createTokenFor(COMMAND_LINE, { email: 'scraper@example.com', role: 'viewer' })
  bearer = `Bearer ${token}`
  const record = { source: 'cve', id: 'CVE-2099-0001', bodyJson: '{}', origin: 'import' }
  await db().intelRecord.create({ data: { ...record, fetchedAt: hoursAgo(2), updatedAt: hoursAgo(48) } })
})

const hoursAgo = (hours: number): Date => new Date(Date.now() - hours * 3600_000)
const hoursOf = (seconds: number): number => Math.round(seconds / 3600)

async function scrape(role: 'web' | 'worker' = 'web'): Promise<Record<string, number>> {
  const reply = await metricsReply(bearer, role)
  expect(reply.status).toBe(200)
  const samples = [...(await reply.text()).matchAll(/^([^#\n].*) (\S+)$/gm)]
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]))
}

function addRun(data: object) {
  const blank = { workflowId: VULN_TRIAGE, revision: 1, inputJson: '{}', startedByName: 'Li' }
  return db().run.create({ data: { ...blank, ...data } })
}

test('the figures are those of the database', async () => {
  const { id: runId } = await addRun({ status: 'waiting' })
  const test = await addRun({ status: 'waiting', purpose: 'test' })
  await addRun({ status: 'waiting', purpose: 'trial' })
  const question = { runId, pass: 1, formJson: '{}' }
  await db().question.createMany({
    data: [
      { ...question, nodeId: 'late', dueAt: hoursAgo(1) },
      { ...question, nodeId: 'early', dueAt: hoursAgo(-1) },
      { ...question, nodeId: 'done', dueAt: hoursAgo(1), state: 'answered' },
      { ...question, nodeId: 'tried', runId: test.id },
    ],
  })
  await db().workerBeat.createMany({
    data: [
      { id: 'alive', seenAt: hoursAgo(-1) },
      { id: 'gone', seenAt: hoursAgo(1) },
    ],
  })
  const channel = await db().channel.create({ data: { kind: 'webhook', settingsJson: '{}', sealed: '' } })
  await db().delivery.createMany({
    data: ['failed', 'delivered'].map((state) => ({ channelId: channel.id, runId, event: 'asked', state })),
  })
  await db().modelCall.createMany({
    data: [
      { purpose: 'a', outcome: 'ok', inputTokens: 100, outputTokens: 7 },
      { purpose: 'a', outcome: 'cut-off', inputTokens: 20, outputTokens: 1 },
      { purpose: 'a', outcome: 'unfinished' },
    ],
  })
  const metrics = await scrape()
  expect(metrics).toMatchObject({
    'paicha_runs{status="waiting"}': 2,
    'paicha_runs{status="failed"}': 0,
    paicha_oldest_queued_run_age_seconds: 0,
    paicha_workers: 1,
    paicha_open_questions: 2,
    paicha_overdue_questions: 1,
    paicha_failed_deliveries: 1,
    'paicha_model_calls_total{outcome="ok"}': 1,
    'paicha_model_calls_total{outcome="failed"}': 1,
    'paicha_model_tokens_total{kind="input"}': 120,
    'paicha_model_tokens_total{kind="output"}': 8,
  })
  expect(hoursOf(metrics['paicha_intel_fetch_age_seconds{source="cve"}'])).toBe(2)
  expect(hoursOf(metrics['paicha_intel_data_age_seconds{source="cve"}'])).toBe(48)
  expect(Object.keys(metrics).filter((name) => name.includes('"nvd"'))).toEqual([])
  expect(metrics.process_resident_memory_bytes).toBeGreaterThan(1e7)
  expect(Object.values(metrics)).not.toContain(Number.NaN)
})

test('an old run that is queued again has waited only since it, or a child, was answered', async () => {
  const age = async () => hoursOf((await scrape()).paicha_oldest_queued_run_age_seconds)
  const answer = (subjectId: string, at: Date) =>
    db().auditEvent.create({ data: { subjectId, at, actorName: 'Li', action: 'question.answered' } })
  const { id } = await addRun({ createdAt: hoursAgo(72) })
  const child = await addRun({ createdAt: hoursAgo(71), parentId: id, rootId: id })
  expect(await age()).toBe(72)
  await answer(id, hoursAgo(5))
  expect(await age()).toBe(5)
  await answer(child.id, hoursAgo(1))
  expect(await age()).toBe(1)
})

test('a figure that cannot be read is absent and flagged, and the others stay', async () => {
  const entries = captureLog()
  await db().$executeRaw`ALTER TABLE "WorkerBeat" RENAME TO "Away"`
  const metrics = await scrape().finally(() => db().$executeRaw`ALTER TABLE "Away" RENAME TO "WorkerBeat"`)
  expect(metrics).not.toHaveProperty('paicha_workers')
  expect(metrics).toMatchObject({
    'paicha_figure_readable{figure="workers"}': 0,
    'paicha_figure_readable{figure="runs"}': 1,
  })
  expect(entries.join()).toContain('WorkerBeat')
  expect(await scrape()).toHaveProperty('paicha_workers')
})

test('requests are counted in cumulative buckets, and a worker gives no figure of the database', async () => {
  countRequest({ method: 'GET', route: '/a', status: 200, seconds: 0.01 })
  countRequest({ method: 'PROPFIND', route: '/a', status: 405, seconds: 20 })
  const metrics = await scrape('worker')
  const duration = 'paicha_http_request_duration_seconds'
  expect(metrics).toMatchObject({
    'paicha_http_requests_total{method="GET",route="/a",status="200"}': 1,
    'paicha_http_requests_total{method="other",route="/a",status="405"}': 1,
    [`${duration}_bucket{route="/a",le="0.005"}`]: 0,
    [`${duration}_bucket{route="/a",le="0.01"}`]: 1,
    [`${duration}_bucket{route="/a",le="10"}`]: 1,
    [`${duration}_bucket{route="/a",le="+Inf"}`]: 2,
    [`${duration}_sum{route="/a"}`]: 20.01,
    [`${duration}_count{route="/a"}`]: 2,
  })
  expect(metrics).not.toHaveProperty('paicha_workers')
})

test.each([null, 'Bearer', 'Bearer paicha_wrong', 'Basic YTpi'])('%s gets no metrics', async (header) => {
  const { status, headers } = await metricsReply(header, 'web')
  expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer'])
})

test('without the database, both probes answer 503', async () => {
  expect((await healthReply()).status).toBe(200)
  await closeDb()
  vi.stubEnv('DATABASE_URL', `postgres://nobody@127.0.0.1:${await freePort()}/none`)
  onTestFinished(async () => {
    await closeDb()
    vi.unstubAllEnvs()
  })
  expect([(await healthReply()).status, (await metricsReply(bearer, 'web')).status]).toEqual([503, 503])
})
