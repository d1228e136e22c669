import { expect, test } from 'vitest'
import { renderText } from '@/lib/workflow/template/render'
import { suggest } from './completion'

const VALUES = [
  { path: 'text', from: null },
  { path: 'ask', from: 'ask' },
  { path: 'ask.values.finding', from: 'ask', options: ['yes', 'no'] },
]
const ALL = VALUES.map(({ path }) => path)

test.each([
  ['template', 'Hello {{ ask.va', 6, ALL],
  ['template', '{% if not ', 0, ALL],
  ['template', '{{ 主机', 2, ALL],
  ['template', '{% if ask.values.finding == "y', 1, ['yes', 'no']],
  ['path', 'ask.', 4, ALL],
  ['python', 'x = inputs.get("te', 2, ['text', 'ask']],
  ['python', "x = inputs['", 0, ['text', 'ask']],
  ['python', 'get_path("ask.v', 5, ALL],
  ['javascript', 'const x = inputs.ask.', 4, ALL],
])('%s: %s', (syntax, before, typed, paths) => {
  const found = suggest(syntax, before, VALUES)
  expect([found.typed, found.values.map(({ path }) => path)]).toEqual([typed, paths])
})

test.each([
  ['template', 'Plain te'],
  ['template', '{{ text }} te'],
  ['template', '{{ text | up'],
  ['python', 'inputs.ge'],
  ['json', '{{ te'],
])('%s offers nothing after %s', (syntax, before) => {
  expect(suggest(syntax, before, VALUES)).toBeNull()
})

test('spells a key that is no name so that a template can read it', () => {
  const { values } = suggest('template', '{{ ', [{ path: 'ask-6.values.备份', from: 'ask-6' }])
  expect(renderText(`{{ ${values[0].path} }}`, { 'ask-6': { values: { 备份: 'yes' } } })).toBe('yes')
})
