import { expect, it } from 'vitest'
import { workflow } from '@/test/workflows'
import { valuesAt } from './values-at'

const ASK = { type: 'ask', prompt: 'Well?', fields: [{ key: 'finding', type: 'finding' }] }
const setup = { tools: [{ name: 'scan', args: [], outputPaths: ['ports'] }], models: [] }
const definition = workflow(
  {
    ask_x: ASK,
    scan: { type: 'tool', tool_name: 'scan' },
    beside: { values: { other: 1 } },
    end: {},
    failed: {},
    narrow: {},
    loose: {},
  },
  [
    'ask_x>scan',
    'ask_x>beside',
    'scan>end',
    'scan>failed:error',
    { from: 'end', to: 'narrow', mapping: { text: 'text', who: 'ask_x.by' } },
  ],
  { inputs: [{ key: 'text' }, { key: 'lang' }] },
)
const paths = (id) => valuesAt(definition, id, setup).map(({ path }) => path)

it('gives what is upstream, the nearest first, and nothing from a parallel arm', () => {
  const values = valuesAt(definition, 'end', setup)
  expect(values.slice(0, 2)).toEqual([
    { path: 'result', from: 'scan' },
    { path: 'result.ports', from: 'scan' },
  ])
  expect(values).toContainEqual({
    path: 'ask_x.values.finding',
    from: 'ask_x',
    options: ['yes', 'no', 'unknown'],
  })
  expect(values.at(-1)).toEqual({ path: 'lang', from: null })
  expect(paths('end')).not.toContain('other')
})

it('gives the error in place of a failed node’s outputs', () => {
  expect(paths('failed')).toContain('error.message')
  expect(paths('failed')).not.toContain('result')
})

it('gives only what a mapping lets through', () => {
  expect(paths('narrow')).toEqual(['who', 'text'])
})

it('gives the inputs to a node that is not connected', () => {
  expect(paths('loose')).toEqual(['text', 'lang'])
})
