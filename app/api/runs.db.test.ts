import { strFromU8, unzipSync } from 'fflate'
import { beforeAll, describe, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { answerRoute, ok, openTriage, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { DOCX } from './_shared/download'

useDatabase()
setUpApi()
beforeAll(() => installBuiltIns())

const FINDINGS = ['ask_asset_check', 'ask_exposure', 'ask_attack_traces', 'ask_compromise', 'ask_remediation']

const answer = (run, nodeId, values) => ok(answerRoute(run, nodeId), { as: 'analyst', json: { values } })

async function wordsOf(response: Response): Promise<string> {
  expect(response.headers.get('content-type')).toBe(DOCX)
  const files = unzipSync(new Uint8Array(await response.arrayBuffer()))
  return strFromU8(files['word/document.xml']).replace(/<[^>]+>/g, '')
}

describe('starting a run', () => {
  test('with ?wait, replies once only a question is left', async () => {
    const run = await openTriage()
    expect(run).toMatchObject({
      id: expect.any(String),
      status: 'waiting',
      output: null,
      error: null,
      questions: [{ id: expect.any(String), nodeId: 'ask_asset_check', state: 'open' }],
      gates: [],
      reports: [],
    })
    expect(run.verdict).toMatchObject({ status: 'under_investigation', level: 'high', unconfirmed: FINDINGS })
    const statuses = Object.fromEntries(run.steps.map(({ nodeId, status }) => [nodeId, status]))
    expect(statuses).toMatchObject({ use_id: 'succeeded', use_name: 'skipped', ask_asset_check: 'waiting' })
  })

  test('without it, the wait can follow', async () => {
    const { id } = await ok('POST /runs', {
      json: { workflowId: 'vuln-triage', input: { text: '某OA漏洞' } },
    })
    const run = await ok(`GET /runs/${id}?wait=60`)
    expect(run).toMatchObject({ status: 'waiting', vulnerabilityId: expect.stringMatching(/^LOCAL-/) })
    expect(await ok(`GET /runs/${id}/progress`)).toEqual({ status: 'waiting', version: run.version })
  })

  test.each([
    [{ text: 'CVE-2026-12' }, 'malformed-id'],
    [{ notice: { rating: 'dire' } }, 'invalid-notice'],
    [{ inventoryId: 'none' }, 'inventory-not-found'],
  ])('with %j, fails before anyone is asked', async (input, code) => {
    expect(await openTriage(input)).toMatchObject({ status: 'failed', error: { code }, questions: [] })
  })

  const triage = (input) => JSON.stringify({ workflowId: 'vuln-triage', input })
  test.each([
    ['broken JSON', '', '{"workflowId": ', 400, 'invalid-json'],
    ['no body', '', undefined, 400, 'invalid-json'],
    ['a list', '', '[]', 422, 'invalid-input'],
    ['no text', '', triage({}), 422, 'invalid-input'],
    ['a number for the text', '', triage({ text: 7 }), 422, 'invalid-input'],
    ['an unknown workflow', '', '{"workflowId": "none"}', 404, 'workflow-not-found'],
    ['a wait that is no number', '?wait=soon', triage({ text: 'x' }), 422, 'invalid-input'],
    ['an input over 8 MB', '', triage({ text: 'x'.repeat(9 << 20) }), 413, 'input-too-large'],
    ['a body over 30 MB', '', ' '.repeat(31 << 20), 413, 'too-large'],
    [
      'bottomless nesting',
      '',
      triage({ text: 'x', a: 0 }).replace('0', '['.repeat(1e5) + ']'.repeat(1e5)),
      413,
      'too-deep',
    ],
  ])('refuses %s', async (_, query, body, status, code) => {
    await refused(send(`POST /runs${query}`, { body }), status, code)
  })
})

test.each([
  ['GET /runs/none', 'run-not-found'],
  ['GET /runs/none?wait=5', 'run-not-found'],
  ['POST /runs/none/cancel', 'run-not-found'],
  ['POST /runs/none/close-questions', 'run-not-found'],
  ['GET /runs/none/report', 'no-triage'],
  ['GET /reports/none', 'report-not-found'],
  ['GET /attachments/none', 'attachment-not-found'],
  ['GET /nothing/here', 'route-not-found'],
])('%s is 404', async (line, code) => {
  await refused(send(line), 404, code)
})

test('a NUL in the address is refused', async () => {
  await refused(send('GET /runs/a%00b'), 400, 'invalid-url')
})

describe('answering', () => {
  test('a bad answer is 422, names its fault and leaves the question open', async () => {
    const run = await openTriage()
    const route = answerRoute(run, 'ask_asset_check')
    for (const [json, named] of [
      [{ values: { finding: 'maybe' } }, 'yes, no, unknown'],
      [{ values: { finding: 'no', note: 'x' } }, '“note”'],
      [{ values: {} }, 'required'],
      [{ finding: 'no' }, 'values'],
    ]) {
      expect((await refused(send(route, { json }), 422, 'invalid-answer')).error.message).toContain(named)
    }
    expect((await ok(`GET /runs/${run.id}`)).questions).toMatchObject([{ state: 'open' }])
    await refused(send('POST /questions/none/answer', { json: { values: {} } }), 404, 'question-not-found')
  })

  test('of two answers at once one wins, and the other is told whose', async () => {
    const run = await openTriage()
    const json = { values: { finding: 'yes' } }
    const route = answerRoute(run, 'ask_asset_check')
    const replies = await Promise.all([send(route, { as: 'analyst', json }), send(route, { json })])
    const winner = replies[0].ok ? 'analyst@example.com' : 'editor@example.com'
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409])
    const body = await refused(Promise.resolve(replies.find((reply) => !reply.ok)), 409, 'already-answered')
    expect(body).toMatchObject({ by: winner, error: { message: expect.stringContaining(winner) } })
  })

  test('every question answered gives a verdict and a report that keeps users’ text as text', async () => {
    let run = await openTriage({ notice: { issuer: '市网信办' } })
    run = await answer(run, 'ask_asset_check', {
      finding: 'yes',
      hosts: ['shop-01'],
      notes: '<b>&\u0000\ud800',
    })
    await answer(run, 'ask_exposure', { finding: 'no' })
    await refused(
      send(answerRoute(run, 'ask_compromise'), { json: { values: { finding: 'no' } } }),
      422,
      'invalid-answer',
    )
    await answer(run, 'ask_compromise', { finding: 'no', checked: '进程和账号' })
    await answer(run, 'ask_attack_traces', { finding: 'no', checked: 'WAF 告警' })
    run = await answer(run, 'ask_remediation', { finding: 'yes', hosts: ['shop-01'] })
    run = await answer(run, 'ask_report', { decision: 'report' })

    expect(run.status).toBe('succeeded')
    expect(run.verdict).toEqual({
      status: 'fixed',
      level: 'low',
      bestCase: 'low',
      incident: false,
      unconfirmed: [],
      decisive: [],
    })
    const [{ fileName, url }] = run.reports
    expect(fileName).toMatch(/^vul_triage_CVE-2026-40887_\d{8}\.docx$/)
    const response = await send(`GET ${url}`, { as: 'viewer' })
    expect(response.headers.get('content-disposition')).toContain(`attachment; filename="${fileName}"`)
    const words = await wordsOf(response)
    for (const part of ['市网信办', 'shop-01', '&lt;b&gt;&amp;\uFFFD\uFFFD']) expect(words).toContain(part)
  })
})

test('close-questions counts open and later questions as unanswered', async () => {
  const waiting = await openTriage()
  const run = await ok(`POST /runs/${waiting.id}/close-questions?wait=60`)
  expect(run).toMatchObject({ status: 'succeeded', verdict: { level: 'high', unconfirmed: FINDINGS } })
  expect(run.questions.map(({ state }) => state)).toEqual(Array(6).fill('closed'))
  expect(await wordsOf(await send(`GET ${run.reports[0].url}`))).toContain('报告完整性提示')
  const late = send(answerRoute(run, 'ask_asset_check'), { json: { values: { finding: 'no' } } })
  await refused(late, 409, 'question-closed')
  await refused(send(`POST /runs/${run.id}/cancel`), 409, 'run-ended')
})

test('cancel closes the questions, and may be repeated', async () => {
  const { id } = await openTriage()
  const cancelled = { status: 'cancelled', questions: [{ state: 'closed' }], reports: [] }
  expect(await ok(`POST /runs/${id}/cancel`)).toMatchObject(cancelled)
  expect(await ok(`POST /runs/${id}/cancel`)).toMatchObject(cancelled)
})

test('an interim report leaves the questions open, and a hostile name stays out of its headers', async () => {
  const { id } = await openTriage({ text: '../"某OA"; filename=a.exe <script>' })
  const response = await send(`GET /runs/${id}/report?lang=en`)
  expect(response.headers.get('content-disposition')).toMatch(
    /^attachment; filename="(vul_triage_LOCAL-\d+-\d+_\d{8}\.docx)"; filename\*=UTF-8''\1$/,
  )
  expect(await wordsOf(response)).toContain('&lt;script&gt;')
  expect((await ok(`GET /runs/${id}`)).questions).toMatchObject([{ state: 'open' }])
  await refused(send(`GET /runs/${id}/report?lang=fr`), 422, 'invalid-input')
})

test('a host table is replaced only from its current version', async () => {
  const { id } = await openTriage()
  const { version } = await ok(`GET /runs/${id}/hosts`)
  const hosts = [{ host: 'shop-01', status: 'affected', exposure: 'yes' }]
  expect(await ok(`PUT /runs/${id}/hosts`, { json: { hosts, version } })).toEqual({ version: version + 1 })
  await refused(send(`PUT /runs/${id}/hosts`, { json: { hosts: [], version } }), 409, 'hosts-changed')
  expect(await ok(`GET /runs/${id}/hosts`)).toMatchObject({ hosts })
})

test('a later CVE id brings its intelligence to a flaw that had none', async () => {
  const { id, warnings } = await openTriage({ text: '某商城SQL注入' })
  expect(warnings).toMatchObject([{ code: 'no-intelligence' }])
  await refused(send(`PUT /runs/${id}/facts`, { json: { score: 11 } }), 422, 'invalid-facts')
  const run = await ok(`PUT /runs/${id}/facts`, { json: { alias: 'cve-2026-40887' } })
  expect(run.warnings).toMatchObject([{ code: 'sample' }])
})

test('a step shows its input and output', async () => {
  const { id } = await openTriage()
  expect(await ok(`GET /runs/${id}/steps?nodeId=use_id`)).toMatchObject({
    input: { text: 'CVE-2026-40887' },
    output: { vulnerability_id: 'CVE-2026-40887' },
  })
  await refused(send(`GET /runs/${id}/steps?nodeId=use_id&pass=2`), 404, 'step-not-found')
})
