import { expect, test } from 'vitest'
import { z } from 'zod'
import { verbatim } from '@/lib/base/language'
import { workflow } from '@/test/workflows'
import { valuesAt } from './analysis/values-at'
import { applyOps } from './edits/apply'
import { defineNodeType, filled, outputKeySetting } from './nodes/node-type'
import { validate } from './validate/validate'
import { addVocabulary, vocabulary } from './vocabulary'

const label = verbatim('Label')
const page = defineNodeType({
  ...vocabulary.nodeTypes.set,
  settings: {
    text: { schema: filled, kind: 'template', label },
    who: { schema: z.string().optional(), kind: 'path', label },
    remark: { schema: z.string().optional(), kind: 'text', label },
    output_key: outputKeySetting('paged'),
  },
  writes: [],
  parts: () => [{ path: 'sent' }],
})
addVocabulary({ nodeTypes: { page } })

const ASK = { type: 'ask', prompt: 'Well?', fields: [{ key: 'name', type: 'text' }] }
const withPage = (settings) =>
  workflow({ q: ASK, p: { type: 'page', ...settings }, end: {} }, ['q>p', 'p>end'], { inputs: [] })
const problemsOf = (definition) => validate(definition).map(({ code, field }) => `${code} ${field}`)

test.each([
  [{ text: '{{ q.values.name }}', remark: '{{ as written' }, []],
  [{}, ['invalid-definition text']],
  [{ text: '{{ q' }, ['syntax-error text']],
  [{ text: '{{ nobody }}', who: 'q.values.nmae' }, ['value-unknown text', 'unknown-field who']],
])('a new node type is validated from its declaration alone: %j', (settings, problems) => {
  expect(problemsOf(withPage(settings))).toEqual(problems)
})

test('a rename goes through its templates and paths, and not through its plain text', () => {
  const before = withPage({ text: '{{ q.by }}', who: 'q.values.name', remark: '{{ q.by }}' })
  const { nodes } = applyOps(before, [{ op: 'rename_node', id: 'q', to: 'owner' }])
  expect(nodes[1]).toMatchObject({ text: '{{ owner.by }}', who: 'owner.values.name', remark: '{{ q.by }}' })
})

test('later nodes are offered its result', () => {
  const offered = valuesAt(withPage({ text: 'Hi' }), 'end').filter(({ from }) => from === 'p')
  expect(offered.map(({ path }) => path)).toEqual(['paged', 'paged.sent'])
})
