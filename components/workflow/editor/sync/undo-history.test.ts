import fc from 'fast-check'
import { expect, it } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { applyOps, readOps } from '@/lib/workflow/edits/apply'
import { diffDefinitions, opsBetween } from '@/lib/workflow/edits/diff'
import { renamesIn } from '@/lib/workflow/edits/renames'
import { accepted, edited, opsOf, untouched } from '@/lib/workflow/edits/work'
import { workflow } from '@/test/workflows'
import { UndoHistory } from './undo-history'

const SEEDED = { seed: 20260423, numRuns: 600 }

// Few names, so that repeated ids, repeated edges and edges to nowhere all turn up.
const id = fc.constantFrom('a', 'b', 'c', 'd', 'e', '__proto__')
const label = fc.constantFrom('x', 'y', null)
const plain = (model, requiredKeys) => fc.record(model, { requiredKeys, noNullPrototype: true })
const position = plain({ x: fc.nat(3), y: fc.nat(3) })
const nodeFields = {
  type: fc.constantFrom('ask', 'ask', 'branch'),
  prompt: id.map((name) => `Ask {{ ${name}.by }}`),
  name: fc.constantFrom('N', null),
  position,
}
const edgeFields = { label, order: fc.nat(2), mapping: id.map((name) => ({ who: `${name}.by` })) }
const node = plain({ id, ...nodeFields }, ['id', 'type'])
const edge = plain({ from: id, to: id, ...edgeFields }, ['from', 'to'])
const definition = plain({ start: id, nodes: fc.array(node, { maxLength: 6 }), edges: fc.array(edge) })
const kind = (name, model, optional = {}) =>
  plain({ op: fc.constant(name), ...model, ...optional }, ['op', ...Object.keys(model)])
const op = fc.oneof(
  kind('add_node', { node }, { index: fc.nat(6) }),
  kind('update_node', { id, set: plain(nodeFields, []) }, { unset: fc.subarray(Object.keys(nodeFields)) }),
  kind('replace_text', {
    id,
    field: fc.constant('prompt'),
    old: fc.constant('Ask'),
    new: fc.constant('Tell'),
  }),
  kind('rename_node', { id, to: id }),
  kind('move_node', { id, position }),
  kind('remove_node', { id }),
  kind('add_edge', { edge }, { index: fc.nat(6) }),
  kind('update_edge', { from: id, to: id, set: plain({ ...edgeFields, to: id }, []) }, { label }),
  kind('remove_edge', { from: id, to: id }, { label }),
  kind('update_workflow', { set: plain({ start: id, name: fc.constant('W') }, []) }),
)

function applicable(before, ops) {
  const kept = []
  for (const each of ops) {
    try {
      applyOps(before, [...kept, each])
      kept.push(each)
    } catch (error) {
      if (!isAppError(error)) throw error
    }
  }
  return kept
}

const asSent = (ops) => (ops.length > 0 ? readOps(ops) : [])

/** What is sent to undo a stored edit, and then to redo it. */
function undoAndRedo(before, ops) {
  const [history, after] = [new UndoHistory(), applyOps(before, ops)]
  history.noteRenames(renamesIn(ops))
  history.record(before, after, renamesIn(ops))
  const undone = history.step('undo', untouched(after)).work
  const redone = history.step('redo', accepted({ ...undone, trail: [] }, opsOf(undone))).work
  expect([undone.clashes, redone.clashes]).toEqual([[], []])
  return [opsOf(undone), opsOf(redone)]
}

it('undoes any batch, and redoes it, with nodes and edges in their order', () => {
  const applied = new Set()
  fc.assert(
    fc.property(definition, fc.array(op, { minLength: 1, maxLength: 12 }), (before, wanted) => {
      const ops = applicable(before, wanted)
      for (const each of ops) applied.add(each.op)
      const after = applyOps(before, ops)
      expect(applyOps(before, asSent(opsOf(edited(untouched(before), ops))))).toEqual(after)
      const [undo, redo] = undoAndRedo(before, ops).map(asSent)
      expect(applyOps(after, undo)).toEqual(before)
      expect(applyOps(before, redo)).toEqual(after)
    }),
    SEEDED,
  )
  expect(applied.size).toBe(10)
})

it('finds operations between any two definitions', () => {
  fc.assert(
    fc.property(definition, definition, (a, b) => {
      expect(applyOps(a, asSent(opsBetween(a, b)))).toEqual(b)
      expect(opsBetween(a, structuredClone(a))).toEqual([])
    }),
    SEEDED,
  )
})

const before = workflow({ a: {}, b: { name: 'B' }, c: {}, d: {} }, ['a>b', 'b>c:x', 'c>d'])

it('undoes with no more than was changed', () => {
  expect(undoAndRedo(before, [{ op: 'rename_node', id: 'b', to: 'z' }])[0]).toEqual([
    { op: 'rename_node', id: 'z', to: 'b' },
  ])
  expect(undoAndRedo(before, [{ op: 'remove_node', id: 'a' }])[0]).toEqual([
    { op: 'add_node', node: before.nodes[0], index: 0 },
    { op: 'add_edge', edge: before.edges[0], index: 0 },
  ])
})

it('tells what was added, removed, changed or only moved', () => {
  const after = applyOps(before, [
    { op: 'move_node', id: 'a', position: { x: 1, y: 2 } },
    { op: 'update_node', id: 'b', set: { description: 'D' }, unset: ['name'] },
    { op: 'remove_node', id: 'd' },
    { op: 'add_node', node: { id: 'e' }, index: 0 },
    { op: 'add_edge', edge: { from: 'c', to: 'e' } },
    { op: 'update_edge', from: 'b', to: 'c', set: { label: 'y' } },
    { op: 'update_workflow', set: { start: 'b' } },
  ])
  expect(diffDefinitions(before, after)).toMatchObject({
    nodes: {
      added: [{ id: 'e' }],
      removed: [{ id: 'd' }],
      moved: [{ after: { id: 'a' } }],
      changed: [
        {
          fields: [
            { key: 'description', before: undefined, after: 'D' },
            { key: 'name', before: 'B', after: undefined },
          ],
        },
      ],
    },
    edges: {
      added: [{ to: 'e' }],
      removed: [{ to: 'd' }],
      changed: [{ fields: [{ before: 'x', after: 'y' }] }],
    },
    settings: [{ key: 'start', before: 'a', after: 'b' }],
  })
})
