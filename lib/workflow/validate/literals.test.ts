import { expect, it } from 'vitest'
import { builtInSetup } from '@/lib/engine/tools/setup'
import { installPlugins } from '@/lib/ops/plugins'
import { workflow } from '@/test/workflows'
import { applyOps } from '../edits/apply'
import { validate } from './validate'

installPlugins()

const inputs = [
  { key: 'host', required: true },
  { key: 'note', required: false },
]
const setup = {
  ...builtInSetup(),
  workflows: [{ id: 'child', name: { en: 'Child', zh: '子' }, published: true, inputs }],
}
const single = (node) => workflow({ a: node }, [], { inputs: [{ key: 'hosts' }] })
const call = (rest) => ({ type: 'subworkflow', workflow_id: 'child', ...rest })
const each = (rest) => call({ type: 'foreach', over: 'hosts', as: 'host', ...rest })
const request = (rest) => ({ type: 'http_request', method: 'GET', url: 'https://example.test', ...rest })
const tool = (args) => ({ type: 'tool', tool_name: 'dedupe.check', args: { key: 'k', ...args } })

it.each([
  single(each({ over: '{{ hosts }}' })),
  single(call({ inputs_mapping: { host: 'hosts[0].name' } })),
  single(tool({ window_s: '60' })),
  single(tool({ windows_s: 60 })),
  workflow({ a: { type: 'branch', select_key: '{{ hosts }}' }, b: {} }, ['a>b']),
  workflow({ a: {}, b: {} }, [{ from: 'a', to: 'b', mapping: { all: '{{hosts}}' } }]),
])('warns once of a slip in $nodes.0, and mends it', (definition) => {
  const problems = validate(definition, setup)
  expect(problems).toMatchObject([{ code: 'unusable-setting', severity: 'warning', nodeId: 'a' }])
  expect(validate(applyOps(definition, problems[0].fix.ops), setup)).toEqual([])
})

it.each([
  [request({ url: 'example.test/{{ hosts }}' }), 'unusable-setting', 'https://'],
  [request({ body: 'text' }), 'unusable-setting', 'GET request does not send'],
  [tool({ key: '' }), 'unusable-setting', 'is blank'],
  [call({ inputs_mapping: { host: '' } }), 'unusable-setting', 'a blank'],
  [call({ inputs_mapping: { note: 'hosts' } }), 'value-dropped', 'needs “host”'],
  [each({ as: null }), 'value-unknown', 'needs “host”'],
])('warns of %j', (node, code, cause) => {
  expect(validate(single(node), setup)).toMatchObject([
    { code, severity: 'warning', message: expect.stringContaining(cause) },
  ])
})

it.each([
  request({ url: '{{ hosts }}/x', body: {} }),
  request({ method: 'post', url: 'HTTP://example.test', body: 'text' }),
  tool({ key: ['a', 1], window_s: '{{ hosts }}' }),
  each({}),
  call({ inputs_const: { host: 'web' } }),
  { type: 'wait', seconds: '30' },
  { type: 'wait', until: '2030-01-01T10:00:00Z' },
  { type: 'wait', until: '{{ hosts }}T10:00:00Z' },
])('has nothing against %j', (node) => {
  expect(validate(single(node), setup)).toEqual([])
})

it('follows inputs.get() in a template, also through a rename', () => {
  const ask = { type: 'ask', prompt: 'Well?', fields: [{ key: 'finding', type: 'finding' }] }
  const definition = workflow({ s: {}, q: ask, r: { values: { v: '{{ inputs.get("q", "q") }}' } } }, [
    's>q',
    's>r',
  ])
  expect(validate(definition)).toMatchObject([{ code: 'value-not-upstream', nodeId: 'r' }])
  const renamed = applyOps(definition, [{ op: 'rename_node', id: 'q', to: 'q-2' }])
  expect(renamed.nodes[2].values).toEqual({ v: '{{ inputs.get("q-2", "q") }}' })
})
