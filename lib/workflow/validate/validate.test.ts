import { expect, it } from 'vitest'
import { largeWorkflow } from '@/bench/support/workflows'
import { builtInSetup } from '@/lib/engine/tools/setup'
import { installPlugins } from '@/lib/ops/plugins'
import vulnTriage from '@/lib/triage/cases/vuln-triage.json'
import { workflow } from '@/test/workflows'
import { readDefinition } from '../definition'
import { applyOps } from '../edits/apply'
import { validate } from './validate'

installPlugins()

const NOTE = { type: 'note', text: 'Remember' }
const errorsOf = (definition) => validate(definition).filter(({ severity }) => severity === 'error')

it.each([
  ['vuln-triage', vulnTriage],
  ['2,000 nodes', largeWorkflow(2000)],
])('finds nothing wrong with %s', async (_, file) => {
  expect(validate(readDefinition(file), builtInSetup())).toEqual([])
})

it.each([
  ['duplicate-node', { ...workflow({ a: {} }), nodes: Array(3).fill({ id: 'a', type: 'set', values: {} }) }],
  ['unknown-node', workflow({ a: {} }, [], { start: 'gone' })],
  ['unknown-node', workflow({ a: {} }, ['a>gone:x'])],
  ['endless-cycle', workflow({ a: {}, b: {} }, ['a>b', 'b>a'])],
  ['invalid-definition', workflow({ a: {}, note: NOTE }, ['a>note'])],
  ['invalid-definition', workflow({ note: NOTE, a: {} })],
  ['invalid-definition', workflow({ a: { timeout_s: -1 } })],
  ['invalid-definition', workflow({ a: { type: 'pyhton', code: 'pass' } })],
  [
    'invalid-definition',
    workflow({ a: { type: 'ask', prompt: 'Well?', fields: [{ key: 'k', type: 'finding', default: 'no' }] } }),
  ],
])('offers a fix that removes %s (%#)', (code, definition) => {
  const errors = errorsOf(definition)
  expect(errors).toMatchObject([{ code }])
  expect(errorsOf(applyOps(definition, errors[0].fix.ops))).toEqual([])
})

it('points an edge at the node whose id was mistyped', () => {
  const definition = workflow({ a: {}, report: {} }, ['a>reprot'])
  expect(applyOps(definition, errorsOf(definition)[0].fix.ops).edges).toEqual([{ from: 'a', to: 'report' }])
})

it('takes any value in any setting, and any name', () => {
  const settings =
    'values fields prompt code select_key tool_name tool_args output_key url body inputs_mapping join model'
  for (const type of [
    'set',
    'ask',
    'python',
    'logic',
    'branch',
    'tool',
    'llm',
    'http_request',
    'subworkflow',
    'constructor',
  ]) {
    for (const value of [
      null,
      7,
      '__proto__',
      '{{ constructor.values.x }}',
      [null, 1, { options: [null] }],
      { toString: 1 },
    ]) {
      const node = {
        type,
        ...Object.fromEntries(settings.split(' ').map((key) => [key, value])),
        timeout_s: 'soon',
      }
      const nodes = {
        constructor: node,
        b: { type: 'branch', select_key: 'constructor.values.undefined' },
        c: {},
      }
      const errors = errorsOf(workflow(nodes, ['constructor>b', 'b>c:x']))
      expect(errors).toContainEqual(expect.objectContaining({ nodeId: 'constructor', field: 'timeout_s' }))
    }
  }
})

function generated(count, nodeAt, edgesAt) {
  const indexes = Array.from({ length: count }, (_, n) => n)
  return workflow(Object.fromEntries(indexes.map((n) => [`n${n}`, nodeAt(n)])), indexes.flatMap(edgesAt))
}

it('gets through 2,000 parallel writers of one key', () => {
  const definition = generated(
    2000,
    (n) => ({ values: { key: n }, join: true }),
    (n) => (n > 0 && n < 1999 ? [`n0>n${n}`, `n${n}>n1999`] : []),
  )
  expect(validate(definition)).toMatchObject([{ code: 'arms-write-same-key', nodeId: 'n1999' }])
})

it('gets through 500 loops inside one another', () => {
  const definition = generated(
    1001,
    (n) => (n >= 500 && n < 1000 ? { type: 'loop' } : { values: { key: '{{ key }}' } }),
    (n) => (n === 1000 ? [] : n < 500 ? [`n${n}>n${n + 1}`] : [`n${n}>n${n + 1}`, `n${n}>n${999 - n}:again`]),
  )
  expect(validate(definition)).toEqual([])
})
