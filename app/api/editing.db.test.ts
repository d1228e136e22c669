import { beforeAll, describe, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { db } from '@/lib/platform/db/client'
import { formWith, ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { workflow } from '@/test/workflows'

useDatabase()
setUpApi()
beforeAll(() => installBuiltIns())

const FILE = workflow({ a: { values: { n: 1 } } }, [], { name: '排查 / "A"' })
const value = (n) => [{ op: 'update_node', id: 'a', set: { values: { n } } }]
const create = async () => `/workflows/${(await ok('POST /workflows', { json: FILE })).id}`

test('an edit is stored, a stale one is held, and its token overrides', async () => {
  const at = await create()
  const first = await ok(`POST ${at}/edits`, { as: 'admin', json: { baseRevision: 1, ops: value(2) } })
  expect(first).toEqual({ revision: 2, problems: [] })
  const json = { baseRevision: 1, ops: value(3), editId: null, holdToken: null }
  const { revision, unseen, holdToken } = await refused(send(`POST ${at}/edits`, { json }), 409, 'held')
  expect({ revision, unseen }).toMatchObject({
    revision: 2,
    unseen: [{ author: 'admin@example.com', ops: value(2) }],
  })
  await ok(`POST ${at}/edits`, { json: { ...json, holdToken } })

  expect((await ok(`GET ${at}/changes?after=2`, { as: 'viewer' })).changes).toMatchObject([{ ops: value(3) }])
  expect((await ok(`GET ${at}/revisions`)).total).toBe(3)
  expect((await ok(`GET ${at}/revisions/1`)).definition).toEqual(FILE)
  expect(await ok(`POST ${at}/test-runs?wait=60`)).toMatchObject({ test: true, output: { n: 3 } })
  expect((await ok(`POST ${at}/trials`, { json: { nodeId: 'a', revision: 2 } })).output).toEqual({ n: 2 })
  expect((await ok(`POST ${at}/publish`, { json: { revision: 2 } })).publishedRevision).toBe(2)
  await ok(`POST ${at}/restore`, { json: { revision: 1, baseRevision: 3 } })
  expect(await ok(`GET ${at}`)).toMatchObject({ revision: 4, publishedRevision: 2, definition: FILE })
})

test('a workflow is copied, archived and brought back', async () => {
  const { id } = await ok(`POST ${await create()}/duplicate`, { json: { name: 'Shelved' } })
  const totals = async () => [
    (await ok('GET /workflows?search=shelved')).total,
    (await ok('GET /workflows?search=shelved&archived=true')).total,
  ]
  await ok(`POST /workflows/${id}/archive`)
  expect(await totals()).toEqual([0, 1])
  await ok(`POST /workflows/${id}/archive`, { json: { archived: false } })
  expect(await totals()).toEqual([1, 0])
})

test('tools are listed and tried', async () => {
  expect((await ok('GET /tools')).tools.map(({ name }) => name)).toContain('triage.read_input')
  const trial = await ok('POST /tools/triage.read_input/trials', {
    json: { args: { text: 'cve-2024-90001' } },
  })
  expect(trial.output.ids).toEqual(['CVE-2024-90001'])
})

test.each([
  ['POST /edits', null, 422, 'invalid-input'],
  ['POST /edits', { baseRevision: '1', ops: value(2) }, 422, 'invalid-input'],
  ['POST /edits', { baseRevision: 1 }, 422, 'invalid-op'],
  ['POST /edits', { baseRevision: 1, ops: value(2), editId: 'a\0' }, 422, 'invalid-input'],
  ['POST /edits', { baseRevision: 9, ops: value(2) }, 422, 'unknown-revision'],
  ['POST /publish', { revision: 2 ** 40 }, 404, 'revision-not-found'],
  ['POST /restore', { revision: 1 }, 422, 'invalid-input'],
  ['POST /archive', { archive: false }, 422, 'invalid-input'],
  ['POST /duplicate', { name: 'a\0' }, 422, 'invalid-input'],
  ['POST /trials', { nodeId: 'a\0' }, 404, 'node-not-found'],
  ['POST /test-runs', [], 422, 'invalid-input'],
  ['GET /changes', undefined, 422, 'invalid-input'],
  ['GET /revisions?page=0', undefined, 422, 'invalid-input'],
  ['GET /revisions/x', undefined, 422, 'invalid-input'],
  ['GET /revisions/2', undefined, 404, 'revision-not-found'],
  ['GET /export?revision=0', undefined, 404, 'revision-not-found'],
])('%s with %j is a %i', async (line, json, status, code) => {
  await refused(send(line.replace(' ', ` ${await create()}`), { json }), status, code)
})

test.each([
  ['GET /workflows?page=x', undefined],
  ['POST /workflows', { ...FILE, formatVersion: 2 }],
  ['POST /workflows', { ...FILE, nodes: [{ id: '' }] }],
  ['POST /workflows/vuln-triage/edits', { baseRevision: 1, ops: value(2), editId: '' }],
])('%s gives the rule that was broken in Chinese too', async (line, json) => {
  const { error } = await (await send(line, { json })).json()
  expect(error.messageI18n.zh).toMatch(/: [须该]/)
})

test.each(['edits', 'restore', 'archive', 'duplicate', 'test-runs', 'trials'])(
  '%s needs an editor and a workflow',
  async (action) => {
    const json = action === 'archive' ? {} : { baseRevision: 1, revision: 1, ops: value(2), nodeId: 'a' }
    await refused(send(`POST ${await create()}/${action}`, { as: 'analyst', json }), 403, 'forbidden')
    await refused(send(`POST /workflows/none/${action}`, { json }), 404, 'workflow-not-found')
  },
)

describe('a file', () => {
  const upload = (content) => ({ body: formWith(content, 'mine.json') })
  const odd = { ...FILE, nodes: [{ id: 'a', type: 'teleport', where: { z: 1, a: '远' } }] }
  const windows = `\uFEFF${JSON.stringify(odd, null, 2).replaceAll('\n', '\r\n')}`

  test.each(['utf8', 'utf16le'])(
    'in %s with a BOM and CRLF comes back out as it went in',
    async (encoding) => {
      const { id, problems } = await ok('POST /workflows', upload(Buffer.from(windows, encoding)))
      expect(problems).toMatchObject([{ nodeId: 'a', message: expect.stringContaining('teleport') }])
      const exported = await send(`GET /workflows/${id}/export`, { as: 'viewer' })
      expect(exported.headers.get('content-disposition')).toContain(encodeURIComponent('排查-a.json'))
      expect(await exported.text()).toBe(`${JSON.stringify(odd, null, 2)}\n`)
    },
  )

  const withNode = (node) => JSON.stringify({ ...FILE, nodes: [...FILE.nodes, node] })

  test.each([
    [400, 'invalid-json', /mine\.json.*line 3, column 13/, '{\r\n  "start": "a",\r\n  "nodes": [,]\r\n}'],
    [400, 'invalid-json', /^mine\.json is empty/, ''],
    [422, 'invalid-definition', /mine\.json.*nodes\.1\.id/, withNode({ type: 'set' })],
    [413, 'code-too-large', /“big”.*512 KB/, withNode({ id: 'big', code: 'x'.repeat(513 * 1024) })],
    [413, 'workflow-too-large', /10 MB/, withNode({ id: 'big', name: 'x'.repeat(10 * 2 ** 20) })],
  ])('is refused with %i %s, the place and the cause', async (status, code, message, content) => {
    const before = await db().workflow.count()
    expect((await refused(send('POST /workflows', upload(content)), status, code)).error.message).toMatch(
      message,
    )
    expect(await db().workflow.count()).toBe(before)
  })
})
