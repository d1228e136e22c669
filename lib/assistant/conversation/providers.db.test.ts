import { randomUUID } from 'node:crypto'
import { afterAll, beforeEach, expect, test } from 'vitest'
import { createWorkflow } from '@/lib/engine/library/workflows'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { addModel } from '@/lib/platform/models/manage'
import { useDatabase } from '@/test/database'
import { startMockModel } from '@/test/mock-model'
import { workflow } from '@/test/workflows'
import { talk } from '../scenarios/talk'

useDatabase()
const mock = await startMockModel()
afterAll(() => mock.close())
let [workflowId, chat] = []

beforeEach(async () => {
  mock.reset()
  const id = randomUUID()
  const editor = await db().user.create({
    data: { id, name: 'E', email: `${id}@example.com`, role: 'editor' },
  })
  workflowId = (await createWorkflow(editor, workflow({ a: {} }, []))).id
  chat = await talk(editor, workflowId)
})

async function use(model, provider = model.startsWith('claude') ? 'anthropic' : 'openai-compatible') {
  await db().languageModel.deleteMany()
  await addModel(COMMAND_LINE, { provider, model, baseUrl: mock.baseUrl, contextWindow: 200_000 })
}

/** A proposal, which changes the system prompt of the next turn. */
async function editingTurn(name) {
  const ops = [{ op: 'update_node', id: 'a', set: { name } }]
  const calls = [{ name: 'workflow.edit', arguments: { workflowId, baseRevision: 1, ops } }]
  mock.reply(
    { reasoning: `Thought before ${name}`, calls },
    { reasoning: `Thought after ${name}`, text: `Named ${name}.` },
  )
  const said = await chat.say(`Name it ${name}`)
  expect([said.error, said.text.trim()]).toEqual([null, `Named ${name}.`])
  return said
}
const refusals = () => mock.requests.flatMap(({ refusal }) => refusal ?? [])
const thoughtsSent = () => mock.requests.at(-1).text.match(/Thought \w+ \w/g) ?? []

const ALL = ['Thought before X', 'Thought after X', 'Thought before Y']
test.each([
  ['deepseek-flash', undefined, ALL],
  ['deepseek-flash', 'anthropic', ALL],
  ['gemini-3.5-flash', undefined, ALL],
  ['claude-sonnet-5', undefined, ALL],
  ['claude-opus-5-5', undefined, ['Thought before Y']],
])(
  '%s (%s) gets its reasoning back over stored turns, and the page gets none',
  async (model, provider, thoughts) => {
    await use(model, provider)
    await editingTurn('X')
    const { view } = await editingTurn('Y')
    expect([refusals(), thoughtsSent()]).toEqual([[], thoughts])
    expect(JSON.stringify(view)).not.toContain('Thought')
  },
)

test('Claude 5.5 goes on under another name, where its refusal tells what it is', async () => {
  await use('house-model', 'anthropic')
  mock.actAs('claude-opus-5-5')
  await editingTurn('X')
  await editingTurn('Y')
  expect(thoughtsSent()).toEqual(['Thought before Y'])
})

test('a conversation goes on from model to model, and none gets another’s reasoning', async () => {
  const models = { A: 'claude-opus-5', B: 'deepseek-flash', C: 'gemini-3.5-flash', D: 'gpt-5.6' }
  for (const [name, model] of Object.entries(models)) {
    await use(model)
    // DeepSeek asks only for what it said itself.
    mock.reset()
    await editingTurn(name)
    expect([refusals(), thoughtsSent()]).toEqual([[], [`Thought before ${name}`]])
  }
})

test.each([
  ['deepseek-flash', 'openai-compatible', 'deepseek-flash', ['Thought in 0']],
  ['deepseek-flash', 'anthropic', 'deepseek-flash', ['Thought in 0']],
  ['house-model', 'openai-compatible', 'deepseek-flash', ['Thought in 0']],
  ['house-model', 'openai-compatible', 'gemini-3.5-flash', ['Thought in 0']],
  ['claude-opus-5', 'anthropic', 'claude-opus-5', []],
])('a turn that 0.1.0 left half done goes on with %s (%s, %s)', async (model, provider, real, thoughts) => {
  await use(model, provider)
  mock.actAs(real)
  const call = { id: 'old_1', name: 'workflow.list', argumentsText: '{}', reasoning: 'Thought in 0.1.0' }
  const entries = [
    { kind: 'user', text: 'Hello', files: [] },
    { kind: 'reply', text: 'Hello to you.', calls: [], tokens: 10, cutOff: false },
    { kind: 'user', text: 'List them', files: [] },
    { kind: 'reply', text: '', calls: [call], tokens: 20, cutOff: false },
  ]
  const conversationId = chat.id
  await db().conversationTurn.create({ data: { conversationId, number: 1, status: 'waiting', model } })
  await db().conversationMessage.createMany({
    data: entries.map((entry, at) => ({
      conversationId,
      turn: 1,
      seq: at + 1,
      bodyJson: JSON.stringify(entry),
    })),
  })
  mock.reply('There is one.')
  const { error, text } = await chat.say({ confirm: { turn: 1, allow: true } })
  expect([error, text, thoughtsSent()]).toEqual([null, 'There is one.', thoughts])
})

test('what Ollama wrote to a prompt that it cut is neither shown nor run', async () => {
  await use('qwen3:8b')
  mock.actAs('qwen3:8b', { window: 2048 })
  mock.reply({ text: 'Not affected.', calls: [{ name: 'workflow.create', arguments: { name: 'New' } }] })
  const { status, error, entries, partial } = await chat.say('Are we affected?')
  expect([status, entries.length, partial]).toEqual(['failed', 1, ''])
  expect(error.message.en).toMatch(/window of 2,048.*OLLAMA_CONTEXT_LENGTH/)
})
