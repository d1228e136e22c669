import { expect, it } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { installPlugins } from '@/lib/ops/plugins'
import { readAnswer } from '@/lib/workflow/answer'
import { buildForm, unansweredValues } from '@/lib/workflow/form'
import { refusalOf } from '@/test/errors'

installPlugins()

const formOf = (...fields) => buildForm({ id: 'ask', prompt: 'Well?', fields }, { draft: 'One.\nTwo.' })
const FORM = formOf(
  { key: 'finding', type: 'finding' },
  { key: 'checked', type: 'text', requiredWhen: { key: 'finding', equals: 'no' } },
  { key: 'mitigated', type: 'flag' },
  { key: 'count', type: 'number', min: 0, integer: true },
  { key: 'team', type: 'choice', options: ['web', { value: 'db', label: 'Database' }] },
  { key: 'on', type: 'date' },
  { key: 'hosts', type: 'hosts' },
  { key: 'files', type: 'file' },
)

it('keeps false and 0, drops blanks, and fills nothing in', () => {
  const kept = { finding: 'yes', mitigated: false, count: 0, team: 'db', on: '2026-04-23' }
  expect(readAnswer(FORM, { ...kept, checked: ' \n', hosts: [], files: null })).toEqual(kept)
})

it('reads pasted hosts into rows', () => {
  expect(readAnswer(FORM, { finding: 'yes', hosts: 'web-1\nweb-2' }).hosts).toMatchObject([
    { host: 'web-1' },
    { host: 'web-2' },
  ])
})

it.each([
  [{ finding: undefined }, '(finding): is required'],
  [{ finding: 'No' }, 'must be one of yes, no, unknown'],
  [{ finding: false }, 'must be one of yes, no, unknown'],
  [{ finding: 'no', checked: ' ' }, 'is required when finding is “no”'],
  [{ checked: 3 }, 'must be text'],
  [{ mitigated: 'false' }, 'must be true or false'],
  [{ count: 1.5 }, 'whole number of at least 0'],
  [{ count: -1 }, 'whole number of at least 0'],
  [{ team: 'Database' }, 'must be one of web, db'],
  [{ on: '2026-02-30' }, 'must be a date'],
  [{ hosts: 7 }, 'Hosts must be text'],
  [{ files: ['notes.txt'] }, 'attachment ids'],
  [{ note: 'x' }, '“note” is not a field'],
])('refuses %j', (values, cause) => {
  expect(refusalOf(() => readAnswer(FORM, { finding: 'yes', ...values }))).toMatchObject({
    kind: 'invalid',
    code: 'invalid-answer',
    message: expect.stringContaining(cause),
  })
})

it.each([[null], [[]], ['yes']])('refuses %j for the values', (values) => {
  expect(refusalOf(() => readAnswer(FORM, values)).message).toContain('must be an object')
})

it('lists every fault at once', () => {
  expect(refusalOf(() => readAnswer(FORM, { extra: 1, count: 'x' })).message).toMatch(
    /“extra”.*\(finding\).*\(count\)/,
  )
})

it('does not take a member of every object for an answer', () => {
  expect(readAnswer(formOf({ key: 'constructor', type: 'text' }), {})).toEqual({})
})

it('takes suggested wording as an answer only if it was changed, or one is required', () => {
  const field = { key: 'summary', type: 'text', suggest: '{{ draft }}' }
  expect(readAnswer(formOf(field), { summary: 'One.\r\nTwo.\r\n' })).toEqual({})
  expect(readAnswer(formOf(field), { summary: 'One.' })).toEqual({ summary: 'One.' })
  expect(readAnswer(formOf({ ...field, required: true }), { summary: 'One.\nTwo.' })).toEqual({
    summary: 'One.\nTwo.',
  })
})

it('refuses an answer too large to store, and names the limit', () => {
  const checked = 'x'.repeat(LIMITS.stepOutputBytes / 2)
  expect(refusalOf(() => readAnswer(FORM, { finding: 'no', checked })).message).toContain('limit of 4 MB')
})

it('gives an unanswered question unknown findings and nothing else', () => {
  expect(unansweredValues(FORM)).toEqual({ finding: 'unknown' })
})

it.each(['N/A', '无', '未核查', '-'])('refuses %j as what a triage’s “no” rests on', (checked) => {
  const values = { finding: 'no', checked }
  expect(refusalOf(() => readAnswer({ ...FORM, topic: 'traces' }, values)).message).toContain(
    'must say what was examined',
  )
  expect(readAnswer(FORM, values)).toEqual(values)
})
