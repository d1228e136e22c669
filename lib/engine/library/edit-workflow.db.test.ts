import { describe, expect, it } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { ANALYST, person, storeRevision } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { editWorkflow } from './edit-workflow'
import { createWorkflow, getDraft } from './workflows'

useDatabase()

const [LI, WANG] = [person('editor', 'Li'), person('editor', 'Wang')]
const range = (length) => Array.from({ length }, (_, index) => index)
const set = (id, fields) => [{ op: 'update_node', id, set: fields }]

async function draft(count = 3) {
  const nodes = Object.fromEntries(range(count).map((index) => [`n${index}`, {}]))
  const { id } = await createWorkflow(LI, workflow(nodes, ['n0>n1']))
  const edit = (actor, baseRevision, ops, rest = {}) =>
    editWorkflow(actor, id, { baseRevision, ops, ...rest })
  const held = async (...args) => {
    const { revision } = await getDraft(id)
    const error = await edit(...args).catch((thrown) => thrown)
    expect(error).toMatchObject({ code: 'held', kind: 'conflict' })
    expect((await getDraft(id)).revision).toBe(revision)
    return error.details
  }
  const node = async (nodeId) => (await getDraft(id)).definition.nodes.find((each) => each.id === nodeId)
  return { id, edit, held, node }
}

function ageHolds(workflowId, seconds) {
  return db().$executeRaw`
    UPDATE "EditHold" SET "expiresAt" = "expiresAt" - make_interval(secs => ${seconds})
    WHERE "workflowId" = ${workflowId}`
}

it('keeps all of 30 parallel edits to different nodes, each with its audit row', async () => {
  const { id, edit } = await draft(30)
  const replies = await Promise.all(
    range(30).map((n) => edit(n % 2 ? LI : WANG, 1, set(`n${n}`, { name: `${n}` }))),
  )
  expect(new Set(replies.map(({ revision }) => revision))).toEqual(new Set(range(30).map((n) => n + 2)))
  expect((await getDraft(id)).definition.nodes.map(({ name }) => name)).toEqual(range(30).map(String))
  expect(await db().auditEvent.count({ where: { subjectId: id, action: 'workflow.edited' } })).toBe(30)
})

it('lets one of 10 parallel edits to a field win, also when one person makes them', async () => {
  const { edit, node } = await draft()
  const results = await Promise.allSettled(range(10).map((n) => edit(LI, 1, set('n0', { name: `${n}` }))))
  expect(results.filter(({ reason }) => reason?.code === 'held')).toHaveLength(9)
  expect((await node('n0')).name).toBe(`${results.findIndex(({ status }) => status === 'fulfilled')}`)
})

it('shows a held writer every unseen change, and which of them clash', async () => {
  const { edit, held } = await draft()
  await edit(WANG, 1, set('n0', { description: 'other field' }))
  await edit(WANG, 2, set('n0', { name: 'theirs' }), { editId: 'w' })
  expect(await held(LI, 1, set('n0', { name: 'mine' }))).toMatchObject({
    revision: 3,
    unseen: [
      { revision: 2, clashes: false },
      { revision: 3, clashes: true, author: 'Wang', editId: 'w', ops: set('n0', { name: 'theirs' }) },
    ],
  })
})

it('holds an edit to what has been removed or renamed, and cannot force it', async () => {
  const { edit, held } = await draft()
  await edit(WANG, 1, [{ op: 'remove_node', id: 'n1' }])
  await edit(WANG, 2, [{ op: 'rename_node', id: 'n2', to: 'z' }])
  await held(LI, 1, [{ op: 'remove_edge', from: 'n0', to: 'n1' }])
  await held(LI, 1, [{ op: 'add_edge', edge: { from: 'n0', to: 'n2' } }])
  const ops = set('n1', { name: 'x' })
  const { holdToken } = await held(LI, 1, ops)
  await expect(edit(LI, 1, ops, { holdToken })).rejects.toMatchObject({ code: 'unknown-node' })
})

it('refuses, and writes nothing, when the check cannot be made or a limit would be passed', async () => {
  const { id, edit } = await draft(2000)
  const rename = set('n0', { name: 'x' })
  for (const [code, ...args] of [
    ['forbidden', ANALYST, 1, rename],
    ['unknown-revision', LI, 2, rename],
    ['unknown-revision', LI, 0, rename],
    ['unknown-revision', LI, 2 ** 40, rename],
    ['invalid-input', LI, undefined, rename],
    ['unknown-node', LI, 1, [...rename, ...set('ghost', {})]],
    ['workflow-too-large', LI, 1, [{ op: 'add_node', node: { id: 'one_more' } }]],
    ['workflow-too-large', LI, 1, set('n0', { description: 'x'.repeat(10 * 2 ** 20) })],
  ]) {
    await expect(edit(...args)).rejects.toMatchObject({ code })
  }
  expect(await db().workflowRevision.count({ where: { workflowId: id } })).toBe(1)
})

it('does not merge past a revision that it knows nothing about', async () => {
  const { id, edit, held } = await draft()
  const { definition } = await getDraft(id)
  await storeRevision(id, definition)
  await storeRevision(id, definition)
  await held(LI, 1, set('n0', { name: 'x' }))
  await db().workflowRevision.deleteMany({ where: { workflowId: id, revision: 2 } })
  await expect(edit(LI, 1, set('n0', { name: 'x' }))).rejects.toMatchObject({ code: 'history-incomplete' })
})

describe('an editId', () => {
  const ops = [{ op: 'add_edge', edge: { from: 'n1', to: 'ghost' } }]

  it('gives the first reply to every repeat, in parallel or after later edits', async () => {
    const { id, edit } = await draft()
    const replies = await Promise.all(range(8).map(() => edit(LI, 1, ops, { editId: 'e' })))
    await edit(WANG, 2, [{ op: 'remove_edge', from: 'n1', to: 'ghost' }])
    replies.push(await edit(LI, 1, ops, { editId: 'e' }))
    expect(replies[0].problems.map(({ code }) => code)).toContain('unknown-node')
    expect(replies).toEqual(range(9).map(() => ({ revision: 2, problems: replies[0].problems })))
    expect((await getDraft(id)).revision).toBe(3)
  })

  it('belongs to its writer, who cannot use it for something else', async () => {
    const { edit, node } = await draft()
    await edit(LI, 1, ops, { editId: '1' })
    await expect(edit(LI, 2, set('n0', { name: 'x' }), { editId: '1' })).rejects.toMatchObject({
      code: 'edit-id-reused',
    })
    await edit(WANG, 2, set('n0', { description: 'y' }), { editId: '1' })
    expect(await node('n0')).toEqual({ id: 'n0', type: 'set', values: {}, description: 'y' })
  })
})

const MINE = set('n0', { name: 'mine' })

async function heldDraft() {
  const opened = await draft()
  await opened.edit(WANG, 1, set('n0', { name: 'theirs', description: 'theirs' }))
  return { ...opened, holdToken: (await opened.held(LI, 1, MINE, { editId: 'e' })).holdToken }
}

describe('a hold token', () => {
  it('overrides under the same editId until just before its time, whatever happens to other nodes', async () => {
    const { id, edit, node, holdToken } = await heldDraft()
    await edit(WANG, 2, set('n1', { name: 'elsewhere' }))
    await ageHolds(id, 90)
    const reordered = [{ set: { name: 'mine' }, id: 'n0', op: 'update_node' }]
    expect((await edit(LI, 1, reordered, { holdToken, editId: 'e' })).revision).toBe(4)
    expect(await node('n0')).toMatchObject({ name: 'mine', description: 'theirs' })
  })

  it('works once, also in parallel', async () => {
    const { edit, holdToken } = await heldDraft()
    const results = await Promise.allSettled(range(5).map(() => edit(LI, 1, MINE, { holdToken })))
    expect(results.filter(({ reason }) => reason?.details.tokenRefused === 'used')).toHaveLength(4)
  })

  it('expires after 120 s, and the new hold has a token that works', async () => {
    const { id, edit, held, holdToken } = await heldDraft()
    await ageHolds(id, 120)
    const again = await held(LI, 1, MINE, { holdToken })
    expect(again.tokenRefused).toBe('expired')
    expect((await edit(LI, 1, MINE, { holdToken: again.holdToken })).revision).toBe(3)
  })

  it('serves no other person, operations or workflow, and is not spent by their attempts', async () => {
    const [{ edit, held, holdToken }, other] = [await heldDraft(), await heldDraft()]
    const namesake = { ...LI, id: 'another-account' }
    expect((await held(namesake, 1, MINE, { holdToken })).tokenRefused).toBe('unknown')
    expect((await other.held(LI, 1, MINE, { holdToken })).tokenRefused).toBe('unknown')
    expect((await held(LI, 1, set('n0', { name: 'else' }), { holdToken })).tokenRefused).toBe('other-ops')
    expect((await edit(LI, 1, MINE, { holdToken })).revision).toBe(3)
  })

  it.each(['name', 'description'])('is void once the node’s %s changes again', async (key) => {
    const { edit, held, holdToken } = await heldDraft()
    await edit(WANG, 2, set('n0', { [key]: 'again' }))
    expect((await held(LI, 1, MINE, { holdToken })).tokenRefused).toBe('changed-again')
  })

  it('does not reach back to changes that its hold did not show', async () => {
    const { edit, held } = await heldDraft()
    await edit(WANG, 2, set('n0', { name: 'again' }))
    const { holdToken } = await held(LI, 2, MINE)
    expect((await held(LI, 1, MINE, { holdToken })).tokenRefused).toBe('changed-again')
  })
})

describe('seenRevisions', () => {
  it('passes over one’s own edits', async () => {
    const { edit, held } = await draft()
    await edit(LI, 1, MINE)
    await held(LI, 1, set('n0', { name: 'later' }))
    expect((await edit(LI, 1, set('n0', { name: 'later' }), { seenRevisions: [2] })).revision).toBe(3)
  })

  it('passes over someone else’s only where, and just after, it was overridden', async () => {
    const { id, edit, held, holdToken } = await heldDraft()
    const claim = { seenRevisions: range(10) }
    await held(LI, 1, MINE, claim)
    await edit(LI, 1, MINE, { holdToken })
    expect((await edit(LI, 1, set('n0', { name: 'queued' }), claim)).revision).toBe(4)
    await held(LI, 1, set('n0', { description: 'not overridden' }), claim)
    await ageHolds(id, 120)
    await held(LI, 1, set('n0', { name: 'late' }), claim)
  })

  it('does not pass over a change made after the override', async () => {
    const { edit, held, holdToken } = await heldDraft()
    await edit(LI, 1, MINE, { holdToken })
    await edit(WANG, 3, set('n0', { name: 'again' }))
    const { unseen } = await held(LI, 1, MINE, { seenRevisions: range(10) })
    expect(unseen.filter(({ clashes }) => clashes).map(({ revision }) => revision)).toEqual([4])
  })
})
