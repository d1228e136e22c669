import { expect, test } from 'vitest'
import { restoreRevision } from '@/lib/engine/library/history'
import { getDraft } from '@/lib/engine/library/workflows'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { openAs, twoEditors } from '@/test/editors'
import { person } from '@/test/runs'

useDatabase()

const at = (x, y) => ({ position: { x, y } })
const field = (key, more = {}) => ({ key, type: 'text', ...more })
const FILE = {
  start: 'a',
  nodes: [
    { id: 'a', type: 'ask', prompt: '?', fields: [field('one'), field('two')], ...at(0, 0) },
    { id: 'b', type: 'set', values: {}, ...at(0, 108) },
  ],
  edges: [{ from: 'a', to: 'b' }],
}
const set = (id, values) => [{ op: 'update_node', id, set: values }]
const name = (id, to) => set(id, { name: to })
const remove = (id) => [{ op: 'remove_node', id }]
const after = (from, node) => [
  { op: 'add_node', node },
  { op: 'add_edge', edge: { from, to: node.id } },
]
const question = (prompt) => ({ id: 'ask', type: 'ask', prompt, fields: [], ...at(0, 216) })
const names = ({ nodes }) => nodes.map((node) => node.name)
const arrows = ({ edges }) => edges.map(({ from, to }) => `${from}>${to}`)
const decide = (store, side) => store.decide(store.getState().clashes[0].id, side)

/** Wang edits offline while Li saves, and then comes back. */
async function crossing(mine, theirs, file = FILE) {
  const editors = await twoEditors(file)
  const { wang, li } = editors
  wang.browser.line = 'down'
  for (const [store, edits] of [
    [wang, mine],
    [li, theirs],
  ]) {
    for (const ops of edits) {
      expect(store.edit(ops)).toBeNull()
      await store.sync()
    }
  }
  wang.browser.line = 'up'
  await wang.sync()
  return editors
}

test('typing in one field is one revision and one undo', async () => {
  const { id, wang, stored } = await twoEditors(FILE)
  for (const text of ['x', 'xy', 'xyz']) wang.edit(name('a', text), { mergeKey: 'a' })
  await wang.sync()
  expect(await getDraft(id)).toMatchObject({ revision: 2, definition: { nodes: [{ name: 'xyz' }, {}] } })
  wang.step('undo')
  await wang.sync()
  expect(await stored()).toEqual(FILE)
})

test('edits made offline are counted, and merge with a colleague’s', async () => {
  const { wang, li, stored } = await twoEditors(FILE)
  wang.browser.line = 'down'
  for (const text of ['1', '2', '3']) wang.edit(name('a', text))
  await wang.sync()
  expect(wang.getState()).toMatchObject({ unsaved: 3, offline: { code: 'unreachable' } })
  li.edit(name('b', 'Li'))
  await li.sync()
  wang.browser.line = 'up'
  await wang.sync()
  expect(wang.getState()).toMatchObject({ unsaved: 0, offline: null, clashes: [], theirs: { author: 'Li' } })
  expect(names(await stored())).toEqual(['3', 'Li'])
})

test('an edit whose reply was lost is not written again after a reload', async () => {
  const { id, wang } = await twoEditors(FILE)
  wang.browser.line = 'mute'
  wang.edit(after('b', question('Once')))
  await wang.sync()
  wang.browser.line = 'up'
  const reloaded = await wang.reload()
  await reloaded.sync()
  expect(reloaded.getState()).toMatchObject({ unsaved: 0, definition: { nodes: [{}, {}, { id: 'ask' }] } })
  expect((await getDraft(id)).revision).toBe(2)
})

test('work that a second tab took over is stored once', async () => {
  const { wang, stored } = await twoEditors(FILE)
  wang.edit(name('a', 'First'))
  wang.edit(after('b', question('Once')))
  await (await wang.reload()).sync()
  await wang.sync()
  expect([wang.getState().unsaved, arrows(await stored())]).toEqual([0, ['a>b', 'b>ask']])
})

test('what release 0.1.0 left unsent in a browser is stored', async () => {
  const { id, li, stored } = await twoEditors(FILE)
  li.edit(name('b', 'Li'))
  await li.sync()
  const batches = [name('a', 'Old'), after('b', question('Old'))].map((ops, index) => ({
    editId: `e${index}`,
    baseRevision: 1,
    ops,
  }))
  await (await openAs('Wang', id, { queue: JSON.stringify({ batches, seen: [] }), line: 'up' })).sync()
  expect(names(await stored())).toEqual(['Old', 'Li', undefined])
})

test('two new questions with one id both stay, each with what follows and reads it', async () => {
  const reader = { id: 'say', type: 'set', values: { by: '{{ ask.by }}' } }
  const { wang, stored } = await crossing(
    [after('b', question('')), set('ask', { prompt: 'Wang' }), after('ask', reader)],
    [after('b', question('')), set('ask', { prompt: 'Li' })],
  )
  const definition = await stored()
  expect(definition.nodes.slice(2)).toMatchObject([
    { id: 'ask', prompt: 'Li', ...at(0, 216) },
    { id: 'ask_2', prompt: 'Wang', ...at(244, 216) },
    { values: { by: '{{ ask_2.by }}' } },
  ])
  expect(arrows(definition)).toEqual(['a>b', 'b>ask', 'b>ask_2', 'ask_2>say'])
  expect(wang.getState().yielded).toEqual([['ask', 'ask_2']])

  for (const _ of [1, 2, 3]) wang.step('undo')
  await wang.sync()
  expect((await stored()).nodes.slice(2)).toMatchObject([{ id: 'ask', prompt: 'Li' }])
})

test('offline work follows a colleague’s change of id', async () => {
  const { stored } = await crossing(
    [name('a', 'Wang'), set('b', { values: { by: '{{ a.by }}' } })],
    [[{ op: 'rename_node', id: 'a', to: 'z' }]],
  )
  expect((await stored()).nodes).toMatchObject([{ id: 'z', name: 'Wang' }, { values: { by: '{{ z.by }}' } }])
})

test.each([
  ['mine', ['a', 'b', 'ask'], ['a>b', 'b>ask']],
  ['theirs', ['a', 'ask'], []],
])(
  'work on a deleted node stays on screen through a reload, until %s is chosen',
  async (side, ids, edges) => {
    const { wang, stored } = await crossing([name('b', 'Wang'), after('b', question('New'))], [remove('b')])
    const reloaded = await wang.reload()
    expect(reloaded.getState()).toMatchObject({
      definition: { nodes: [{}, { name: 'Wang' }, {}] },
      clashes: [{ deletedBy: 'theirs', cause: { author: 'Li' }, differences: [{ mine: 'Wang' }] }],
    })
    await decide(reloaded, side)
    const definition = await stored()
    expect([definition.nodes.map(({ id }) => id), arrows(definition)]).toEqual([ids, edges])
  },
)

test('work on a deleted node does not go to a new node with its id, but does to the node brought back', async () => {
  const replaced = await crossing([name('b', 'Wang')], [remove('b'), after('a', { id: 'b', type: 'wait' })])
  await decide(replaced.wang, 'mine')
  expect((await replaced.stored()).nodes.map(({ id, name }) => [id, name])).toEqual([
    ['a', undefined],
    ['b', undefined],
    ['b_2', 'Wang'],
  ])
  const undone = await crossing([name('b', 'Wang')], [remove('b'), after('a', FILE.nodes[1])])
  expect(names(await undone.stored())).toEqual([undefined, 'Wang'])
})

test('deleting a node that a colleague has worked on is asked about', async () => {
  const { wang, stored } = await crossing([remove('b')], [name('b', 'Li')])
  expect(wang.getState().clashes).toMatchObject([{ deletedBy: 'mine', differences: [{ theirs: 'Li' }] }])
  await decide(wang, 'theirs')
  expect([names(await stored()), arrows(await stored())]).toEqual([[undefined, 'Li'], ['a>b']])
})

test('a colleague’s drag costs neither the node that pushed it aside, nor its code, nor undo', async () => {
  const move = (x, y) => ({ op: 'move_node', id: 'b', ...at(x, y) })
  const { wang, stored } = await crossing(
    [[move(0, 216), ...after('a', { id: 'js', type: 'javascript' })], set('js', { code: 'work()' })],
    [[move(500, 500)]],
  )
  expect((await stored()).nodes).toMatchObject([{}, at(500, 500), { code: 'work()' }])
  for (const _ of [1, 2]) wang.step('undo')
  await wang.sync()
  expect((await stored()).nodes).toMatchObject([{}, at(500, 500)])
})

test('a clash shows the latest text of both, and each is decided alone', async () => {
  const { id, wang, li, stored } = await crossing(
    [set('a', { name: 'W', prompt: 'Wang?' }), name('b', 'Elsewhere'), name('a', 'Wang')],
    [set('a', { name: 'L', prompt: 'Li?' })],
  )
  wang.edit(name('a', 'Wang again'))
  expect(wang.getState().clashes[1].differences).toEqual([
    { path: ['name'], mine: 'Wang again', theirs: 'L' },
  ])
  li.edit(name('a', 'Li'))
  for (const store of [li, wang]) await store.sync()
  expect(wang.getState().clashes.map(({ differences }) => differences)).toEqual([
    [{ path: ['prompt'], mine: 'Wang?', theirs: 'Li?' }],
    [{ path: ['name'], mine: 'Wang again', theirs: 'Li' }],
  ])
  await decide(wang, 'theirs')
  await decide(wang, 'mine')
  expect((await stored()).nodes).toMatchObject([{ name: 'Wang again', prompt: 'Li?' }, { name: 'Elsewhere' }])
  expect(await db().auditEvent.count({ where: { subjectId: id, action: 'workflow.overridden' } })).toBe(1)
})

test('undoing “Keep theirs” asks again, and earlier steps can still be undone', async () => {
  const { wang, stored } = await crossing([name('b', 'First'), name('a', 'Wang')], [name('a', 'Li')])
  await decide(wang, 'theirs')
  wang.step('undo')
  expect(wang.getState().clashes).toMatchObject([{ differences: [{ mine: 'Wang', theirs: 'Li' }] }])
  for (const _ of [1, 2]) wang.step('undo')
  await wang.sync()
  expect([wang.getState().unsaved, names(await stored())]).toEqual([0, ['Li', undefined]])
})

test('edits to different answer fields merge, and two new fields with one key both stay', async () => {
  const shownWith = (key) => ({ showWhen: { key, equals: 'x' } })
  const { stored } = await crossing(
    [
      set('a', {
        fields: [
          field('two', shownWith('text')),
          field('one', { label: 'Wang' }),
          field('text', { label: 'W' }),
        ],
      }),
      set('b', { values: { said: '{{ a.values.text }}' } }),
    ],
    [
      set('a', {
        fields: [field('one', { hint: 'Li' }), field('two', { label: 'Li' }), field('text', { label: 'L' })],
      }),
    ],
  )
  const [{ fields }, { values }] = (await stored()).nodes
  expect(fields).toEqual([
    field('two', { label: 'Li', ...shownWith('text_2') }),
    field('one', { label: 'Wang', hint: 'Li' }),
    field('text_2', { label: 'W' }),
    field('text', { label: 'L' }),
  ])
  expect(values).toEqual({ said: '{{ a.values.text_2 }}' })
})

test('an edge’s new label merges with its new mapping, and clashes with another label', async () => {
  const edge = (values) => [{ op: 'update_edge', from: 'a', to: 'b', set: values }]
  const merged = await crossing([edge({ label: 'x' })], [edge({ mapping: { by: 'a.by' } })])
  expect((await merged.stored()).edges).toEqual([{ from: 'a', to: 'b', label: 'x', mapping: { by: 'a.by' } }])
  const { wang } = await crossing([edge({ label: 'x' })], [edge({ label: 'y' })])
  expect(wang.getState().clashes).toMatchObject([{ differences: [{ mine: 'x', theirs: 'y' }] }])
})

test('an undo does not silently take back what a colleague wrote since', async () => {
  const { wang, li, stored } = await twoEditors(FILE)
  for (const [store, text] of [
    [wang, 'Wang'],
    [li, 'Li'],
  ]) {
    store.edit(name('a', text))
    for (const each of [store, wang, li]) await each.sync()
  }
  wang.step('undo')
  await wang.sync()
  expect([wang.getState().clashes.length, names(await stored())[0]]).toEqual([1, 'Li'])
})

test('offline work merges into a restored revision', async () => {
  const { id, wang, stored } = await crossing([], [name('b', 'Li')])
  wang.edit(name('a', 'Wang'))
  await restoreRevision(person('editor'), id, 1, 2)
  await wang.sync()
  expect(names(await stored())).toEqual(['Wang', undefined])
})

test('refused work stays on screen, and is stored once it is mended', async () => {
  const { wang, stored } = await twoEditors(FILE)
  const triggers = [{ id: 'hook', type: 'webhook', auth: { type: 'api_key', apiKey: 'a-key-in-the-file' } }]
  wang.edit(name('a', 'Wang'), { mergeKey: 'a' })
  wang.edit([{ op: 'update_workflow', set: { triggers } }])
  await wang.sync()
  expect(wang.getState()).toMatchObject({ refusal: { ok: false }, definition: { triggers } })
  wang.discard()
  expect(wang.getState()).toMatchObject({ refusal: null, unsaved: 0, definition: FILE })
  for (const _ of [1, 2]) wang.step('undo')
  await wang.sync()
  expect([wang.getState().refusal, names(await stored())[0]]).toEqual([null, 'Wang'])
})
