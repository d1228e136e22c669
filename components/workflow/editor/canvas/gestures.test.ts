import { expect, test } from 'vitest'
import { positionsOf } from '@/components/workflow/canvas/layout'
import { applyOps } from '@/lib/workflow/edits/apply'
import { freeName } from '@/lib/workflow/free-name'
import { NODE_SIZE } from '@/lib/workflow/placing'
import { ofEdge, ofNodes } from '../selection'
import { adding, copying, inserting, pasting, readFragment, removing, tidying } from './gestures'

const set = (id) => ({ id, type: 'set', values: {} })
const boardOf = (definition) => ({ definition, positions: positionsOf(definition) })
const chain = (count) => {
  const nodes = Array.from({ length: count }, (_, index) => ({
    ...set(`n${index}`),
    position: { x: 0, y: index * 108 },
  }))
  return { start: 'n0', nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: `n${index}`, to: id })) }
}

function overlaps(definition) {
  const places = [...positionsOf(definition)]
  const cover = (a, b) => Math.abs(a.x - b.x) < NODE_SIZE.width && Math.abs(a.y - b.y) < NODE_SIZE.height
  return places.flatMap(([id, a], index) =>
    places.slice(index + 1).flatMap(([other, b]) => (cover(a, b) ? `${id} ${other}` : [])),
  )
}

test('a free name counts on from the stem', () => {
  expect(['b', 'a', 'a_2'].map((stem) => freeName(stem, new Set(['a', 'a_2'])))).toEqual(['b', 'a_3', 'a_3'])
})

test('inserting keeps the label before the new node and the mapping after it', () => {
  const edge = { from: 'n0', to: 'n1', label: 'yes', order: 2, mapping: { a: 'b' }, const: { c: 1 } }
  const definition = { ...chain(2), edges: [edge] }
  expect(applyOps(definition, inserting(boardOf(definition), set('new'), edge)).edges).toEqual([
    { from: 'n0', to: 'new', label: 'yes', order: 2 },
    { from: 'new', to: 'n1', mapping: { a: 'b' }, const: { c: 1 } },
  ])
})

test.each([
  [5, 8],
  [500, 4],
])('inserting into a chain of %i covers no node and takes %i operations', (count, length) => {
  const definition = chain(count)
  const ops = inserting(boardOf(definition), set('new'), definition.edges[0])
  expect([ops.length, overlaps(applyOps(definition, ops))]).toEqual([length, []])
})

test('the first node of an empty canvas becomes the start, and a note does not', () => {
  const empty = { start: '', nodes: [], edges: [] }
  const startAfter = (node) => applyOps(empty, adding(boardOf(empty), node, { x: 0, y: 0 })).start
  expect([startAfter(set('a')), startAfter({ id: 'b', type: 'note', text: '' })]).toEqual(['a', ''])
})

test('a node and its own edge can be deleted together', () => {
  const definition = chain(3)
  const selection = { ...ofEdge(definition.edges[0]), nodes: ['n1'] }
  expect(applyOps(definition, removing(boardOf(definition), selection))).toMatchObject({
    nodes: [{ id: 'n0' }, { id: 'n2' }],
    edges: [],
  })
})

test('pasted nodes get free ids, and keep the edges among them', () => {
  const board = boardOf(chain(3))
  const fragment = readFragment(JSON.stringify(copying(board, ofNodes('n1', 'n2'))))
  const { ops, ids } = pasting(board, fragment, { x: 0, y: 0 })
  const after = applyOps(board.definition, ops)
  expect([ids, after.edges.slice(2), overlaps(after)]).toEqual([
    ['n1_2', 'n2_2'],
    [{ from: 'n1_2', to: 'n2_2' }],
    [],
  ])
})

test.each(['', 'hello', '[1]', '{"nodes": []}', '{"nodes": [{"id": 3}]}'])(
  '%j is nothing to paste',
  (text) => {
    expect(readFragment(text)).toBeNull()
  },
)

test.each([12, 600])('tidying %i piled-up nodes, with a loop and a stray, leaves none covered', (count) => {
  const { nodes, edges } = chain(count)
  const definition = {
    start: 'n0',
    nodes: [...nodes, set('constructor')].map((node) => ({ ...node, position: { x: 7, y: 7 } })),
    edges: [...edges, { from: 'n5', to: 'n2' }, { from: 'n1', to: 'n9' }],
  }
  const tidy = applyOps(definition, tidying(boardOf(definition)))
  expect([overlaps(tidy), tidy.nodes[0].position, tidying(boardOf(tidy))]).toEqual([[], { x: 7, y: 7 }, []])
})

test('a pasted question leaves its topic behind, unless it is the only one to have it', () => {
  const ask = { id: 'ask', type: 'ask', prompt: 'Did it succeed?', topic: 'compromise', sharesTopic: true }
  const pastedInto = (nodes) =>
    pasting(boardOf({ start: 'a', nodes, edges: [] }), { nodes: [ask], edges: [] }, { x: 0, y: 0 }).ops[0]
      .node
  expect(Object.keys(pastedInto([set('a'), ask]))).toEqual(['id', 'type', 'prompt', 'position'])
  expect(pastedInto([set('a')]).topic).toBe('compromise')
})
