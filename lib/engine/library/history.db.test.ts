import { expect, it } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { applyOps } from '@/lib/workflow/edits/apply'
import { useDatabase } from '@/test/database'
import { ASK, person } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { installBuiltIns } from './built-ins'
import { editWorkflow } from './edit-workflow'
import { changesSince, getRevision, listRevisions, restoreRevision } from './history'
import { createWorkflow, getDraft, getPublished, publishWorkflow } from './workflows'

useDatabase()

const [LI, WANG] = [person('editor', 'Li'), person('editor', 'Wang')]
const FIRST = workflow({ q: ASK, end: { values: { by: '{{ q.by }}' } } }, ['q>end'])
const name = (id, text) => [{ op: 'update_node', id, set: { name: text } }]
const edit = (id, baseRevision, ops, actor = LI) => editWorkflow(actor, id, { baseRevision, ops })

it('reads back every revision of a long history, of which few are snapshots', async () => {
  const { id } = await createWorkflow(LI, FIRST)
  const expected = [FIRST]
  for (let revision = 1; revision <= 120; revision++) {
    const [{ id: current }] = expected.at(-1).nodes
    const ops =
      revision % 7 === 0
        ? [{ op: 'rename_node', id: current, to: `q${revision}` }]
        : name('end', `\0\ud800${revision}`)
    await edit(id, revision, ops)
    expected.push(applyOps(expected.at(-1), ops))
  }
  for (const [index, definition] of expected.entries()) {
    expect(JSON.stringify((await getRevision(id, index + 1)).definition)).toBe(JSON.stringify(definition))
  }
  expect(
    await db().workflowRevision.count({ where: { workflowId: id, definitionJson: { not: null } } }),
  ).toBe(2)

  const pages = await Promise.all([1, 2, 3, 4].map((page) => listRevisions(id, page)))
  expect(pages.flatMap(({ items }) => items.map(({ revision }) => revision))).toEqual(
    expected.map((_, n) => 121 - n),
  )
  expect(pages[0].items[0]).toMatchObject({ author: 'Li', summary: { en: 'Changed “end” (name)' } })
  expect((await changesSince(id, 1)).definition).toEqual(expected.at(-1))

  const { details } = await edit(id, 1, name('q', 'stale')).catch((error) => error)
  expect(details.unseenTotal).toBe(120)
  expect(details.unseen[0]).toMatchObject({ revision: 8, clashes: true })
})

it('takes a snapshot early when the edits outweigh the workflow', async () => {
  const { id } = await createWorkflow(LI, FIRST)
  await edit(id, 1, name('q', 'x'.repeat(100_000)))
  expect(
    await db().workflowRevision.count({ where: { workflowId: id, definitionJson: { not: null } } }),
  ).toBe(2)
})

it('tells a reader what is new, and gives the definition only when replaying would not do', async () => {
  const { id } = await createWorkflow(LI, FIRST)
  await edit(id, 1, name('q', 'Q'))
  expect(await changesSince(id, 2)).toEqual({
    revision: 2,
    publishedRevision: null,
    archived: false,
    changes: [],
  })
  const news = await changesSince(id, 1)
  expect(news).not.toHaveProperty('definition')
  expect(news.changes).toMatchObject([{ revision: 2, ops: name('q', 'Q') }])
  await restoreRevision(LI, id, 1, 2)
  for (const after of [0, 1, 2, 99]) expect((await changesSince(id, after)).definition).toEqual(FIRST)
})

it('restores as a new revision, but not over changes that were not seen', async () => {
  const { id } = await createWorkflow(LI, FIRST)
  await edit(id, 1, name('q', 'Q'), WANG)
  await expect(restoreRevision(LI, id, 1, 1)).rejects.toMatchObject({
    code: 'stale-revision',
    details: { revision: 2, unseen: [{ author: 'Wang' }] },
  })
  await expect(restoreRevision(LI, id, 3, 2)).rejects.toMatchObject({ code: 'revision-not-found' })
  expect(await restoreRevision(LI, id, 1, 2)).toEqual({ revision: 3 })
  expect((await getDraft(id)).definition).toEqual(FIRST)
  await expect(edit(id, 2, name('q', 'again'), WANG)).rejects.toMatchObject({ code: 'held' })
  expect((await edit(id, 2, name('end', 'untouched by the restore'), WANG)).revision).toBe(4)
})

it('publishes the revision that was seen, and judges that one', async () => {
  const { id } = await createWorkflow(LI, FIRST)
  await edit(id, 1, name('q', 'seen'))
  await edit(id, 2, [{ op: 'add_edge', edge: { from: 'end', to: 'ghost' } }], WANG)
  await expect(publishWorkflow(LI, id)).rejects.toMatchObject({ code: 'unknown-node' })
  await expect(publishWorkflow(LI, id, 4)).rejects.toMatchObject({ code: 'revision-not-found' })
  await publishWorkflow(LI, id, 2)
  expect(await getPublished(id)).toEqual({ revision: 2, definition: applyOps(FIRST, name('q', 'seen')) })
})

it('updates a built-in that was only arranged, but not one whose published revision is edited', async () => {
  await installBuiltIns([
    { id: 'arranged', definition: FIRST },
    { id: 'published', definition: FIRST },
  ])
  const move = [{ op: 'move_node', id: 'q', position: { x: 5, y: 5 } }]
  await edit('arranged', 1, move)
  await edit('published', 1, name('q', 'ours'))
  await publishWorkflow(LI, 'published')
  await restoreRevision(LI, 'published', 1, 2)
  const next = applyOps(FIRST, name('end', 'new'))
  await installBuiltIns([
    { id: 'arranged', definition: next },
    { id: 'published', definition: next },
  ])
  await installBuiltIns([{ id: 'arranged', definition: next }])
  expect(await getPublished('arranged')).toEqual({ revision: 3, definition: applyOps(next, move) })
  expect(await getDraft('published')).toMatchObject({ revision: 3, publishedRevision: 2 })
})
