import { describe, expect, it } from 'vitest'
import { installPlugins } from '@/lib/ops/plugins'
import vulnTriage from '@/lib/triage/cases/vuln-triage.json'
import { readDefinition } from '@/lib/workflow/definition'
import { applyOps } from '@/lib/workflow/edits/apply'
import { validate } from '@/lib/workflow/validate/validate'
import { workflow } from '@/test/workflows'
import { NAMED_FIELDS } from './named-fields'

installPlugins()

const TRIAGE = readDefinition(vulnTriage)
const nodeIn = (definition, id) => definition.nodes.find((node) => node.id === id)
const fieldIn = (definition, id, key) => nodeIn(definition, id).fields.find((field) => field.key === key)

function withField(id, key, change, definition = TRIAGE) {
  const fields = nodeIn(definition, id).fields.flatMap((field) =>
    field.key === key ? (change ? { ...field, ...change } : []) : field,
  )
  return applyOps(definition, [{ op: 'update_node', id, set: { fields } }])
}

/** The one problem about topics or fields, and the workflow after its fix, which must leave none. */
function mended(definition) {
  const problems = validate(definition).filter(({ code }) => /^(topic|field)-/.test(code))
  expect(problems).toHaveLength(1)
  const after = applyOps(definition, problems[0].fix.ops)
  expect(validate(after)).toEqual([])
  return { ...problems[0], after }
}

describe('a second question on a topic', () => {
  const withCopy = (id, rest = {}) =>
    applyOps(TRIAGE, [
      { op: 'add_node', node: { ...nodeIn(TRIAGE, id), id: 'copy', prompt: 'Are there backups?', ...rest } },
      { op: 'add_edge', edge: { from: 'investigate', to: 'copy' } },
      { op: 'add_edge', edge: { from: 'copy', to: 'collect_results' } },
    ])

  it('is an error that says what a “yes” would do, and the fix takes the copy out of the verdict', () => {
    const { after, ...problem } = mended(withCopy('ask_compromise'))
    expect(problem).toMatchObject({ code: 'topic-repeated', severity: 'error', nodeId: 'copy' })
    expect(problem.message).toContain('a “yes” to it reports an incident')
    expect([nodeIn(after, 'copy').topic, nodeIn(after, 'ask_compromise').topic]).toEqual([
      undefined,
      'compromise',
    ])
  })

  it.each(TRIAGE.nodes.filter(({ topic }) => topic).map(({ id }) => id))(
    'is allowed only if meant: %s',
    (id) => {
      expect(validate(withCopy(id)).map(({ code }) => code)).toContain('topic-repeated')
      expect(validate(withCopy(id, { sharesTopic: true })).map(({ code }) => code)).not.toContain(
        'topic-repeated',
      )
    },
  )
})

describe('a field that is read by its key', () => {
  const READ = TRIAGE.nodes.flatMap(({ id, topic, fields }) =>
    topic ? fields.filter(({ type }) => !['finding', 'file'].includes(type)).map(({ key }) => [id, key]) : [],
  )

  it('is declared for every field of the built-in triage, in its words', () => {
    for (const [id, key] of READ) {
      const { type, label, labelI18n } = fieldIn(TRIAGE, id, key)
      const { topic } = TRIAGE.nodes.find((node) => node.id === id)
      const named = NAMED_FIELDS.find(({ field, topics }) => field.key === key && topics.includes(topic))
      expect(named).toMatchObject({ field: { type, label, labelI18n } })
    }
  })

  it.each(READ.filter(([, key]) => key !== 'hosts'))('cannot be renamed: %s, %s', (id, key) => {
    const { after, severity, messageI18n } = mended(withField(id, key, { key: 'other' }))
    expect(severity).toBe('error')
    expect(messageI18n.en).toContain(fieldIn(TRIAGE, id, key).label)
    expect(messageI18n.zh).toContain(fieldIn(TRIAGE, id, key).labelI18n.zh)
    expect(after).toEqual(TRIAGE)
  })

  it.each([...READ, ['ask_compromise', 'finding']])('cannot be given another type: %s, %s', (id, key) => {
    expect(mended(withField(id, key, { type: 'date' }))).toMatchObject({ severity: 'error', after: TRIAGE })
  })

  it.each([
    ['ask_compromise', 'checked', 'error'],
    ['ask_remediation', 'mitigated', 'error'],
    ['ask_asset_check', 'justification', 'error'],
    ['ask_report', 'scope', 'warning'],
  ])('is found when it is relabelled too: %s, %s', (id, key, severity) => {
    const problem = mended(withField(id, key, { key: 'other', label: 'Mine', labelI18n: {} }))
    expect(problem.severity).toBe(severity)
    expect(fieldIn(problem.after, id, key).label).toBe('Mine')
  })

  it('takes what reads it along in the fix', () => {
    const renamed = applyOps(withField('ask_report', 'decision', { key: 'wanted' }), [
      { op: 'update_node', id: 'report_wanted', set: { select_key: 'ask_report.values.wanted' } },
    ])
    expect(mended(renamed).after).toEqual(TRIAGE)
  })

  it('keeps the value by which a report is declined', () => {
    const [yes, no] = fieldIn(TRIAGE, 'ask_report', 'decision').options
    const renamed = applyOps(
      withField('ask_report', 'decision', { options: [yes, { ...no, value: 'skip' }] }),
      [{ op: 'update_edge', from: 'report_wanted', to: 'no_report', set: { label: 'skip' } }],
    )
    expect(mended(renamed)).toMatchObject({ severity: 'error', after: TRIAGE })
  })

  it('may be removed, unless a “no” rests on it', () => {
    expect(validate(withField('ask_exposure', 'notes', null))).toEqual([])
    const { severity, after } = mended(withField('ask_compromise', 'checked', null))
    expect([severity, fieldIn(after, 'ask_compromise', 'checked').requiredWhen.equals]).toEqual([
      'warning',
      'no',
    ])
  })

  it('keeps the finding that the verdict reads in first place', () => {
    const fields = [{ key: 'backups', type: 'finding' }, ...nodeIn(TRIAGE, 'ask_compromise').fields]
    const { after } = mended(applyOps(TRIAGE, [{ op: 'update_node', id: 'ask_compromise', set: { fields } }]))
    expect(nodeIn(after, 'ask_compromise').fields[0].key).toBe('finding')
  })

  it('means nothing outside a triage', () => {
    const fields = [
      { key: 'finding', type: 'finding' },
      { key: 'checked', type: 'flag' },
    ]
    expect(validate(workflow({ ask: { type: 'ask', prompt: 'Is it so?', fields } }))).toEqual([])
  })
})
