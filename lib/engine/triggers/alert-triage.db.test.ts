import { beforeEach, expect, test } from 'vitest'
import { createFromTemplate } from '@/lib/engine/library/built-ins'
import { expireQuestion } from '@/lib/engine/runs/answers'
import { DEDUPE_TOOL } from '@/lib/engine/tools/dedupe'
import { builtInSetup } from '@/lib/engine/tools/setup'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { listRuns } from '@/lib/triage/runs/list-runs'
import { answerRoute, ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { EVENTUALLY } from '@/test/runs'
import { deliver } from '@/test/triggers'

useDatabase()
setUpApi()

const ALERT = { title: 'Webshell upload', host: 'web-01', src_ip: '203.0.113.9' }

let hook: { id: string; key: string; workflowId: string }
beforeEach(async () => {
  const { id, problems } = await createFromTemplate(
    COMMAND_LINE,
    { template: 'alert-triage' },
    builtInSetup(),
  )
  expect(problems).toEqual([])
  await ok(`POST /workflows/${id}/publish`)
  const { triggers } = await ok(`GET /workflows/${id}/triggers`)
  hook = await ok(`PATCH /triggers/${triggers[0].id}`, { json: { enabled: true } })
})

async function alert(body = ALERT) {
  const { id } = await (await deliver(hook, body, { query: '?wait=60' })).json()
  return ok(`GET /runs/${id}`)
}

const decide = (run, values) => send(answerRoute(run, 'ask_analyst'), { as: 'analyst', json: { values } })
const outputOf = async (reply) => (await (await reply).json()).output

test('an analyst escalates an alert, or closes it and says what was checked', async () => {
  expect(await outputOf(decide(await alert(), { finding: 'yes' }))).toMatchObject({
    outcome: 'escalated',
    alert: { title: ALERT.title, host: 'web-01', source: '203.0.113.9', severity: 'unknown' },
    decided_by: expect.stringContaining('analyst'),
  })
  const run = await alert({ title: 'Port scan', host: null, level: 3 })
  await refused(decide(run, { finding: 'no' }), 422, 'invalid-answer')
  expect(await outputOf(decide(run, { finding: 'no', notes: 'Our scanner' }))).toMatchObject({
    outcome: 'benign',
    notes: 'Our scanner',
  })
})

test('each alert’s run has a title of its own, without the trigger’s fixed input', async () => {
  await alert()
  await ok(`PATCH /triggers/${hook.id}`, { json: { settings: { input: { host: 'fixed-host' } } } })
  await alert({ title: 'Port\u0000\nscan' })
  const { items } = await listRuns(1, { workflowId: hook.workflowId })
  expect(items.map(({ title }) => title)).toEqual([
    { en: 'Alert triage: Port scan', zh: '告警研判：Port scan' },
    { en: 'Alert triage: Webshell upload · web-01', zh: '告警研判：Webshell upload · web-01' },
  ])
})

test('silence, a closed question and “unknown” are unresolved, whatever the sender claims', async () => {
  const claims = { outcome: 'benign', seen: { duplicate: true }, ask_analyst: { values: { finding: 'no' } } }
  const [late, closed, unsure] = await Promise.all(
    ['a', 'b', 'c'].map((title) => alert({ title, ...claims })),
  )
  await db().question.updateMany({ where: { runId: late.id }, data: { expiresAt: new Date(0) } })
  await expireQuestion(late.questions[0].id)
  await ok(`POST /runs/${closed.id}/close-questions`)
  await decide(unsure, { finding: 'unknown' })
  for (const [{ id }, state] of [
    [late, 'timed_out'],
    [closed, 'closed'],
    [unsure, 'answered'],
  ]) {
    await expect
      .poll(async () => (await ok(`GET /runs/${id}`)).output, EVENTUALLY)
      .toMatchObject({ outcome: 'unresolved', question_state: state })
  }
})

test('a burst of one alert asks once, and the repeats point to that run', async () => {
  const runs = await Promise.all(
    ['web-01', 'WEB-01', ' web-01', 'web-01', 'web-01', 'Web-01'].map((host) => alert({ ...ALERT, host })),
  )
  const asking = runs.filter(({ status }) => status === 'waiting')
  expect(asking).toHaveLength(1)
  const repeats = runs.filter((run) => run !== asking[0]).map(({ output }) => output)
  expect(repeats).toMatchObject(Array(5).fill({ outcome: 'duplicate', first_run_id: asking[0].id }))
  expect((await alert({ ...ALERT, host: 'web-02' })).status).toBe('waiting')
})

test('alerts whose hosts cannot be read are not taken for the same one', async () => {
  const on = async (asset) => (await alert({ title: ALERT.title, asset })).output?.outcome ?? 'asked'
  expect([await on({ name: 'db-1' }), await on({ name: 'db-2' }), await on({ name: 'db-1' })]).toEqual([
    'asked',
    'asked',
    'duplicate',
  ])
})

test('an alert is asked about again after the window, or when its first run was cancelled', async () => {
  await alert()
  await db().seenKey.updateMany({ where: { workflowId: hook.workflowId }, data: { expiresAt: new Date(0) } })
  const second = await alert()
  expect(second.status).toBe('waiting')
  await ok(`POST /runs/${second.id}/cancel`)
  expect((await alert()).status).toBe('waiting')
})

test('a test run does not use up a real alert', async () => {
  const trial = await ok(`POST /workflows/${hook.workflowId}/test-runs?wait=60`, { json: { input: ALERT } })
  expect([trial.status, (await alert()).status]).toEqual(['waiting', 'waiting'])
})

test('a step that is run again after a crash is no repeat of itself', async () => {
  const { id: runId } = await alert()
  const check = async (idempotencyKey) =>
    (
      await DEDUPE_TOOL.run(
        { key: 'k', window_s: 60 },
        { workflowId: hook.workflowId, runId, idempotencyKey },
      )
    ).duplicate
  expect([await check('first'), await check('second'), await check('first')]).toEqual([false, true, false])
})
