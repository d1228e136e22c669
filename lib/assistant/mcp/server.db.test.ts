import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { strFromU8, unzipSync } from 'fflate'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { issueEdition } from '@/lib/report/editions/issue'
import { editionFile } from '@/lib/report/editions/view'
import { loadCase } from '@/lib/triage/cases/load-case'
import { formWith, ORIGIN, ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { editionIn, seen } from '@/test/editions'
import { startReferenceServer } from '@/test/mcp-servers'
import { ANALYST, answerAll, openTriage } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { unresolvedLinks } from '../rules/unresolved-links'
import { saveSkill } from '../skills/change-skills'
import { toolsFor } from '../tools'

useDatabase()
setUpApi()
beforeAll(() => installBuiltIns())

const ID = 'CVE-2026-40887'
const as = 'admin'

async function connect(role) {
  const fetch = async (_url, { method, body, headers }) =>
    method === 'POST'
      ? send('POST /mcp', { as: role, body, headers: Object.fromEntries(new Headers(headers)) })
      : new Response(null, { status: 405 })
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StreamableHTTPClientTransport(new URL(`${ORIGIN}/api/v1/mcp`), { fetch }))
  const result = (isError) => async (name, args) => {
    const reply = await client.callTool({ name, arguments: args })
    expect(reply.isError, reply.content[0].text).toBe(isError)
    return JSON.parse(reply.content[0].text)
  }
  const names = async () => (await client.listTools()).tools.map(({ name }) => name)
  return { client, names, call: result(undefined), failure: result(true) }
}

describe('the official client', () => {
  test('builds, edits and tests a workflow, and is held when someone else changed the field', async () => {
    const { call, failure } = await connect('editor')
    const nodes = [{ id: 'a', type: 'set', values: { n: 1 } }]
    const { id: workflowId } = await call('workflow_create', { name: 'Backups', nodes })
    const ops = [
      { op: 'add_node', node: { id: 'b', type: 'set', values: { m: '{{ n + 1 }}' } } },
      { op: 'add_edge', edge: { from: 'a', to: 'b' } },
    ]
    expect(await call('workflow_edit', { workflowId, baseRevision: 1, ops })).toEqual({
      revision: 2,
      problems: [],
    })
    expect((await call('workflow_edit', { workflowId, baseRevision: 1, ops })).revision, 'a repeat').toBe(2)
    expect(await call('workflow_read', { workflowId })).toMatchObject({
      revision: 2,
      publishedRevision: null,
      nodes: [{ id: 'a', sets: ['n'] }, { id: 'b' }],
      edges: [{ from: 'a', to: 'b' }],
    })
    expect(await call('workflow_test', { workflowId })).toMatchObject({ test: true, output: { m: 2 } })

    const rename = (name) => ({ baseRevision: 2, ops: [{ op: 'update_node', id: 'b', set: { name } }] })
    await ok(`POST /workflows/${workflowId}/edits`, { as, json: rename('Theirs') })
    const { holdToken, ...held } = await failure('workflow_edit', { workflowId, ...rename('Mine') })
    expect(held).toMatchObject({ error: { code: 'held' }, revision: 3, unseen: [{ clashes: true }] })
    await call('workflow_edit', { workflowId, ...rename('Mine'), holdToken })
    expect((await call('workflow_read_node', { workflowId, nodeId: 'b' })).node.name).toBe('Mine')
    expect((await call('workflow_list', { search: 'backups' })).workflows).toMatchObject([{ revision: 4 }])
  })

  test('is told the tool, the member and the cause of a wrong argument', async () => {
    const { call, failure } = await connect('editor')
    const edit = { workflowId: 'vuln-triage', baseRevision: 1, ops: [{ op: 'remove_node' }] }
    expect((await failure('workflow_edit', edit)).error.message).toMatch(
      /workflow\.edit.*ops\.0\.id.*expected string/,
    )
    expect((await failure('workflow_list', { serach: 'a' })).error.message).toContain('serach')
    const { types } = await call('workflow_node_types', { types: ['ask', 'tool'] })
    expect(types[0].settings.required).toEqual(['prompt', 'fields'])
    expect((await call('workflow_node_types', {})).types.map(({ type }) => type)).toContain('branch')
  })

  test('gets the tools of its role: a viewer only reads, and nobody publishes or answers', async () => {
    const viewer = await connect('viewer')
    const { tools } = await viewer.client.listTools()
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([])
    expect(await viewer.call('workflow_validate', { workflowId: 'vuln-triage' })).toMatchObject({ errors: 0 })
    await expect(viewer.call('workflow_edit', {})).rejects.toThrow('for the viewer role')
    const writing = (await (await connect(as)).names()).filter(
      (name) => !tools.some((tool) => tool.name === name),
    )
    expect(writing).toEqual(['workflow_create', 'workflow_edit', 'workflow_test', 'triage_start'])
  })

  test('starts a triage, relays its questions and fetches the DOCX, never one that a correction outdates', async () => {
    const { client, call, failure } = await connect('analyst')
    const rated = await failure('triage_start', { text: ID, notice: { rating: 'low' } })
    expect(rated.error.message).toContain('rating')
    const run = await call('triage_start', { text: ID, notice: { issuer: '示例市网信办' } })
    expect((await loadCase(run.id)).notice).toMatchObject({ issuer: '示例市网信办' })
    expect(run.verdict).toMatchObject({
      status: 'under_investigation',
      meaning: expect.stringContaining('not known'),
    })
    expect(run.openQuestions[0].url).toBe(`${ORIGIN}/runs/${run.id}#${run.openQuestions[0].id}`)
    const fetchReport = async () => {
      const { content, structuredContent } = await client.callTool({
        name: 'report_produce',
        arguments: { runId: run.id },
      })
      const { contents } = await client.readResource({ uri: content[1].uri })
      expect(strFromU8(unzipSync(Buffer.from(contents[0].blob, 'base64'))['word/document.xml'])).toContain(ID)
      return structuredContent.url
    }
    expect(await fetchReport()).toBe(`${ORIGIN}/api/v1/runs/${run.id}/report?lang=zh`)
    const { reports } = await ok(`POST /runs/${run.id}/close-questions?wait=60`)
    expect(await fetchReport()).toBe(ORIGIN + reports[0].url)
    await ok(`POST /questions/${run.openQuestions[0].id}/correction`, {
      json: { values: { finding: 'yes' } },
    })
    expect(await fetchReport()).toBe(`${ORIGIN}/api/v1/runs/${run.id}/report?lang=zh`)
  })

  test('gets the issued edition, byte for byte, and is told when the triage has moved on', async () => {
    const { client, call } = await connect('viewer')
    const { id: runId } = await openTriage(ID)
    const id = await editionIn('approved', runId)
    const working = `${ORIGIN}/api/v1/runs/${runId}/report`
    expect((await call('report_produce', { runId })).url).toBe(`${working}?lang=zh`)
    await issueEdition(ANALYST, id, await seen(id, { serial: 7 }))
    const { content, structuredContent } = await client.callTool({
      name: 'report_produce',
      arguments: { runId },
    })
    const { fileName, bytes } = await editionFile(id)
    expect(structuredContent).toMatchObject({
      fileName,
      number: expect.stringMatching(/7号$/),
      changedSince: [],
    })
    const { contents } = await client.readResource({ uri: content[1].uri })
    expect(contents[0].blob).toBe(Buffer.from(bytes).toString('base64'))

    await answerAll(runId, { ask_asset_check: { finding: 'no' } })
    expect(await call('report_produce', { runId })).toMatchObject({
      url: `${ORIGIN}/api/v1/editions/${id}/file`,
      verdict: { status: 'under_investigation' },
      note: expect.stringContaining('has changed since'),
    })
    for (const rest of [{ current: true }, { lang: 'en' }]) {
      expect(await call('report_produce', { runId, ...rest })).toMatchObject({
        url: expect.stringContaining(working),
        verdict: { status: 'not_affected' },
        note: expect.stringMatching(/not the issued report.*7号/),
      })
    }
  })

  test('cannot take no record or no match for an all-clear', async () => {
    const { call, failure } = await connect('viewer')
    const unknown = expect.stringMatching(/^unknown/)
    expect(await call('intel_look_up', { vulnerability_id: 'CVE-2099-1234' })).toMatchObject({
      record: unknown,
      knownExploited: unknown,
    })
    await ok('POST /inventories', { body: formWith('host,product,version\nweb-01,nginx,1.2', 'a.csv') })
    const [{ id: inventoryId }] = (await call('inventory_list', {})).inventories
    expect((await call('inventory_match', { inventoryId, vulnerability_id: ID })).meaning).toContain(
      'still unknown',
    )
    const { error } = await failure('inventory_match', { inventoryId, vulnerability_id: 'CVE-2099-1234' })
    expect(error.code).toBe('no-record-to-match')
  })
})

test('a call that is repeated starts one triage', async () => {
  const tool = (await toolsFor(COMMAND_LINE)).find(({ name }) => name === 'triage.start')
  const context = { actor: COMMAND_LINE, signal: AbortSignal.abort(), idempotencyKey: 'call_1' }
  const idOf = async (text) => (await tool.run({ text }, context)).id
  expect(new Set([await idOf(ID), await idOf(ID), await idOf('CVE-2099-1234')]).size).toBe(2)
})

describe('a server that the admin adds', () => {
  const KEY = 'k3y7f3a9c'
  let reference: Awaited<ReturnType<typeof startReferenceServer>>
  const add = async (name, path, role) => {
    const connection = { transport: 'http', url: `${reference.origin}${path}?key=${KEY}` }
    await ok(`PUT /mcp-servers/${name}`, { as, json: { connection, role } })
    return ok(`POST /mcp-servers/${name}/test`, { as })
  }
  const testRun = async (node, input) => {
    const { id, problems } = await ok('POST /workflows', { json: workflow({ a: node }) })
    return { problems, ...(await ok(`POST /workflows/${id}/test-runs?wait=60`, { json: { input } })) }
  }
  const sum = (server) => ({ type: 'tool', tool_name: `mcp.${server}.get-sum`, tool_args: { a: 1, b: 2 } })
  beforeAll(async () => {
    reference = await startReferenceServer()
    await add('ref', '/mcp', 'analyst')
  })
  afterAll(() => reference.close())

  test('serves tool nodes, which send only its arguments, and code nodes', async () => {
    const { output, problems } = await testRun(sum('ref'), { notes: 'private' })
    expect([output.result.text, problems]).toEqual(['The sum of 1 and 2 is 3.', []])
    expect(reference.calls.at(-1).arguments).toEqual({ a: 1, b: 2 })
    const code = "outputs.said = (await tool.run('mcp.ref.echo', { message: 'hi' })).text"
    expect((await testRun({ type: 'javascript', code })).output).toEqual({ said: 'Echo: hi' })
  })

  test('is for its least role and above; for admins, it is out of a workflow’s reach', async () => {
    await add('root', '/mcp', 'admin')
    const analyst = await connect('analyst')
    expect(await analyst.call('mcp_ref_echo', { message: 'a' })).toEqual({ text: 'Echo: a' })
    expect((await analyst.failure('mcp_ref_echo', { message: 'a', limit: 1 })).error.message).toContain(
      'limit',
    )
    expect(await analyst.names()).not.toContain('mcp_root_echo')
    expect(await (await connect('viewer')).names()).not.toContain('mcp_ref_echo')
    expect(await testRun(sum('root'))).toMatchObject({
      problems: [{ code: 'tool-not-set-up' }],
      error: { code: 'forbidden' },
    })
    const trial = (role) =>
      send('POST /tools/mcp.root.echo/trials', { as: role, json: { args: { message: 'a' } } })
    await refused(trial('editor'), 403, 'forbidden')
    expect((await (await trial(as)).json()).output.text).toBe('Echo: a')
  })

  test('once dead, keeps its tools, fails its steps, and leaves its key nowhere', async () => {
    const { failure, tools } = await add('root', '/gone', 'editor')
    expect([failure.code, tools.length > 5]).toEqual(['mcp-unreachable', true])
    expect(await testRun(sum('root'))).toMatchObject({ status: 'failed', error: { code: 'mcp-unreachable' } })
    expect((await testRun(sum('ref'))).status).toBe('succeeded')
    const rows = await Promise.all([
      db().mcpServer.findMany(),
      db().auditEvent.findMany(),
      db().step.findMany(),
    ])
    expect(rows.flat().flatMap(Object.values).join()).not.toContain(KEY)
    const program = { connection: { transport: 'stdio', command: '/no/program' } }
    await refused(send('PUT /mcp-servers/program', { as, json: program }), 403, 'mcp-stdio-off')
  })
})

describe('rules and skills', () => {
  const main = (name, body = '') => `---\nname: ${name}\ndescription: Checks backups\n---\n${body}`

  test('of two saves from one version one is refused, and every version can be had back', async () => {
    const save = (text, baseVersion) => send('PUT /rules', { as, json: { text, baseVersion } })
    await save('第一版', 0)
    const replies = await Promise.all([save('A', 1), save('B', 1)])
    const [won, lost] = await Promise.all(
      replies.sort((a, b) => a.status - b.status).map((reply) => reply.json()),
    )
    expect(lost).toMatchObject({ error: { code: 'rules-changed' }, current: won })
    expect(await ok('POST /rules/restore', { as, json: { version: 1, baseVersion: 2 } })).toEqual({
      version: 3,
      text: '第一版',
    })
    expect(await (await send('GET /rules/export?version=2')).text()).toBe(won.text)
    await refused(send('POST /rules/import', { as, body: formWith('', 'AGENTS.md') }), 422, 'empty-file')
    await ok('POST /rules/import', {
      as,
      body: formWith('\uFEFFUse skills/backups/SKILL.md\r\n', 'AGENTS.md'),
    })
    expect(await ok('GET /rules')).toMatchObject({
      version: 4,
      text: 'Use skills/backups/SKILL.md\n',
      unresolvedLinks: [{ line: 1 }],
    })
    expect((await connect('viewer')).client.getInstructions()).toContain('version 4:\nUse skills')
  })

  test('a skill loads in any case, tells its missing files, and survives export and upload', async () => {
    const files = [
      { path: 'SKILL.md', text: main('Backups', '[a](references/a.md) [b](b.md)') },
      { path: 'References/A.md', text: '清单' },
    ]
    await saveSkill(COMMAND_LINE, { files })
    const { call, failure } = await connect('viewer')
    expect(await call('skill_load', { name: 'BACKUPS' })).toMatchObject({
      references: ['References/A.md'],
      missingFiles: ['b.md'],
    })
    expect((await call('skill_load', { name: 'backups', reference: 'references/a.MD' })).text).toBe('清单')
    expect((await failure('skill_load', { name: 'backups', reference: 'b.md' })).error.message).toContain(
      'References/A.md',
    )
    expect(await unresolvedLinks()).toEqual([{ skill: 'Backups', file: 'SKILL.md', line: 5, target: 'b.md' }])

    const body = formWith(await (await send('GET /skills/backups/export')).arrayBuffer(), 'a.zip')
    await refused(send('POST /skills', { as, body }), 409, 'skill-exists')
    await ok('POST /skills?replace=true', { as, body })
    expect(await ok('GET /skills/backups')).toMatchObject({ revision: 2, files })
  })

  test('a stale save or a rename onto another skill changes nothing', async () => {
    const save = (name, base) =>
      saveSkill(COMMAND_LINE, { files: [{ path: 'SKILL.md', text: main(name) }], base })
    const [first] = [await save('one'), await save('two')]
    await expect(save('TWO', first)).rejects.toMatchObject({ code: 'skill-exists' })
    expect(await save('three', first)).toEqual({ name: 'three', revision: 2 })
    await expect(save('one', first)).rejects.toMatchObject({ code: 'skill-changed' })
    await ok('DELETE /skills/Three', { as })
    await refused(send('GET /skills/three'), 404, 'skill-not-found')
  })
})
