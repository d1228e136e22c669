import { jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { cachedByNode } from '@/lib/workflow/analysis/node-cache'
import { renameAnswerField } from '@/lib/workflow/analysis/rename'
import { typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { opsBetween } from '@/lib/workflow/edits/diff'
import { addressOf, type Op } from '@/lib/workflow/edits/ops'
import type { Form } from '@/lib/workflow/form'
import { type AskField, FINDING_FIELD, type FieldCondition } from '@/lib/workflow/nodes/people'
import { phraseOf } from '@/lib/workflow/translations'
import { changeTo } from '@/lib/workflow/validate/fixes'
import { error, type Fix, fixWith, type Problem, warning } from '@/lib/workflow/validate/problem'
import { isRouter, type RuleContext } from '@/lib/workflow/vocabulary'
import { NAMED_FIELDS, type NamedField, NO_REPORT } from './named-fields'
import { nameQuestion, TRIAGE_ASK, TRIAGE_FIELD_TYPES } from './topics'

const TYPE_NAMES = { ...TRIAGE_FIELD_TYPES, finding: { en: 'Finding', zh: '核查结论' } }

const FINDING: NamedField = {
  field: FINDING_FIELD,
  topics: [],
  loss: { en: 'the answer never reaches the verdict', zh: '回答不会计入研判' },
}

const KNOWN_KEYS = new Set([FINDING, ...NAMED_FIELDS].map(({ field }) => field.key))

/** None for a question that is set up wrongly, which another check reports. */
const readQuestion = cachedByNode((node: WorkflowNode): (Question & { topic: Form['topic'] })[] => {
  const { data } = typeOf(node) === 'ask' ? TRIAGE_ASK.schema.safeParse(node) : { data: null }
  return data ? [{ node, fields: node.fields as AskField[], topic: data.topic ?? null }] : []
})

/** A triage reads some fields by their keys and types. Another key or type would turn their rules off unseen. */
export function checkNamedFields(context: RuleContext): Problem[] {
  const questions = context.definition.nodes.flatMap(readQuestion)
  const isTriage = context.definition.kind === 'triage' || questions.some(({ topic }) => topic !== null)
  if (!isTriage) return []
  return questions.flatMap(({ topic, ...question }) => {
    if (topic === null && !question.fields.some(({ type }) => type === 'finding')) return []
    return [
      ...(topic === null || topic === 'report' ? [] : checkFinding(question, context)),
      ...checkKeys(question, topic, context),
      ...(topic === 'report' ? checkDecision(question, context) : []),
    ]
  })
}

/** The verdict reads the first finding, whatever its key. */
function checkFinding(question: Question, context: RuleContext): Problem[] {
  const { node, fields } = question
  const first = fields.find(({ type }) => type === 'finding')
  const keyed = fields.find(({ key }) => key === FINDING_FIELD.key)
  if (!first) {
    const meant = keyed ?? fields.find((field) => hasSameLabel(field, FINDING))
    return [meant ? retyped(question, meant, FINDING, context) : missing(error, question, FINDING)]
  }
  if (keyed?.type !== 'finding' || keyed === first) return []
  const [name, read, passed] = [nameQuestion(node), labelField(first), labelField(keyed)]
  const message = {
    en: `In ${name.en}, the verdict reads the first finding, which is “${read.en}” and not “${passed.en}”.`,
    zh: `${name.zh}中，研判读取的是第一个核查结论字段“${read.zh}”，而不是“${passed.zh}”。`,
  }
  const fix = fixWith({ en: `Move “${passed.en}” to the top`, zh: `将“${passed.zh}”移到最前` }, [
    setFields(node, [keyed, ...fields.filter((field) => field !== keyed)]),
  ])
  return [report(error, question, message, fix)]
}

function checkKeys(question: Question, topic: Form['topic'], context: RuleContext): Problem[] {
  const { fields } = question
  const wanted = NAMED_FIELDS.filter(({ topics }) => topics.includes(topic))
  // Findings, hosts and files are read by their type, under any key.
  const strays = new Set(
    fields.filter(({ key, type }) => !KNOWN_KEYS.has(key) && !['finding', 'hosts', 'file'].includes(type)),
  )
  const take = (fits: (field: AskField) => boolean): AskField | undefined => {
    const found = [...strays].find(fits)
    if (found) strays.delete(found)
    return found
  }
  const problems: Problem[] = []
  const absent: NamedField[] = []
  for (const named of wanted) {
    const { key, type } = named.field
    const present = fields.find((field) => field.key === key)
    if (present) {
      if (present.type !== type) problems.push(retyped(question, present, named, context))
      continue
    }
    if (named.isKnownByLabel && ![...strays].some((field) => hasSameLabel(field, named))) continue
    const renamed =
      take((field) => hasSameLabel(field, named)) ??
      take((field) => field.type === type && context.meant(field.key, [key]) !== null) ??
      take((field) => topic !== null && field.type === type && hasSameCondition(field, named, question))
    if (renamed) problems.push(rekeyed(error, question, renamed, named, context))
    else absent.push(named)
  }
  // With no sign but its type, a field may well be the editor's own, so that is only a warning.
  for (const named of topic === null ? [] : absent) {
    const possible = take(({ type }) => type === named.field.type)
    if (possible) problems.push(rekeyed(warning, question, possible, named, context))
    else if (named.neededIn?.includes(topic)) problems.push(missing(warning, question, named))
  }
  return problems
}

function checkDecision(question: Question, context: RuleContext): Problem[] {
  const decision = question.fields.find(({ key, type }) => key === 'decision' && type === 'choice')
  if (!decision || !Array.isArray(decision.options)) return []
  const options = decision.options.map((option) => (typeof option === 'string' ? { value: option } : option))
  if (options.length < 2 || options.some(({ value }) => value === NO_REPORT.value)) return []
  const meant = options.find(
    ({ label, labelI18n }) => label === NO_REPORT.label || labelI18n?.zh === NO_REPORT.labelI18n.zh,
  )
  const [name, label] = [nameQuestion(question.node), labelField(decision)]
  const message = {
    en: `In ${name.en}, no option of “${label.en}” has the value “${NO_REPORT.value}”, so every one of them confirms the report.`,
    zh: `${name.zh}中，“${label.zh}”没有取值为“${NO_REPORT.value}”的选项，因此任何选项都会被视为已确认报告。`,
  }
  const fix = meant && renameOption(question, decision, meant.value, NO_REPORT.value, context)
  return [report(meant ? error : warning, question, message, fix)]
}

function hasSameLabel({ label, labelI18n }: AskField, { field }: NamedField): boolean {
  const usual = [field.label, field.labelI18n.zh]
  return [label, labelI18n?.zh].some((text) => usual.includes(text?.trim() ?? ''))
}

/** Such as being required after "no". */
function hasSameCondition(given: AskField, { field }: NamedField, { fields }: Question): boolean {
  const key = fields.find(({ type }) => type === 'finding')?.key
  return (['requiredWhen', 'showWhen'] as const).some(
    (kind) => field[kind] && jsonEqual(given[kind], { ...field[kind], key }),
  )
}

function rekeyed(
  severity: typeof error,
  question: Question,
  given: AskField,
  { field, loss }: NamedField,
  context: RuleContext,
): Problem {
  const [name, label] = [nameQuestion(question.node), labelField(given)]
  const message =
    severity === error
      ? {
          en: `In ${name.en}, “${label.en}” has the key “${given.key}”. It is read only under the key “${field.key}”, so ${loss.en}.`,
          zh: `${name.zh}中，“${label.zh}”的键为“${given.key}”。只有键为“${field.key}”时才会被读取，因此${loss.zh}。`,
        }
      : {
          en: `In ${name.en}, no field has the key “${field.key}”. If “${label.en}” stands for “${field.label}”, it needs that key, or ${loss.en}.`,
          zh: `${name.zh}中没有键为“${field.key}”的字段。如“${label.zh}”即“${field.labelI18n.zh}”，须使用该键，否则${loss.zh}。`,
        }
  const action = { en: `Change its key to “${field.key}”`, zh: `将键改为“${field.key}”` }
  return report(severity, question, message, fixWith(action, restoreField(question, given, field, context)))
}

function retyped(
  question: Question,
  given: AskField,
  { field, loss }: NamedField,
  context: RuleContext,
): Problem {
  const [name, label, type] = [nameQuestion(question.node), labelField(given), TYPE_NAMES[field.type]]
  const message = {
    en: `In ${name.en}, “${label.en}” is read only with the type “${type.en}”, so ${loss.en}.`,
    zh: `${name.zh}中，“${label.zh}”只有类型为“${type.zh}”时才会被读取，因此${loss.zh}。`,
  }
  const action = { en: `Change its type to “${type.en}”`, zh: `将类型改为“${type.zh}”` }
  const ops = restoreField(question, given, { ...field, key: given.key }, context)
  return report(error, question, message, fixWith(action, ops))
}

function missing(severity: typeof error, question: Question, { field, loss }: NamedField): Problem {
  const { node, fields } = question
  const name = nameQuestion(node)
  const message = {
    en: `${name.en} has no field “${field.label}”, so ${loss.en}.`,
    zh: `${name.zh}缺少“${field.labelI18n.zh}”字段，因此${loss.zh}。`,
  }
  const { requiredWhen, ...bare } = field
  const key = fields.find(({ type }) => type === 'finding')?.key
  const added = { ...bare, ...(requiredWhen && key && { requiredWhen: { ...requiredWhen, key } }) }
  const all = field.type === 'finding' ? [added, ...fields] : [...fields, added]
  return report(
    severity,
    question,
    message,
    fixWith({ en: 'Add the field', zh: '添加该字段' }, [setFields(node, all)]),
  )
}

function report(severity: typeof error, { node }: Question, message: Phrase, fix?: Fix): Problem {
  const code = severity === error ? 'field-not-read' : 'field-may-not-be-read'
  return severity(code, node.id, message, { field: 'fields', fix })
}

function labelField({ key, label, labelI18n }: AskField): Phrase {
  return phraseOf(label || key, labelI18n)
}

interface Question {
  node: WorkflowNode
  fields: AskField[]
}

function setFields({ id }: WorkflowNode, fields: AskField[]): Op {
  return { op: 'update_node', id, set: { fields } }
}

/** Gives a field the key and type of `usual`. What reads it under its present key follows. */
function restoreField(
  { node }: Question,
  given: AskField,
  usual: AskField,
  { definition }: RuleContext,
): Op[] {
  const { key, type, options } = usual
  const renamed = key === given.key ? definition : renameAnswerField(definition, node.id, given.key, key)
  const fields = renamed.nodes[definition.nodes.indexOf(node)]?.fields as AskField[]
  const restored = fields.map((field) =>
    field.key === key ? { ...field, type, ...(options && !given.options && { options }) } : field,
  )
  return [...opsBetween(definition, renamed), setFields(node, restored)]
}

/** The conditions and the branches' edges that name the option follow. */
function renameOption(
  { node, fields }: Question,
  choice: AskField,
  from: string,
  to: string,
  { definition }: RuleContext,
): Fix {
  const options = (Array.isArray(choice.options) ? choice.options : []).map((option) =>
    typeof option !== 'string' && option.value === from ? { ...option, value: to } : option,
  )
  const renamed = withConditions(
    fields.map((field) => (field === choice ? { ...field, options } : field)),
    (condition) =>
      condition.key === choice.key && condition.equals === from ? { ...condition, equals: to } : condition,
  )
  const path = `${node.id}.values.${choice.key}`
  const branches = definition.nodes.filter(
    (each) => isRouter(each) && [path, `$.${path}`].includes(String(each.select_key)),
  )
  const edges = definition.edges.filter(
    (edge) => edge.label === from && branches.some(({ id }) => id === edge.from),
  )
  return fixWith(changeTo(to), [
    setFields(node, renamed),
    ...edges.map((edge): Op => ({ op: 'update_edge', ...addressOf(edge), set: { label: to } })),
  ])
}

function withConditions(
  fields: AskField[],
  change: (condition: FieldCondition) => FieldCondition,
): AskField[] {
  return fields.map((field) => ({
    ...field,
    ...(field.requiredWhen && { requiredWhen: change(field.requiredWhen) }),
    ...(field.showWhen && { showWhen: change(field.showWhen) }),
  }))
}
