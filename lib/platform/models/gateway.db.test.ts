import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { setSecret } from '@/lib/platform/secrets/secrets'
import { useDatabase } from '@/test/database'
import { startMockModel } from '@/test/mock-model'
import { person } from '@/test/runs'
import { askForJson, askForText, askModel } from './gateway'
import { addModel, chooseModels } from './manage'

useDatabase()

const ADMIN = person('admin')
const KEY = 'sk-0123456789abcdef'
const HELLO = { purpose: 'assistant', actor: ADMIN, messages: [{ role: 'user', text: 'Hello' }] }
const TOOLS = [{ name: 'workflow.edit', description: 'Edits.', schema: { type: 'object' } }]
const lastRow = () => db().modelCall.findFirstOrThrow({ orderBy: { id: 'desc' } })

const mock = await startMockModel()
afterAll(() => mock.close())

let count = 0
/** Each has a name of its own, and so its own lane in the pacer. */
function add(rest = {}) {
  const model = { provider: 'openai-compatible', model: `m${++count}`, baseUrl: mock.baseUrl }
  return addModel(ADMIN, { ...model, apiKey: KEY, contextWindow: 1000, ...rest })
}

beforeEach(async () => {
  mock.reset()
  await db().languageModel.deleteMany()
})

async function failure(request, ask = askModel) {
  const error = await ask(request).then(expect.unreachable, (caught) => caught)
  expect((await lastRow()).outcome).toBe(error.code)
  return error
}

describe.each(['openai-compatible', 'anthropic'])('%s', (provider) => {
  let shown = []
  const request = { ...HELLO, onText: (delta) => shown.push(delta) }
  beforeEach(async () => {
    shown = []
    await add({ provider, inputPrice: 2, outputPrice: 10 })
  })

  test('gives the answer without its thinking, and writes the ledger', async () => {
    const usage = { input: 500, output: 100 }
    mock.reply({ text: '<think>Let me see.</think>\n\n你好 <think> is a tag', usage })
    expect(await askModel(request)).toEqual({
      text: '你好 <think> is a tag',
      calls: [],
      finish: 'stop',
      usage,
    })
    expect(shown.join('')).toBe('你好 <think> is a tag')
    expect(JSON.stringify(mock.requests[0].headers)).toContain(KEY)
    const row = { purpose: 'assistant', userName: 'admin', inputTokens: 500, outputTokens: 100, cost: 0.002 }
    expect(await lastRow()).toMatchObject({ ...row, outcome: 'ok', estimated: false, requests: 1 })
  })

  test('reads a server that answers a request for a stream all at once', async () => {
    mock.reply({ whole: true, text: 'Hi', reasoning: 'Hmm', calls: [{ name: 'x', arguments: { a: 1 } }] })
    const reply = await askModel(request)
    expect(reply).toMatchObject({ text: 'Hi', calls: [{ name: 'x', argumentsText: '{"a":1}' }] })
    expect(JSON.stringify(reply.reasoning)).toContain('Hmm')
    expect(mock.requests).toHaveLength(1)
  })

  test('maps tool names there and back', async () => {
    mock.reply({ calls: [{ name: 'workflow.edit', arguments: { a: 1 } }] }, 'Done')
    const { calls, finish } = await askModel({ ...request, tools: TOOLS })
    expect([finish, calls]).toMatchObject(['calls', [{ name: 'workflow.edit', argumentsText: '{"a":1}' }]])
    const result = { role: 'tool', callId: calls[0].id, name: 'workflow.edit', text: 'Saved' }
    const messages = [...HELLO.messages, { role: 'assistant', text: '', calls }, result]
    await askModel({ ...request, tools: TOOLS, messages })
    expect(mock.requests[1]).toMatchObject({ tools: ['workflow_edit'], last: 'Saved' })
    expect(mock.requests[1].text).not.toContain('workflow.edit')
  })

  test('hands over a cut-off call as it came', async () => {
    mock.reply({ calls: [{ name: 'workflow.edit', arguments: '{"ops": [{"op": "add' }], finish: 'length' })
    expect(await askModel({ ...request, tools: TOOLS })).toMatchObject({
      finish: 'length',
      calls: [{ argumentsText: '{"ops": [{"op": "add' }],
    })
  })

  test('keeps each of two calls that have the same id', async () => {
    const calls = [1, 2].map((a) => ({ id: 'call_0', name: 'workflow.edit', arguments: { a } }))
    mock.reply({ calls })
    const reply = await askModel({ ...request, tools: TOOLS })
    expect(reply.calls.map(({ argumentsText }) => argumentsText)).toEqual(['{"a":1}', '{"a":2}'])
  })

  test.each(['{"a": 1}{"a": 2}', '{"a": 1}, "b": 2}', ' '])(
    'hands over the arguments %j as they came',
    async (text) => {
      mock.reply({ calls: [{ name: 'workflow.edit', arguments: text }] })
      expect((await askModel({ ...request, tools: TOOLS })).calls).toMatchObject([{ argumentsText: text }])
    },
  )

  test.each(['', 'Let me look that up.'])(
    'a call after %j is no answer where text is wanted',
    async (text) => {
      mock.reply({ text, calls: [{ name: 'search' }] })
      expect(await failure(request, askForText)).toMatchObject({
        code: 'reply-is-call',
        message: expect.stringContaining('“search”'),
      })
    },
  )

  const says = (status, message) => ({ status, body: { error: { message } } })
  test.each([
    [says(401, `Incorrect key ${KEY}`), 'model-key-refused', 'Incorrect key [secret API key]'],
    [says(500, 'Out of memory'), 'model-failed', 'Out of memory'],
    [says(404, 'No such model'), 'model-request-refused', 'base URL'],
    [says(400, 'prompt is too long: 2000 tokens > 900 maximum'), 'prompt-too-long', '900 maximum'],
    [says(400, "This model's maximum context length is 900"), 'prompt-too-long', 'set to 1,000'],
    [says(400, 'Range of input length should be [1, 900]'), 'prompt-too-long', '900'],
    [says(429, 'insufficient_quota'), 'model-rate-limited', 'insufficient_quota'],
    [{ status: 429, headers: { 'retry-after': '3600' } }, 'model-rate-limited', '3600 s'],
    [{ status: 307, headers: { location: '/elsewhere' } }, 'model-redirected', 'not followed'],
    [{ status: 200, body: '<html>' }, 'model-reply-unreadable', 'base URL'],
    [{ breakAfter: 2 }, 'model-stream-broken', 'broke off'],
    [{ endAfter: 2 }, 'model-stream-broken', ''],
    [{ whole: true, endAfter: 2 }, 'model-reply-unreadable', ''],
    [{ whole: true, breakAfter: 2 }, 'model-stream-broken', ''],
    [says(400, 'The signature of the request is wrong'), 'model-request-refused', 'signature'],
    [
      { empty: true, usage: { input: 950, output: 0 } },
      'empty-reply',
      '950 tokens, 95% of its window of 1,000',
    ],
    [{ reasoning: 'Hmm' }, 'empty-reply', 'only reasoning'],
    [{ text: '<think>Hmm', finish: 'length' }, 'empty-reply', 'only reasoning'],
    [{ text: 'Half', finish: 'content_filter' }, 'model-declined', 'filter'],
  ])('%j is %s, after one request', async (reply, code, words) => {
    mock.reply(reply)
    const error = await failure(request)
    expect(error).toMatchObject({ code, message: expect.stringContaining(words), cause: undefined })
    expect(JSON.stringify(error)).not.toContain(KEY)
    expect(mock.requests).toHaveLength(1)
  })
})

test('the purpose picks the model, and a name wins in any case', async () => {
  expect((await failure(HELLO)).code).toBe('no-model')
  const [, small] = [await add({ model: 'Big' }), await add({ model: 'little' })]
  await chooseModels(ADMIN, { small: small.id })
  mock.reply('a', 'b', 'c')
  for (const rest of [{}, { purpose: 'summary' }, { purpose: 'summary', model: 'acme/BIG' }]) {
    await askModel({ ...HELLO, ...rest })
  }
  expect(mock.requests.map(({ body }) => body.model)).toEqual(['Big', 'little', 'Big'])
  expect((await failure({ ...HELLO, model: 'bigger' })).message).toContain('“bigger” is not set up')
})

test('tries again after a 429; an unknown price is not 0, and missing counts are marked', async () => {
  await add()
  mock.reply({ status: 429, headers: { 'retry-after': '0' } }, { text: 'Hi', usage: null })
  expect(await askForText(HELLO)).toBe('Hi')
  expect(await lastRow()).toMatchObject({ outcome: 'ok', requests: 2, cost: null, estimated: true })
})

test('a prompt over the window is not sent', async () => {
  await add()
  const { message } = await failure({ ...HELLO, system: '漏'.repeat(2000) })
  expect(message).toMatch(/about 1,5\d\d tokens.*is 1,000/)
  expect(mock.requests).toEqual([])
})

test('a dead endpoint, a silent one and a cancel each leave a row', async () => {
  const gone = await startMockModel()
  await gone.close()
  await add()
  const dead = await add({ baseUrl: gone.baseUrl })
  expect((await failure({ ...HELLO, model: dead.id })).message).toContain('ECONNREFUSED')
  const stop = new AbortController()
  mock.reply(
    () => {
      stop.abort()
      return { hang: true }
    },
    { hang: true },
  )
  await expect(askModel({ ...HELLO, signal: stop.signal })).rejects.toThrow('aborted')
  expect((await lastRow()).outcome).toBe('cancelled')
  expect((await failure({ ...HELLO, timeoutSeconds: 0.05 })).code).toBe('model-timeout')
})

test('no secret reaches a prompt, and a model with no key sends none', async () => {
  await add({ provider: 'anthropic', apiKey: null })
  await setSecret(ADMIN, 'TOKEN', { value: 'hunter2-hunter2', hosts: ['siem.test'] })
  mock.reply('Hi')
  await askModel({ ...HELLO, messages: [{ role: 'user', text: 'Log: token=hunter2-hunter2' }] })
  expect(mock.requests[0].last).toBe('Log: token=[secret TOKEN]')
  expect(mock.requests[0].headers).not.toHaveProperty('x-api-key')
})

test('reasoning goes back with its call, and broken arguments inside valid JSON', async () => {
  await add()
  mock.reply({ reasoning: 'First edit.', calls: [{ name: 'x', arguments: '{"a' }] }, 'Hi')
  const { calls, reasoning } = await askModel(HELLO)
  await askModel({ ...HELLO, messages: [{ role: 'assistant', text: '', calls, reasoning }] })
  const [{ reasoning_content, tool_calls }] = mock.requests[1].body.messages
  expect(reasoning_content).toBe('First edit.')
  expect(JSON.parse(tool_calls[0].function.arguments)).toEqual({ unreadable_arguments: '{"a' })
})

test('JSON is checked, and never repaired', async () => {
  await add()
  const schema = { type: 'object', required: ['n'], properties: { n: { type: 'integer' } } }
  mock.reply('```json\n{"n": 1}\n```', '{"n": 1,}', '{"n": "1"}', { text: '{"n": 1}', finish: 'length' })
  expect(await askForJson({ ...HELLO, schema })).toEqual({ n: 1 })
  for (const words of ['not valid JSON (line 1, column 9)', 'n must be integer', 'cut off']) {
    expect((await failure({ ...HELLO, schema }, askForJson)).message).toContain(words)
  }
  await expect(askForJson({ ...HELLO, schema: { requried: ['n'] } })).rejects.toThrow('requried')
  expect(mock.requests).toHaveLength(4)
})
