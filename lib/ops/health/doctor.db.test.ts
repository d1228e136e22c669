import { afterAll, describe, expect, test } from 'vitest'
import { saveRules } from '@/lib/assistant/rules/rules'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { createWorkflow, publishWorkflow } from '@/lib/engine/library/workflows'
import { retryRun } from '@/lib/engine/runs/retry-run'
import { startFile } from '@/lib/engine/runs/start-run'
import { startWorker } from '@/lib/engine/runs/worker'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { addModel } from '@/lib/platform/models/manage'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { checkReport, recordReportGates } from '@/lib/report/files/report-gates'
import { renderCurrent } from '@/lib/report/files/reports'
import { GATES } from '@/lib/report/gates/registry'
import { getRun } from '@/lib/report/runs/get-run'
import { loadCase } from '@/lib/triage/cases/load-case'
import { passes } from '@/lib/workflow/gate-result'
import { REVIEWS_GATE } from '@/lib/workflow/reviews-gate'
import { useDatabase } from '@/test/database'
import { startMockModel } from '@/test/mock-model'
import { answerAll, drive, EVENTUALLY, openTriage, startWorkflow, stepStatuses } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { runCheck } from './check'
import { checkHealth } from './doctor'
import { WORKERS_CHECK } from './system-checks'

useDatabase()

const mock = await startMockModel()
afterAll(() => mock.close())

const notGreen = ({ checks }) =>
  Object.fromEntries(
    checks
      .filter(({ verdict }) => verdict === 'red' || verdict === 'fault')
      .map(({ id, verdict }) => [id, verdict]),
  )

describe('doctor', () => {
  test('a fresh installation is green', async () => {
    await installBuiltIns()
    const health = await checkHealth()
    expect([health.verdict, notGreen(health)]).toEqual(['green', {}])
  })

  test('a gate that throws, one that always passes and one whose field was renamed all show in one run', async () => {
    const broken = (id, check) => ({ ...REVIEWS_GATE, id, check })
    const gates = [
      broken('throws', () => JSON.parse('{')),
      broken('lenient', () => ({ checked: 2, failures: [] })),
      broken('renamed', (reviews) => REVIEWS_GATE.check(reviews.filter((review) => 'answer' in review))),
      ...GATES,
    ]
    const health = await checkHealth({ gates })
    expect(notGreen(health)).toEqual({ 'gate:throws': 'fault', 'gate:lenient': 'red', 'gate:renamed': 'red' })
    expect(health.verdict).toBe('fault')
  })

  test('without the database, what does not need it is still proved', async () => {
    const { verdict, checks } = await checkHealth({ databaseError: new Error('refused') })
    expect(verdict).toBe('fault')
    expect(checks[0].failures[0].en).toBe('refused')
    const green = checks.filter((check) => check.verdict === 'green').map(({ id }) => id)
    expect(green).toEqual(
      expect.arrayContaining(['javascript', 'ocr', 'report', ...GATES.map(({ id }) => `gate:${id}`)]),
    )
  })

  test('everything that does not resolve is listed at once', async () => {
    const nodes = {
      a: { type: 'tool', tool_name: 'no.tool' },
      b: { type: 'llm', prompt: 'Hi' },
      c: { type: 'http_request', method: 'GET', url: 'http://127.0.0.1/{{ secrets.GONE }}' },
      d: { type: 'subworkflow', workflow_id: 'nowhere' },
    }
    const { id } = await createWorkflow(COMMAND_LINE, workflow(nodes, ['a>b', 'b>c', 'c>d']))
    await publishWorkflow(COMMAND_LINE, id)
    await saveRules(COMMAND_LINE, { text: '# See [this](gone.md)\n<!-- to do -->\n', baseVersion: 0 })
    await startWorkflow({ a: {} })
    const health = await checkHealth({ gates: [] })
    expect(notGreen(health)).toEqual({ workers: 'red', workflows: 'red', rules: 'red', links: 'red' })
    expect(health.checks.find((check) => check.id === 'workflows').failures).toHaveLength(4)
  })

  test('a worker counts while it runs', async () => {
    const verdict = async () => (await runCheck(WORKERS_CHECK, true)).verdict
    const worker = await startWorker()
    await expect.poll(verdict, EVENTUALLY).toBe('green')
    await expect.poll(() => db().run.count({ where: { finishedAt: null } }), EVENTUALLY).toBe(0)
    await worker.stop()
    expect(await verdict()).toBe('not_applicable')
  })
})

describe('a gate node', () => {
  const GATE = { type: 'gate', over: 'rows', assert: '{{ item.ok }}' }

  test.each([
    [[{ ok: true }], ['g>a', 'g>b:red'], 'green', 'a'],
    [[{ ok: true }], ['g>a:green', 'g>b:fault'], 'green', 'a'],
    [[], ['g>a', 'g>b:red'], 'red', 'b'],
    [[{ fine: true }], ['g>a:red', 'g>b:fault'], 'fault', 'b'],
    [[{ ok: false }], ['g>a', 'g>b:error'], 'red', 'b'],
    [[{ ok: false }], ['g>a', 'g>b:fault'], 'red', null],
    [undefined, ['g>a:green', 'g>b:red'], 'fault', null],
  ])('over %j with %j is %s and goes to %s', async (rows, edges, verdict, next) => {
    const run = await drive(await startWorkflow({ g: GATE, a: {}, b: {} }, edges, { rows }))
    expect(run.gates).toMatchObject([{ id: 'g', verdict }])
    expect(['a', 'b'].filter((id) => stepStatuses(run)[id] === 'succeeded')).toEqual(next ? [next] : [])
    expect(run.error?.code).toBe(next ? undefined : `gate-${verdict}`)
  })

  test('in a loop, the run lists its last pass', async () => {
    const nodes = { g: GATE, mend: { values: { rows: [{ ok: true }] } } }
    const run = await drive(await startWorkflow(nodes, ['g>mend:red', 'mend>g'], { rows: [] }))
    expect(run).toMatchObject({ status: 'succeeded', gates: [{ verdict: 'green', checked: 1 }] })
  })
})

test('a report’s gates are recorded without failing its run, and again before it is issued', async () => {
  const { id } = await openTriage('CVE-2099-0001')
  const run = await answerAll(id, {
    ask_asset_check: { finding: 'no' },
    ask_report: { decision: 'report', summary: '确认3台主机受影响。' },
  })
  expect(run.status).toBe('succeeded')
  expect(run.gates.map(({ verdict }) => verdict)).toEqual(['green', 'green', 'red', 'green', 'green'])
  const triage = await loadCase(id)
  const results = await checkReport(id, { ...(await renderCurrent(id, 'en')), ...snapshotTriage(triage) })
  await recordReportGates(db(), COMMAND_LINE, id, results)
  expect(passes(results)).toBe(false)
  expect((await getRun(id)).gates).toEqual(results)
})

describe('the reviews of a content workflow', () => {
  const [YES, NO] = ['{"approve": true}', '{"approve": false, "problems": ["Too vague"]}']

  async function write(rest, ...replies) {
    mock.reset()
    mock.reply(...replies)
    const file = workflow({ a: { values: { text: 'An advisory' } } }, [], { kind: 'content', ...rest })
    return drive(await startFile(COMMAND_LINE, file, {}))
  }

  test('do not apply without a model, or to another kind', async () => {
    expect(await write({})).toMatchObject({ status: 'succeeded', gates: [{ verdict: 'not_applicable' }] })
    const model = { provider: 'openai-compatible', model: 'm', baseUrl: mock.baseUrl, contextWindow: 8000 }
    await addModel(COMMAND_LINE, model)
    expect(await write({ kind: 'operational' })).toMatchObject({ status: 'succeeded', gates: [] })
    expect(mock.requests).toEqual([])
  })

  test('are skipped for a written reason, which is audited', async () => {
    const run = await write({ skipGates: { 'two-reviews': 'Scripts only' } })
    expect(run).toMatchObject({
      status: 'succeeded',
      gates: [{ verdict: 'skipped', reason: 'Scripts only' }],
    })
    expect(mock.requests).toEqual([])
    const row = await db().auditEvent.findFirstOrThrow({
      where: { subjectId: run.id, action: 'gate.skipped' },
    })
    expect(row.detailJson).toContain('Scripts only')
  })

  test.each([
    [YES, 'green', 'succeeded'],
    [NO, 'red', 'failed'],
    ['Looks good!', 'fault', 'failed'],
    [{ status: 401 }, 'fault', 'failed'],
  ])('with a second reply of %j are %s', async (second, verdict, status) => {
    const run = await write({}, YES, second)
    expect(run).toMatchObject({ status, gates: [{ id: 'two-reviews', verdict }] })
    expect(mock.requests.map(({ last }) => JSON.parse(last).output.text)).toEqual([
      'An advisory',
      'An advisory',
    ])
    expect(await db().modelCall.count({ where: { runId: run.id, purpose: 'review' } })).toBe(2)
    if (status === 'succeeded') return
    mock.reply(YES, YES)
    await retryRun(COMMAND_LINE, run.id)
    expect((await drive(run.id)).status).toBe(verdict === 'red' ? 'failed' : 'succeeded')
  })
})
