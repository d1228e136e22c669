import { strFromU8, unzipSync } from 'fflate'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { closeQuestions } from '@/lib/engine/runs/answers'
import { getStep } from '@/lib/engine/runs/read/get-step'
import { currentSetup } from '@/lib/engine/tools/setup'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import { db } from '@/lib/platform/db/client'
import { getReportFile } from '@/lib/report/files/reports'
import { formWith, ok, refused, send } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { startMockModel } from '@/test/mock-model'
import { mockService } from '@/test/mock-service'
import { ANALYST, drive, openTriage, person, startWorkflow, stepStatuses } from '@/test/runs'
import { CODE_LANGUAGES, NO_PYTHON } from '@/test/sandbox'

useDatabase()

const KEY = 'sk-canary-0123456789'
const mock = await startMockModel()
const QWEN = { provider: 'openai-compatible', model: 'qwen3.6-plus', baseUrl: mock.baseUrl, apiKey: KEY }
const headers = {}
const options = (json) => ({ as: null, headers, json })
const api = (line, json?) => ok(line, options(json))
const refusal = async (line, json, status, code) =>
  (await refused(send(line, options(json)), status, code)).error.message

beforeAll(async () => {
  await installBuiltIns()
  const { token } = await createTokenFor(person('admin'), { email: 'admin@example.test', role: 'admin' })
  headers.authorization = `Bearer ${token}`
})
afterAll(() => mock.close())
beforeEach(async () => {
  mock.reset()
  await db().languageModel.deleteMany()
  await db().setting.deleteMany()
  await db().modelCall.deleteMany()
})

describe('settings', () => {
  test('adding a model contacts nothing, and never guesses a window', async () => {
    const added = await api('POST /models', QWEN)
    expect(added).toMatchObject({
      contextWindow: 991_000,
      contextWindowSource: 'catalog',
      compactAt: 834_300,
    })
    await refusal('POST /models', { ...QWEN, model: 'qwen3.6-plsu' }, 422, 'context-window-needed')
    expect(await api('POST /models', { ...QWEN, contextWindow: 128_000 })).toMatchObject({
      contextWindowSource: 'admin',
      compactAt: 100_800,
      warnings: [{ code: 'window-far-from-catalog' }],
    })
    expect(mock.requests).toEqual([])
    expect((await currentSetup()).models).toEqual(['qwen3.6-plus'])
    const stored = [await api('GET /models'), await db().languageModel.findMany()]
    const audited = await db().auditEvent.findMany({ select: { detailJson: true } })
    expect(JSON.stringify([added, stored, audited])).not.toContain(KEY)
  })

  test.each([
    { baseUrl: 'llm.example.test' },
    { baseUrl: 'https://user:secret@llm.example.test' },
    { baseUrl: 'https://llm.example.test/v1/chat/completions' },
    { provider: 'openai' },
    { apiKey: 'two words' },
    { contextWindow: 0 },
    { contextWindow: '128k' },
    { inputPrice: 1 },
  ])('refuses %j by name', async (wrong) => {
    expect(await refusal('POST /models', { ...QWEN, ...wrong }, 422, 'invalid-input')).toContain(
      Object.keys(wrong)[0],
    )
  })

  test('a stored key goes only to the address that it was typed for', async () => {
    const [{ id }, other] = [await api('POST /models', QWEN), await mockService()]
    await refusal(`PATCH /models/${id}`, { baseUrl: other.url }, 422, 'key-needed-again')
    await refusal(
      'POST /models/window',
      { ...QWEN, id, apiKey: undefined, baseUrl: other.url },
      422,
      'key-needed-again',
    )
    await api(`PATCH /models/${id}`, { baseUrl: `${mock.baseUrl}/`, inputPrice: 1, outputPrice: 1 })
    mock.reply({ text: 'OK', usage: { input: 900, output: 100 } }, { status: 401 })
    await api(`POST /models/${id}/test`)
    await refusal(`POST /models/${id}/test`, undefined, 503, 'model-key-refused')
    expect(mock.requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
    expect(other.requests).toEqual([])
    expect(await api(`PATCH /models/${id}`, { baseUrl: other.url, apiKey: null })).toMatchObject({
      hasKey: false,
    })
    await api(`DELETE /models/${id}`)
    expect((await api('GET /models/usage')).byPurpose).toEqual([
      { name: 'test', calls: 2, failed: 1, inputTokens: 900, outputTokens: 100, cost: 0.001, unpriced: 1 },
    ])
  })

  const trained = { model_info: { 'llama.context_length': 131_072 } }
  test.each([
    [
      'vLLM',
      {
        '/v1/models': {
          data: [
            { id: 'x', max_model_len: 1 },
            { id: 'Own', max_model_len: 8192 },
          ],
        },
      },
      8192,
    ],
    ['Ollama, loaded', { '/api/ps': { models: [{ name: 'own:latest', context_length: 4096 }] } }, 4096],
    ['Ollama, set', { '/api/show': { ...trained, parameters: 'stop "x"\nnum_ctx    16384' } }, 16_384],
    ['Ollama, neither', { '/api/show': trained }, undefined],
    ['Anthropic', { '/v1/models/own': { max_input_tokens: 200_000, max_tokens: 64_000 } }, 200_000],
  ])('asks %s for the window', async (name, paths, window) => {
    const { url } = await mockService((reply, { url }) =>
      reply.writeHead(paths[url] ? 200 : 404).end(JSON.stringify(paths[url])),
    )
    const provider = name === 'Anthropic' ? 'anthropic' : QWEN.provider
    const reply = await (
      await send('POST /models/window', options({ provider, model: 'own', baseUrl: `${url}/v1` }))
    ).json()
    expect(reply).toMatchObject(
      window ? { contextWindow: window } : { error: { code: 'window-not-reported' } },
    )
  })

  test('a refresh moves the windows that follow the catalog, and no others', async () => {
    await api('POST /models', QWEN)
    await api('POST /models', { ...QWEN, contextWindow: 900_000 })
    const file = (context) =>
      JSON.stringify({ 'alibaba-cn': { models: { 'qwen3.6-plus': { limit: { context } } } } })
    const windows = async () => (await api('GET /models')).models.map(({ contextWindow }) => contextWindow)
    const { url } = await mockService((reply) => reply.end(file(1_000_000)))
    await api('POST /models/catalog/refresh', { url })
    expect(await windows()).toEqual([1_000_000, 900_000])
    const upload = (text) => ({ ...options(), body: formWith(text, 'api.json') })
    await ok('POST /models/catalog/import', upload(file(800_000)))
    await refused(send('POST /models/catalog/import', upload('{}')), 422, 'invalid-catalog')
    expect(await windows()).toEqual([800_000, 900_000])
  })
})

describe('in a workflow', () => {
  beforeEach(() => api('POST /models', QWEN))
  const run = async (nodes, edges = []) => drive(await startWorkflow(nodes, edges, { host: 'web-1' }))
  const LLM = { type: 'llm', prompt: 'Rate {{ host }}' }
  const schema = { type: 'object', required: ['n'] }

  test('an llm node gives text or checked JSON', async () => {
    mock.reply('High', '{"n": 2}')
    const b = { ...LLM, system: 'It was {{ result }}', schema, model: 'alibaba/Qwen3.6-Plus' }
    const { id, output } = await run({ a: LLM, b }, ['a>b'])
    expect(output).toEqual({ result: { n: 2 } })
    expect(mock.requests[1]).toMatchObject({
      system: expect.stringMatching(/^It was High.*"required"/s),
      last: 'Rate web-1',
    })
    expect(
      await db().modelCall.count({ where: { runId: id, purpose: 'node', userName: 'Command line' } }),
    ).toBe(2)
  })

  test.each([
    [{}, { text: 'Half', finish: 'length' }, 'reply-cut-off'],
    [{ schema }, '{}', 'reply-off-schema'],
  ])('an llm node with %j fails on %j', async (rest, reply, code) => {
    mock.reply(reply)
    expect((await run({ a: { ...LLM, ...rest } })).error.code).toBe(code)
  })

  test('a prompt cannot read a secret', async () => {
    await api('PUT /secrets/TOKEN', { value: 'hunter2-hunter2', hosts: ['siem.test'] })
    expect((await run({ a: { ...LLM, prompt: '{{ secrets.TOKEN }}' } })).error.message).toContain('secrets')
    expect(mock.requests).toEqual([])
  })

  test.each(CODE_LANGUAGES)('llm.ask in %s tries again when told to', async (type) => {
    mock.reply({ status: 500 }, 'Yes')
    const more = type === 'python' ? 'max_retries=1, retry_delay_s=0' : '{ max_retries: 1, retry_delay_s: 0 }'
    const { output } = await run({ a: { type, code: `outputs["a"] = llm.ask("So?", ${more})` } })
    expect(output).toEqual({ a: 'Yes' })
    expect(mock.requests[1].body.temperature).toBe(0.2)
  })

  test.skipIf(NO_PYTHON).each([true, false])('a logic node routes; has code: %s', async (hasCode) => {
    const code = 'outputs["result"] = inputs["host"][:3]'
    mock.reply(`Here it is:\n\`\`\`python\n${code}\n\`\`\``)
    const a = { type: 'logic', description: 'Pick by kind', ...(hasCode && { code }) }
    const ended = await run({ a, web: {}, other: {} }, ['a>web:web', 'a>other'])
    expect(stepStatuses(ended)).toEqual({ a: 'succeeded', web: 'succeeded', other: 'skipped' })
    if (hasCode) return expect(mock.requests).toEqual([])
    expect((await getStep(ended.id, { nodeId: 'a', pass: 1 })).log).toContain(
      `# Model-written code\n${code}\n`,
    )
    expect(mock.requests[0].last).toMatch(/Pick by kind.*\{"host":"string"\}.*\["web"\]/s)
  })

  test.skipIf(NO_PYTHON)('a logic node whose model-written code decides nothing takes no edge', async () => {
    mock.reply('# I cannot tell from this.')
    const a = { type: 'logic', description: 'Is it affected?' }
    const ended = await run({ a, yes: {}, no: {} }, ['a>yes:yes', 'a>no'])
    expect([ended.status, ended.error?.code]).toEqual(['failed', 'logic-undecided'])
  })
})

describe('the model-written summary', () => {
  const PLAIN = 'it has not been verified whether any asset is affected'
  async function triage(summary, reply) {
    await api('POST /models', QWEN)
    await api('PATCH /models/choices', { summary })
    mock.reply(reply)
    const { id } = await openTriage('CVE-2099-0001', { lang: 'en' })
    await closeQuestions(ANALYST, id)
    const { verdict, warnings, reports } = await drive(id)
    const files = unzipSync((await getReportFile(reports[0].id)).bytes)
    const report = strFromU8(files['word/document.xml']).replace(/<[^>]+>/g, '')
    expect([verdict.status, report]).toEqual(['under_investigation', expect.stringContaining(PLAIN)])
    return { report, warning: warnings.find(({ code }) => code === 'model-summary-not-used')?.message }
  }

  test('is off until the admin turns it on', async () => {
    expect((await triage(undefined, 'Unused')).warning).toBeUndefined()
    expect(mock.requests).toEqual([])
  })

  test('is told what is unconfirmed, and is labelled', async () => {
    const { report, warning } = await triage(true, 'Checks are still under way.')
    expect(report).toMatch(/Model-written summary \([^)]*\): Checks are still under way\./)
    expect(warning).toBeUndefined()
    expect(JSON.parse(mock.requests[0].last).unconfirmed).toContain(
      'whether any asset has run an affected version',
    )
  })

  test.each([
    ['Good news: we are not affected.', 'has not established'],
    [{ status: 401 }, 'refused the API key'],
  ])('%j is not used, and the run says so', async (reply, reason) => {
    const { report, warning } = await triage(true, reply)
    expect(report).not.toMatch(/Model-written|Good news/)
    expect(warning).toMatch(new RegExp(`^The plain summary is used.*${reason}`))
  })
})
