import { randomUUID } from 'node:crypto'
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { createWorkflow, getDraft } from '@/lib/engine/library/workflows'
import { startWorker } from '@/lib/engine/runs/worker'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { setActive } from '@/lib/platform/accounts/users'
import { db } from '@/lib/platform/db/client'
import { addModel, changeModel } from '@/lib/platform/models/manage'
import { useDatabase } from '@/test/database'
import { freePort } from '@/test/free-port'
import { startMockModel } from '@/test/mock-model'
import { workflow } from '@/test/workflows'
import { saveRules } from '../rules/rules'
import { talk } from '../scenarios/talk'
import { saveSkill } from '../skills/change-skills'
import { CAPS } from './calls'
import { acceptProposal, rejectProposal } from './decide'
import { addFile } from './files'
import { createConversation, deleteConversation, listConversations } from './store'
import { startTurn, stopTurn } from './turns'
import { getConversation } from './view'
import { watchConversation } from './watch'

const outside = vi.hoisted(() => vi.fn(async () => ({ text: 'Blocked.', data: null, files: [] })))
vi.mock('@/lib/engine/tools/mcp/tools', async (original) => {
  const tool = (name, hints) => ({
    name,
    hints,
    role: 'editor',
    description: { en: name, zh: name },
    schema: { type: 'object' },
    send: outside,
  })
  return {
    ...(await original()),
    mcpTools: async () => [tool('mcp.wall.block', {}), tool('mcp.wall.list', { readOnlyHint: true })],
  }
})

useDatabase()
const mock = await startMockModel()
const MODEL = { provider: 'openai-compatible', model: 'mock', baseUrl: mock.baseUrl, contextWindow: 200_000 }
let [modelId, worker, editor, workflowId, chat] = []

const person = (role) =>
  db().user.create({ data: { id: randomUUID(), name: role, email: `${randomUUID()}@example.com`, role } })
const setModel = (change) => changeModel(COMMAND_LINE, modelId, { ...MODEL, apiKey: null, ...change })
const call = (name, args = {}) => ({ name, arguments: args })
const calling = (...calls) => ({ calls })
const edit = (...ops) => call('workflow.edit', { workflowId, baseRevision: 1, ops })
const rename = (name, id = 'a') => ({ op: 'update_node', id, set: { name } })
const faults = ({ entries }) => entries.flatMap(({ fault }) => fault?.code ?? [])
const sent = () => mock.requests.at(-1)
const revision = async () => (await getDraft(workflowId)).revision
const refuses = (work, code) => expect(work).rejects.toMatchObject({ code })

async function proposal(...ops) {
  mock.reply(calling(edit(...ops)))
  return (await chat.say('Change it')).view.proposals.at(-1)
}

beforeAll(async () => {
  await installBuiltIns()
  modelId = (await addModel(COMMAND_LINE, MODEL)).id
  worker = await startWorker()
})
afterAll(async () => {
  await worker.stop()
  await mock.close()
})
beforeEach(async () => {
  mock.reset()
  mock.always('Done.')
  outside.mockClear()
  await setModel({})
  editor = await person('editor')
  workflowId = (await createWorkflow(editor, workflow({ a: {}, b: {} }, ['a>b']))).id
  chat = await talk(editor, workflowId)
})

describe.each(['openai-compatible', 'anthropic'])('a broken call from %s', (provider) => {
  beforeEach(() => setModel({ provider }))

  test('never runs when cut off, nor does its whole sibling', async () => {
    mock.reply({
      ...calling(call('workflow.create', { name: 'Half' }), call('workflow.edit', '{"workflowId":"a')),
      finish: 'length',
    })
    const before = await db().workflow.count()
    const said = await chat.say('Go')
    expect(faults(said)).toEqual(['call-cut-off', 'call-cut-off'])
    expect(sent().last).toMatch(/“workflow.edit” \(call 2 of 2\).*cut off.*character 16/)
    expect([await db().workflow.count(), said.view.proposals]).toEqual([before, []])
  })

  test('is told apart from an unknown tool and from wrong arguments', async () => {
    mock.reply(
      calling(
        call('workflow.list', '{"search":"a",}'),
        call('workflow.publish'),
        call('workflow.edit', { ops: [] }),
      ),
    )
    expect(faults(await chat.say('Go'))).toEqual(['call-unreadable', 'unknown-tool', 'invalid-arguments'])
    expect(sent().text).toMatch(/“workflow.list” is not valid JSON \(line 1, column 15\): Expected/)
  })
})

describe('a failing model leaves the conversation usable', () => {
  test.each([
    ['empty-reply', { empty: true }],
    ['model-key-refused', { status: 401 }],
    ['model-stream-broken', { text: 'A reply that never gets to its end', breakAfter: 2 }],
    ['model-rate-limited', { status: 429, headers: { 'retry-after': '86400' } }],
    ['prompt-too-long', { status: 400, body: { error: { message: 'maximum context length exceeded' } } }],
    ['reply-cut-off', { text: 'Half', finish: 'length' }],
    ['model-unreachable', null],
  ])('%s', async (code, reply) => {
    // The gateway remembers a 429 for the model that got it.
    await setModel({ model: code, ...(!reply && { baseUrl: `http://127.0.0.1:${await freePort()}/v1` }) })
    mock.always(reply)
    expect(await chat.say('My request')).toMatchObject({ status: 'failed', error: { code } })
    await setModel({ baseUrl: mock.baseUrl.replace('/v1', `/${code}/v1`) })
    mock.always('Done.')
    expect(await chat.say({ retry: true })).toMatchObject({ status: 'done', text: 'Done.' })
    expect(sent().text.match(/My request|A reply/g)).toEqual(['My request'])
  })

  test('a short 429 is waited out', async () => {
    await setModel({ model: 'busy', baseUrl: mock.baseUrl.replace('/v1', '/busy/v1') })
    mock.reply({ status: 429, headers: { 'retry-after': '0' } })
    expect(await chat.say('Go')).toMatchObject({ status: 'done', text: 'Done.' })
    expect(mock.requests).toHaveLength(2)
  })
})

describe('the caps', () => {
  test('end a turn at its last step', async () => {
    mock.always(calling(call('inventory.list')))
    expect((await chat.say('Go')).error.code).toBe('too-many-steps')
    expect(mock.requests).toHaveLength(CAPS.steps)
  })

  test('end a turn at the third like failure, wherever it breaks and whatever works in between', async () => {
    mock.always(() =>
      calling(call('inventory.list'), call('workflow.list', `{"${'a'.repeat(mock.requests.length)}`)),
    )
    expect((await chat.say('Go')).error.code).toBe('same-failure')
    expect(mock.requests).toHaveLength(3)
  })
})

describe('a proposal', () => {
  test('stores nothing, is built on, and is stored once however often it is accepted', async () => {
    const [add, link] = [
      { op: 'add_node', node: { id: 'c', type: 'set', values: {} } },
      { op: 'add_edge', edge: { from: 'b', to: 'c' } },
    ]
    mock.reply(calling(edit(add)), calling(edit(link), edit(link)))
    const { proposals } = (await chat.say('Add c')).view
    expect(mock.requests[0].system).toContain(workflowId)
    expect(mock.requests[1].last).toMatch(/"stored":false,"storedRevision":1.*"problems":\[\{/)
    expect(proposals).toMatchObject([{ status: 'pending', ops: [add, link], problems: [] }])
    expect(await revision()).toBe(1)
    const replies = await Promise.all([1, 2, 3].map(() => acceptProposal(editor, proposals[0].id)))
    expect([...replies.map((reply) => reply.revision), await revision()]).toEqual([2, 2, 2, 2])
    await refuses(rejectProposal(editor, proposals[0].id), 'proposal-not-pending')
    await chat.say('And?')
    await chat.say('And?')
    expect(sent().text.match(/accepted proposal .{36}. It is stored as revision 2/g)).toHaveLength(1)
  })

  test('cannot be accepted once it is replaced or rejected', async () => {
    const [first, second] = [await proposal(rename('One')), await proposal(rename('Two', 'b'))]
    await rejectProposal(editor, second.id)
    for (const { id } of [first, second]) await refuses(acceptProposal(editor, id), 'proposal-not-pending')
    expect((await proposal(rename('Three'))).ops).toHaveLength(1)
    expect(sent().text).toContain(`rejected proposal ${second.id}`)
    expect(await revision()).toBe(1)
  })

  test('is held like anyone’s edit, and shows what it would overwrite', async () => {
    const { id } = await proposal(rename('Mine'))
    await editWorkflow(COMMAND_LINE, workflowId, { baseRevision: 1, ops: [rename('Theirs')] })
    await refuses(acceptProposal(editor, id), 'held')
    const [{ hold, diff }] = (await getConversation(editor, chat.id)).proposals
    expect(diff.nodes.changed[0].fields).toEqual([{ key: 'name', before: 'Theirs', after: 'Mine' }])
    expect(await revision()).toBe(2)
    expect((await acceptProposal(editor, id, { holdToken: hold.holdToken })).revision).toBe(3)
  })

  test('that no longer fits is withdrawn, and does not block the next', async () => {
    await proposal(rename('Mine', 'b'))
    await editWorkflow(COMMAND_LINE, workflowId, { baseRevision: 1, ops: [{ op: 'remove_node', id: 'b' }] })
    expect((await proposal(rename('A'))).status).toBe('outdated')
    expect(await proposal(rename('A'))).toMatchObject({ status: 'pending', ops: [rename('A')] })
  })
})

describe('permissions', () => {
  test('are those at the time of the call', async () => {
    mock.reply(async () => {
      await db().user.update({ where: { id: editor.id }, data: { role: 'viewer' } })
      return calling(
        edit(rename('X')),
        call('triage.start', { text: 'CVE-2026-40887' }),
        call('workflow.read', { workflowId }),
      )
    })
    expect(faults(await chat.say('Go'))).toEqual(['forbidden', 'forbidden'])
    expect(mock.requests.map(({ tools }) => tools.includes('workflow_edit'))).toEqual([true, false])
    await refuses(startTurn({ ...editor, role: 'viewer' }, chat.id, { text: 'Go' }), 'forbidden')
  })

  test('end with the account: a deactivated user’s turn runs no call and asks no more', async () => {
    mock.reply(async () => {
      await setActive(COMMAND_LINE, editor.id, false)
      return calling(call('mcp.wall.list'), call('workflow.create', { name: 'Late' }))
    })
    const before = await db().workflow.count()
    expect(await chat.say('Go')).toMatchObject({ status: 'failed', error: { code: 'user-deactivated' } })
    expect([mock.requests.length, await db().workflow.count()]).toEqual([1, before])
    expect(outside).not.toHaveBeenCalled()
  })

  test('keep a conversation even from an admin', async () => {
    const [{ id }, admin] = [await proposal(rename('X')), await person('admin')]
    for (const use of [getConversation, stopTurn, deleteConversation, startTurn, addFile])
      await refuses(use(admin, chat.id, { text: 'Go' }), 'conversation-not-found')
    for (const decide of [acceptProposal, rejectProposal])
      await refuses(decide(admin, id), 'proposal-not-found')
    expect(await listConversations(admin)).toEqual([])
    expect(await listConversations(editor, workflowId)).toMatchObject([{ title: 'Change it' }])
  })

  test('let an outside tool change something only once it is allowed, each time', async () => {
    mock.reply(calling(call('mcp.wall.list'), call('mcp.wall.block'), call('mcp.wall.block')))
    expect(await chat.say('Go')).toMatchObject({
      status: 'waiting',
      view: { openCall: { name: 'mcp.wall.block' } },
    })
    expect(outside).toHaveBeenCalledTimes(1)
    expect((await chat.say({ confirm: { turn: 1, allow: true } })).status).toBe('waiting')
    await refuses(chat.say({ confirm: { turn: 1, allow: true } }), 'nothing-to-confirm')
    expect(faults(await chat.say({ confirm: { turn: 2, allow: false } }))).toEqual(['call-declined'])
    expect(outside).toHaveBeenCalledTimes(2)
  })

  test('also when a test run would call it; writing on instead is a no', async () => {
    const wrapper = await createWorkflow(
      editor,
      workflow({ a: { type: 'tool', tool_name: 'mcp.wall.block' } }),
    )
    mock.reply(
      calling(call('workflow.test', { workflowId }), call('workflow.test', { workflowId: wrapper.id })),
    )
    const said = await chat.say('Go')
    expect([said.status, said.view.openCall.argumentsText]).toEqual([
      'waiting',
      expect.stringContaining(wrapper.id),
    ])
    expect(faults((await chat.say('Never mind')).view.turns[0])).toEqual(['call-not-run'])
    expect(outside).not.toHaveBeenCalled()
  })
})

describe('a turn', () => {
  test('runs alone, and can be watched and stopped', async () => {
    mock.reply({ hang: true })
    const starts = await Promise.allSettled([1, 2].map(() => startTurn(editor, chat.id, { text: 'Go \0' })))
    expect(starts.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['turn-running'])
    await vi.waitFor(() => expect(mock.requests).toHaveLength(1))
    const statuses = []
    for await (const { view } of watchConversation(editor, chat.id, new AbortController().signal)) {
      statuses.push(view.turns[0].status)
      await stopTurn(editor, chat.id)
    }
    expect(statuses).toEqual(['running', 'stopped'])
    await starts.find(({ value }) => value).value.finished
    expect((await chat.say('Again')).status).toBe('done')
  })

  test('whose server died is ended, and its open call is not run again', async () => {
    mock.reply(calling(call('mcp.wall.block')))
    await chat.say('Go')
    await db().conversationTurn.updateMany({
      where: { conversationId: chat.id },
      data: { status: 'running', leaseUntil: new Date(0) },
    })
    const { view, status } = await chat.say({ retry: true })
    expect([view.turns[0].error.code, status]).toEqual(['turn-interrupted', 'done'])
    expect(sent().text).toContain('may or may not have taken effect')
    expect(outside).not.toHaveBeenCalled()
  })

  test('uses the rules of its time, and skills on demand', async () => {
    const text = '---\nname: ports\ndescription: For port questions\n---\nList the ports first.'
    await saveSkill(COMMAND_LINE, { files: [{ path: 'SKILL.md', text }] })
    await saveRules(COMMAND_LINE, { text: 'Be terse.', baseVersion: 0 })
    await chat.say('One')
    await saveRules(COMMAND_LINE, { text: 'Be formal.', baseVersion: 1 })
    mock.reply(calling(call('skill.load', { name: 'PORTS' })))
    expect((await chat.say('Two')).view.turns.map(({ rulesVersion }) => rulesVersion)).toEqual([1, 2])
    expect(
      mock.requests.map(({ system }) => system.match(/Be (terse|formal)|List the ports/g).join()),
    ).toEqual(['Be terse', 'Be formal', 'Be formal'])
    expect(sent().system).toContain('ports: For port questions')
    expect(sent().last).toMatch(/^\{.*List the ports first/)
  })
})

describe('in a small window', () => {
  const LOG = 'The gateway passed its routine health check.\n'.repeat(300)
  const summarising = ({ tools }) => tools.length === 0
  beforeEach(() => setModel({ contextWindow: 20_000 }))

  test('compaction keeps rules, open questions, the pending proposal and the recent turn', async () => {
    await saveRules(COMMAND_LINE, { text: 'Be formal.', baseVersion: await db().rulesVersion.count() })
    mock.always((request) => (summarising(request) ? 'A summary.' : 'Done.'))
    mock.reply(calling(call('triage.start', { text: 'CVE-2026-40887' }), edit(rename('X'))))
    let { view } = await chat.say('The first request')
    for (let log = 0; log < 4; log++) view = (await chat.say(`Log ${log}\n${LOG}`)).view
    const { system, text } = sent()
    expect(text).toMatch(/A summary.*Log 3/)
    expect(text).not.toContain('The first request')
    for (const kept of ['Be formal.', view.questions[0].url, view.proposals[0].id])
      expect(system).toContain(kept)
    expect(view.turns[0].entries[0].text).toBe('The first request')
    expect(view.context.used).toBeLessThan(view.context.compactAt)
  })

  test.each([{ status: 401 }, { text: 'Half a summ', finish: 'length' }])(
    'compaction that gets %j loses nothing',
    async (reply) => {
      mock.reply({ text: 'Done.', usage: { input: 19_000, output: 1 } })
      await chat.say(`The first request\n${LOG}${LOG.slice(9000)}`)
      mock.always((request) => (summarising(request) ? reply : 'Done.'))
      const said = await chat.say('Next')
      expect([said.status, faults(said)]).toEqual(['done', ['compaction-failed']])
      expect(sent().text).toContain('The first request')
    },
  )

  test('a long message is refused, and a long file is read in parts to its end', async () => {
    const rows = Array.from({ length: 2500 }, (_, row) => `web-${row},甲`)
    const text = `host,owner\n${rows.join('\n')}`
    await refuses(chat.say(text), 'message-too-long')
    const { id } = await addFile(editor, chat.id, { name: 'hosts.csv', bytes: Buffer.from(text) })
    const parts = []
    mock.always((request) => {
      if (summarising(request)) return 'A summary.'
      parts.push(/^<(data-\w+).*\n([\s\S]*)\n<\/\1>/.exec(request.last)[2])
      const next = /file.read with (\{.*?\})/.exec(request.last)?.[1]
      return next ? calling(call('file.read', next)) : 'Read.'
    })
    expect((await chat.say({ text: 'Count them', fileIds: [id] })).text.trim()).toBe('Read.')
    expect(parts.join('')).toBe(text)
    expect(sent().text).toContain('Count them')
    const other = await createConversation(editor, {})
    await refuses(startTurn(editor, other.id, { fileIds: [id] }), 'file-not-found')
  })

  test('a long result says how to read on', async () => {
    outside.mockResolvedValueOnce({ text: LOG, data: null, files: [] })
    mock.reply(calling(call('mcp.wall.list')))
    await chat.say('Go')
    expect(sent().last).toMatch(/Characters 0 to \d+ of \d+\. This is not all.*file\.read/)
  })
})
