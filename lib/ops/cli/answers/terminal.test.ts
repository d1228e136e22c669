import { expect, test } from 'vitest'
import { buildForm } from '@/lib/workflow/form'
import { askOnTerminal } from './terminal'

const fields = [
  { key: 'finding', type: 'finding' },
  { key: 'mitigated', type: 'flag', showWhen: { key: 'finding', equals: 'no' } },
  { key: 'hosts', type: 'hosts' },
  { key: 'checked', type: 'text', requiredWhen: { key: 'finding', equals: 'no' } },
]

test.each([
  ['Enter alone is unanswered', [''], null],
  ['so is the end of input', [], null],
  ['a slip is asked again', ['yse', 'Y', '', ''], { finding: 'yes' }],
  [
    'pasted rows stay hosts',
    ['是', 'a', 'b', '', 'logs'],
    { finding: 'yes', hosts: 'a\nb', checked: 'logs' },
  ],
  ['input that ends keeps a complete answer', ['yes', 'a'], { finding: 'yes', hosts: 'a' }],
  ['but not an incomplete one', ['no'], null],
  [
    'a needed field is asked again',
    ['否', 'ｎｏ', '', '', 'logs'],
    { finding: 'no', mitigated: false, checked: 'logs' },
  ],
])('%s', async (_, lines, values) => {
  const terminal = { say: () => {}, ask: async () => lines.shift() ?? null }
  expect(await askOnTerminal(terminal, buildForm({ id: 'q', prompt: '?', fields }, null), 'en')).toEqual(
    values,
  )
  expect(lines).toEqual([])
})
