import fc from 'fast-check'
import { expect, test } from 'vitest'
import { editWorkflow } from '@/lib/library/edit-workflow'
import { changesSince } from '@/lib/library/history'
import { createWorkflow, getWorkflow } from '@/lib/library/workflows'
import { useDatabase } from '@/test/database'
import { person } from '@/test/runs'
import { DraftStore } from './draft-store'

useDatabase()

const set = (id) => ({ id, type: 'set', values: {} })
const FILE = { start: 'a', nodes: [set('a'), set('b')], edges: [{ from: 'a', to: 'b' }] }
const name = (id, to) => [{ op: 'update_node', id, set: { name: to } }]
const names = ({ nodes }) => nodes.map((node) => node.name)

/** An editor's page on the real library. `line` is `down`, or `mute` to lose only the replies to edits. */
async function openAs(who, id, browser = { queue: null, line: 'up' }) {
  const actor = person('editor', who)
  const transport = {
    async send(edit) {
      if (browser.line === 'down') throw new Error('down')
      const reply = await editWorkflow(actor, id, JSON.parse(JSON.stringify(edit))).then(
        ({ revision }) => ({ ok: true, value: { revision } }),
        (error) =>
          error.code === 'held'
            ? { ok: true, value: { held: error.details } }
            : { ok: false, code: error.code, message: error.phrase },
      )
      if (browser.line === 'mute') throw new Error('mute')
      return reply
    },
    async newsAfter(revision) {
      if (browser.line !== 'up') throw new Error('down')
      return { ok: true, value: await changesSince(id, revision) }
    },
  }
  const storage = {
    adopt: () => (browser.queue ? [JSON.parse(browser.queue)] : []),
    save(queue) {
      browser.queue = JSON.stringify(queue)
      return true
    },
  }
  const store = new DraftStore({ ...(await getWorkflow(id)), archived: false }, transport, storage)
  store.resume()
  return Object.assign(store, { browser })
}

async function twoEditors() {
  const { id } = await createWorkflow(person('editor'), FILE)
  return { id, wang: await openAs('Wang', id), li: await openAs('Li', id), stored: () => getWorkflow(id) }
}

test('typing in one field is one revision and one undo', async () => {
  const { wang, stored } = await twoEditors()
  for (const text of ['x', 'xy', 'xyz']) wang.edit(name('a', text), { mergeKey: 'a' })
  await wang.sync()
  expect(await stored()).toMatchObject({ revision: 2, definition: { nodes: [{ name: 'xyz' }, {}] } })
  wang.step('undo')
  await wang.sync()
  expect((await stored()).definition).toEqual(FILE)
})

test('edits queued offline do not hold each other up, and merge with a colleague’s', async () => {
  const { wang, li, stored } = await twoEditors()
  wang.browser.line = 'down'
  for (const text of ['1', '2', '3']) wang.edit(name('a', text))
  await wang.sync()
  expect(wang.getState()).toMatchObject({ unsaved: 3, offline: { code: 'unreachable' } })
  li.edit(name('b', 'Li'))
  await li.sync()
  wang.browser.line = 'up'
  await wang.sync()
  expect(wang.getState()).toMatchObject({ unsaved: 0, offline: null, stuck: null, theirs: { author: 'Li' } })
  expect([names(wang.getState().definition), names((await stored()).definition)]).toEqual([
    ['3', 'Li'],
    ['3', 'Li'],
  ])
})

test('an edit whose reply was lost is not written again after a reload', async () => {
  const { id, wang, stored } = await twoEditors()
  wang.browser.line = 'mute'
  wang.edit([{ op: 'add_node', node: set('c') }])
  await wang.sync()
  const reloaded = await openAs('Wang', id, { queue: wang.browser.queue, line: 'up' })
  await reloaded.sync()
  expect(reloaded.getState()).toMatchObject({
    unsaved: 0,
    stuck: null,
    definition: { nodes: [{}, {}, { id: 'c' }] },
  })
  expect((await stored()).revision).toBe(2)
})

test.each([
  ['override', ['Wang again', 'Elsewhere']],
  ['discard', ['Li', 'Elsewhere']],
])(
  'one decision to %s settles the later edits of that field, and keeps the rest',
  async (decision, expected) => {
    const { wang, li, stored } = await twoEditors()
    li.edit(name('a', 'Li'))
    await li.sync()
    for (const ops of [name('a', 'Wang'), name('b', 'Elsewhere'), name('a', 'Wang again')]) wang.edit(ops)
    await wang.sync()
    expect(wang.getState().stuck.hold.unseen).toMatchObject([{ author: 'Li' }])
    await wang[decision]()
    expect(wang.getState()).toMatchObject({ unsaved: 0, stuck: null })
    expect(names((await stored()).definition)).toEqual(expected)
  },
)

test('an undo does not silently take back what a colleague wrote since', async () => {
  const { wang, li, stored } = await twoEditors()
  wang.edit(name('a', 'Wang'))
  await wang.sync()
  await li.sync()
  li.edit(name('a', 'Li'))
  await li.sync()
  await wang.sync()
  wang.step('undo')
  await wang.sync()
  expect([wang.getState().stuck !== null, names((await stored()).definition)[0]]).toEqual([true, 'Li'])
})

test('whatever two editors do, both end up showing what is stored', async () => {
  const id = fc.constantFrom('a', 'b', 'c')
  const action = fc.oneof(
    fc.tuple(id, fc.string()).map(([node, text]) => name(node, JSON.stringify(text))),
    id.map((node) => [{ op: 'add_node', node: set(node) }]),
    id.map((node) => [{ op: 'remove_node', id: node }]),
    fc.tuple(id, id).map(([node, to]) => [{ op: 'rename_node', id: node, to }]),
    fc.constantFrom('sync', 'sync', 'undo', 'redo', 'down', 'mute', 'up'),
  )
  const script = fc.array(fc.tuple(fc.constantFrom('wang', 'li'), action), { minLength: 6, maxLength: 16 })
  await fc.assert(
    fc.asyncProperty(script, fc.boolean(), async (steps, insist) => {
      const { stored, wang, li } = await twoEditors()
      for (const [who, step] of steps) {
        const store = { wang, li }[who]
        if (Array.isArray(step)) store.edit(step)
        else if (step === 'sync') await store.sync()
        else if (step === 'undo' || step === 'redo') store.step(step)
        else store.browser.line = step
      }
      for (const store of [wang, li, wang]) {
        store.browser.line = 'up'
        await store.sync()
        for (let { stuck } = store.getState(); stuck; { stuck } = store.getState())
          await (insist && stuck.hold ? store.override() : store.discard())
      }
      await li.sync()
      const { definition } = await stored()
      for (const store of [wang, li])
        expect([store.getState().unsaved, store.getState().definition]).toEqual([0, definition])
    }),
    { seed: 3, numRuns: 25 },
  )
})
