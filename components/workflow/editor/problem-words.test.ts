import { expect, test } from 'vitest'
import { readDefinition } from '@/lib/workflow/definition'
import { validate } from '@/lib/workflow/validate/validate'
import { ProblemWords } from './problem-words'

function shown(nodes, language = 'en', edges = []) {
  const definition = readDefinition({ start: nodes[0].id, nodes, edges, inputs: [{ key: 'host' }] })
  const words = new ProblemWords(definition.nodes, language, (key) => `<${key}>`)
  return validate(definition)
    .flatMap(({ messageI18n, nodeId, fix }) =>
      [messageI18n, ...(fix ? [fix.labelI18n] : [])].map((each) => words.say(each, nodeId)),
    )
    .join('\n')
}

test.each([
  [{ type: 'tool' }, { en: 'Tool', zh: '工具' }],
  [{ type: 'subworkflow' }, { en: 'Workflow to run', zh: '要运行的工作流' }],
  [
    { type: 'llm', prompt: '{{ a' },
    { en: 'Prompt', zh: '提示词' },
  ],
  [
    { type: 'set', values: {}, timeout_s: -1 },
    { en: '<inspector.timeout>', zh: '<inspector.timeout>' },
  ],
  [
    { type: 'http_request', url: 'https://a.test/{% if' },
    { en: 'URL', zh: 'URL' },
  ],
  [
    { type: 'ask', prompt: 'x', fields: [{ key: 'a', label: 'Owner', type: 'choice' }] },
    { en: 'Answer fields › Owner', zh: '回答字段 › Owner' },
  ],
])('a problem names the node and the setting as the page does: %j', (settings, label) => {
  for (const language of ['en', 'zh']) {
    const text = shown([{ id: 'n_1', name: 'Look', nameI18n: { zh: '查' }, ...settings }], language)
    expect(text).toContain(language === 'en' ? '“Look”' : '“查”')
    expect(text).toContain(`“${label[language]}`)
    expect(text).not.toMatch(/n_1|tool_name|workflow_id|timeout_s|fields\.0/)
  }
})

test('a key stays a key, though a node has it as its id', () => {
  const nodes = [
    { id: 'say', name: 'Tell', type: 'set', values: { text: '{{ verdict }}' } },
    { id: 'verdict', name: 'Assess', type: 'set', values: {} },
  ]
  const edges = [{ from: 'say', to: 'verdict' }]
  expect(shown(nodes, 'en', edges)).toMatch(/“Tell” reads “verdict”.*Declare “verdict”/s)
  expect(shown(nodes, 'zh', edges)).toContain('“Tell”读取“verdict”')
})
