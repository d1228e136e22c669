import { expect, test } from 'vitest'
import { applyOps } from '@/lib/workflow/edits/apply'
import { judge } from '@/lib/workflow/gate-result'
import { validate } from '@/lib/workflow/validate/validate'
import { workflow } from '@/test/workflows'
import { checkList } from './gate'

const GATE = { type: 'gate', over: 'rows', assert: '{{ item.ok }}' }
const codes = (definition) => validate(definition).map(({ code }) => code)

test.each([
  [[{ ok: true }, { ok: 'yes' }], GATE.assert, 'green', 2, 0],
  [
    [{ ok: false }, { ok: true }, { ok: null }, { ok: [] }, { ok: '' }, { ok: 'false' }],
    GATE.assert,
    'red',
    6,
    5,
  ],
  [[], GATE.assert, 'red', 0, 1],
  [undefined, GATE.assert, 'fault', 0, 1],
  [{ ok: true }, GATE.assert, 'fault', 0, 1],
  [[{ ok: true }, { fine: true }, { ok: false }], GATE.assert, 'fault', 2, 2],
  [[{ fine: 1 }], '{{ item.ok != false }}', 'fault', 0, 1],
  [[1, 9], ' {{ item < limit }}\n', 'red', 2, 1],
  [[1, 9], '{% if item < limit %}true{% endif %}', 'red', 2, 1],
  [[9], '{{ item }} < 5', 'fault', 0, 1],
  [[9], 'item < 5', 'fault', 0, 1],
])('%j under %s is %s', (rows, assert, verdict, checked, failures) => {
  const result = judge({ id: 'g' }, checkList('rows', assert, { rows, limit: 5 }))
  expect([result.verdict, result.checked, result.failures.length]).toEqual([verdict, checked, failures])
})

test('the validator knows `item`, the labels, and that the arms exclude each other', () => {
  const nodes = { g: GATE, a: {}, b: { values: { n: '{{ g.failed }}' } }, end: {} }
  const edges = ['g>a:green', 'g>b:red', 'a>end', 'b>end']
  const inputs = [{ key: 'rows' }]
  expect(codes(workflow(nodes, edges, { inputs }))).toEqual([])
  expect(codes(workflow({ ...nodes, end: { join: 'all' } }, edges))).toEqual(['join-can-stall'])
  expect(codes(workflow({ g: GATE, fix: {} }, ['g>fix:red', 'fix>g']))).toEqual([])
  expect(codes(workflow({ g: { ...GATE, assert: '{{ item. }}' } }))).toEqual(['syntax-error'])
  expect(codes(workflow({ s: {}, a: { values: { rows: [] } }, g: GATE }, ['s>a', 's>g']))).toEqual([
    'value-not-upstream',
  ])
})

test.each([
  ['edge-never-taken', workflow({ g: GATE, a: {} }, ['g>a:Green'])],
  ['edge-never-taken', workflow({ g: GATE, a: {}, b: {} }, ['g>a:green', 'g>b'])],
  ['template-not-filled', workflow({ g: { ...GATE, assert: 'item.ok' } })],
  ['invalid-definition', workflow({ a: {} }, [], { skipGates: { 'two-reviews': ' \u200b' } })],
  ['invalid-definition', workflow({ a: {} }, [], { skipGates: { spelling: 'Too slow' } })],
  ['invalid-definition', workflow({ a: {} }, [], { skipGates: ['two-reviews'] })],
])('%s has a fix that mends it', (code, definition) => {
  const problems = validate(definition)
  expect(problems).toMatchObject([{ code }])
  expect(codes(applyOps(definition, problems[0].fix.ops))).toEqual([])
})
