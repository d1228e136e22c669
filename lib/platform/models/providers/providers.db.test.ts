import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { setSecret } from '@/lib/platform/secrets/secrets'
import { useDatabase } from '@/test/database'
import { startMockModel } from '@/test/mock-model'
import { person } from '@/test/runs'
import { askForText, askModel } from '../gateway'
import { addModel } from '../manage'
import { allModels } from '../models'
import { testModel } from '../probe'

useDatabase()

const ADMIN = person('admin')
const TOOLS = [{ name: 'look', description: 'Looks.', schema: { type: 'object' } }]
const LOOKS = { reasoning: 'I should look first.', calls: [{ name: 'look' }, { name: 'look' }] }
const mock = await startMockModel()
afterAll(() => mock.close())
beforeEach(async () => {
  mock.reset()
  mock.always('OK')
  await db().languageModel.deleteMany()
})

function add(model, rest = {}) {
  const provider = model.startsWith('claude') ? 'anthropic' : 'openai-compatible'
  return addModel(ADMIN, { provider, model, baseUrl: mock.baseUrl, contextWindow: 131_072, ...rest })
}
const user = (text) => ({ role: 'user', text })
const askText = (text) => askForText({ purpose: 'node', messages: [user(text)] })
const says = (message) => ({ status: 400, body: { error: { message } } })
const refusals = () => mock.requests.flatMap(({ refusal }) => refusal ?? [])
const lastReplySent = () => mock.requests.at(-1).body.messages.findLast(({ role }) => role === 'assistant')

/** The scripted reply, then a request that carries it back. */
async function twoTurns(reply, between = async () => {}) {
  mock.reply(reply)
  const request = { purpose: 'assistant', tools: TOOLS, messages: [user('Go')] }
  const { text, calls, reasoning } = await askModel(request)
  await between()
  const results = calls.map(({ id, name }) => ({ role: 'tool', callId: id, name, text: 'Seen' }))
  const messages = [user('Go'), { role: 'assistant', text, calls, reasoning }, ...results]
  return askModel({ ...request, messages })
}

test('an open Qwen3 model answers a node, which shows no stream', async () => {
  await add('qwen3-32b')
  expect(await askText('Hello')).toBe('OK')
})

test.each([
  ['stream_options is not permitted', 'stream_options'],
  ['Your organization must be verified to stream this model.', 'stream'],
])('after “%s” the request is sent without %s', async (words, member) => {
  await add('own')
  mock.reply(says(words))
  expect(await askText('Hello')).toBe('OK')
  expect(mock.requests.map(({ body }) => member in body)).toEqual([true, false])
})

test('a refusal that OpenRouter passes on is quoted in the provider’s words', async () => {
  await add('own')
  const metadata = { raw: JSON.stringify({ error: { message: 'The region is closed.' } }) }
  mock.reply({ status: 400, body: { error: { message: 'Provider returned error', metadata } } })
  await expect(askText('Hello')).rejects.toThrow('The region is closed.')
})

describe('OpenAI', () => {
  test.each([
    ['gpt-5.6-terra', 'gpt-5.6-terra', ['none']],
    ['our-deployment', 'gpt-5.6-sol', [undefined, 'none']],
    ['gpt-6-sol', 'gpt-6-sol', [undefined, 'none']],
    ['gpt-5', 'gpt-5', [undefined]],
  ])('%s takes tools, and keeps its reasoning without them', async (name, real, efforts) => {
    await add(name)
    mock.actAs(real)
    await askModel({ purpose: 'assistant', tools: TOOLS, messages: [user('Go')] })
    await askText('Hello')
    expect(mock.requests.map(({ body }) => body.reasoning_effort)).toEqual([...efforts, undefined])
  })
})

describe('reasoning', () => {
  test('of Claude goes back block for block, each in its place', async () => {
    await add('claude-opus-5')
    await twoTurns({ ...LOOKS, text: 'One moment.', redacted: 'AAAA', thinksLate: true })
    expect(lastReplySent().content).toMatchObject([
      { type: 'redacted_thinking', data: 'AAAA' },
      { type: 'text', text: 'One moment.' },
      { type: 'thinking', thinking: LOOKS.reasoning },
      { type: 'tool_use' },
      { type: 'tool_use' },
    ])
    expect(refusals()).toEqual([])
  })

  test('goes back in the member that it came in, OpenRouter’s block by block', async () => {
    await add('google/gemini-3.5-flash')
    const search = { type: 'reasoning.server_tool_call', index: 0, tool_name: 'search', result: 'None' }
    const details = [
      { type: 'reasoning.text', index: 0, text: 'I should ' },
      { type: 'reasoning.text', index: 0, text: 'look.' },
      { type: 'reasoning.text', index: 0, signature: 'S' },
      { type: 'reasoning.text', index: 0, text: 'Twice.', signature: 'T' },
      { ...search, arguments: 'a' },
      { ...search, arguments: 'b' },
      { type: 'reasoning.encrypted', index: 0, data: 'AAAA' },
    ]
    await twoTurns({ ...LOOKS, member: 'reasoning', details })
    expect(lastReplySent()).toEqual({
      role: 'assistant',
      content: null,
      tool_calls: expect.any(Array),
      reasoning: LOOKS.reasoning,
      reasoning_details: [{ ...details[2], text: 'I should look.' }, ...details.slice(3)],
    })
    expect(mock.requests.at(-1).text).not.toContain('thought_signature')
  })

  test.each([
    ['kimi-k2.5', 0],
    ['own', 1],
  ])('is stood in for on a call that Kimi, named %s, made without any', async (name, refused) => {
    await add(name)
    mock.actAs('kimi-k2.5')
    expect((await twoTurns({ calls: LOOKS.calls })).text).toBe('OK')
    expect(refusals()).toHaveLength(refused)
  })

  test.each([
    ['own', "'messages.1' : property 'reasoning_content' is unsupported"],
    ['claude-other', 'messages.1.content.0: Invalid `signature` in `thinking` block'],
  ])('is left out once %s refuses it', async (name, words) => {
    await add(name)
    expect((await twoTurns(LOOKS, async () => mock.reply(says(words)))).text).toBe('OK')
    expect(mock.requests.map(({ text }) => text.includes(LOOKS.reasoning))).toEqual([false, true, false])
  })

  test('is left out when it holds what has since become a secret', async () => {
    await add('own')
    const secret = { value: 'hunter2-hunter2', hosts: ['example.test'] }
    await twoTurns({ ...LOOKS, reasoning: `It is ${secret.value}` }, () => setSecret(ADMIN, 'TOKEN', secret))
    expect(mock.requests.at(-1).text).not.toContain(secret.value)
  })
})

describe('a server with a window of 4,096', () => {
  const [ENGLISH, CHINESE] = ['The gateway passed its routine health check. ', '网关通过了例行的健康检查。']
  beforeEach(() => add('qwen3:8b'))

  test.each([
    [{}, ENGLISH.repeat(2500), 'window of 4,096'],
    [{}, ENGLISH.repeat(420), 'window of 4,096'],
    [{ cutsTo: 'window' }, CHINESE.repeat(480), 'window of 4,096'],
    [{ hidden: true, cutsTo: 'window' }, ENGLISH.repeat(2500), 'read 4,096 of about'],
    [{ hidden: true }, CHINESE.repeat(480), 'read 2,050 of about'],
    [{ hidden: true, window: 6000 }, ENGLISH.repeat(620), 'read 3,002 of about'],
  ])('%j: the reply to a prompt that it cut is not used (%#)', async (settings, prompt, words) => {
    mock.actAs('qwen3:8b', settings)
    const { code, message } = await askText(prompt).then(expect.unreachable, (error) => error)
    expect([code, message]).toEqual(['prompt-too-long', expect.stringContaining(words)])
    expect(message).toContain('OLLAMA_CONTEXT_LENGTH')
  })

  test('nor is one after it dropped the first message, or wrote past its window', async () => {
    const messages = [user(ENGLISH.repeat(40)), { role: 'assistant', text: 'Yes' }, user(ENGLISH.repeat(380))]
    await expect(askModel({ purpose: 'assistant', messages })).rejects.toThrow('window of 4,096')
    mock.reply({ text: 'At last', usage: { output: 3000 } })
    await expect(askText(ENGLISH.repeat(200))).rejects.toThrow('window of 4,096')
  })

  test.each([ENGLISH.repeat(400), CHINESE.repeat(460)])(
    'a prompt that just fits is answered (%#)',
    async (prompt) => {
      expect(await askText(prompt)).toBe('OK')
    },
  )
})

describe('the connection test', () => {
  const CHECKS = { reasoning: 'A call is wanted.', calls: [{ name: 'connection.check' }] }

  test.each(['deepseek-flash', 'qwen3-32b', 'gpt-5.6', 'gemini-3.5-flash', 'claude-opus-5-5'])(
    'has %s call a tool and answer its result',
    async (name) => {
      const { id } = await add(name)
      mock.reply(
        { ...CHECKS, usage: { input: 50, output: 5 } },
        { text: 'OK', usage: { input: 70, output: 1 } },
      )
      expect(await testModel(ADMIN, id)).toMatchObject({ calledTool: true, usage: { input: 120, output: 6 } })
      expect(mock.requests.map(({ last }) => last)).toEqual([expect.any(String), 'OK'])
    },
  )

  test('says when the tool was not called, and fails on a second turn that is refused', async () => {
    const { id } = await add('own')
    expect(await testModel(ADMIN, id)).toMatchObject({ calledTool: false })
    mock.reply(CHECKS, says('Unknown role: tool'))
    await expect(testModel(ADMIN, id)).rejects.toThrow(/plain prompt.*Unknown role/)
    mock.always({ status: 404 })
    await expect(testModel(ADMIN, id)).rejects.toMatchObject({ code: 'model-request-refused' })
  })

  test.each([
    ['gpt-6-astra', 'model-tools-refused', '/v1/responses'],
    ['qwen3:8b', 'model-window-smaller', '4,096, not the 131,072'],
  ])('fails for %s', async (name, code, words) => {
    const { id } = await add(name)
    await expect(testModel(ADMIN, id)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(words),
    })
  })
})

test('DeepSeek’s retired names give way to their successor', async () => {
  const at = { baseUrl: 'https://api.deepseek.com', contextWindow: null }
  expect(await add('deepseek-flash', at)).toMatchObject({ contextWindow: 1_000_000, warnings: [] })
  for (const name of ['deepseek-chat', 'deepseek-reasoner']) {
    await expect(add(name, at)).rejects.toMatchObject({ code: 'context-window-needed' })
    const { warnings } = await add(name, { baseUrl: at.baseUrl })
    expect(warnings).toEqual([{ code: 'model-retired', message: expect.stringContaining('deepseek-flash') }])
    expect((await add(name)).warnings).toEqual([])
  }
})

test('a model of an earlier release takes today’s bundled figures, or keeps its own if it has none', async () => {
  const { catalog } = await add('deepseek-v4-pro', {
    baseUrl: 'https://api.deepseek.com',
    contextWindow: null,
  })
  const price = { input: 0.435, output: 0.87 }
  await db().languageModel.updateMany({ data: { catalogJson: JSON.stringify({ ...catalog, price }) } })
  expect(await allModels()).toMatchObject([{ price: { input: 1.32, output: 3.96 } }])
  await db().languageModel.updateMany({ data: { model: 'deepseek-chat' } })
  expect(await allModels()).toMatchObject([{ price, contextWindow: 1_000_000 }])
})

test.each([
  [2000, 7000, 9000],
  [4500, 4400, 4500],
])('%i tokens and %i cached ones that are counted apart are no cut', async (input, cached, recorded) => {
  await add('own')
  mock.reply({ text: 'OK', usage: { input, cached, output: 1 } })
  const messages = [user('The gateway passed its routine health check. '.repeat(1000))]
  expect((await askModel({ purpose: 'node', messages })).usage.input).toBe(recorded)
})
