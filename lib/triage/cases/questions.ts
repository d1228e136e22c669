import type { Finding } from '@/lib/base/finding'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { storedQuestion } from '@/lib/engine/questions/store'
import { attachmentIds } from '@/lib/engine/runs/answers'
import type { FindingAnswer, FindingQuestion, ReportChoices, Topic } from '@/lib/triage/rules/case'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import type { HostAnswer } from '@/lib/triage/rules/hosts/host-table'
import { findJustifyingField } from '@/lib/triage/rules/searches/justifying-field'
import { isSearchTopic } from '@/lib/triage/rules/searches/objections'
import type { Part } from '@/lib/triage/rules/verdict/conflicts'
import { affectedIn } from '@/lib/triage/rules/verdict/facts'
import { TRIAGE_ASK } from '@/lib/triage/rules/workflow/topics'
import { type Definition, typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { buildForm, type Form, type FormField } from '@/lib/workflow/form'
import { buildGraph } from '@/lib/workflow/graph'

export interface QuestionRow {
  nodeId: string
  formJson: string
  valuesJson: string | null
  answeredByName: string | null
  settledAt: Date | null
  supersededAt?: Date | null
  sequence?: number
  /** The run's attachments, by id. Only a whole case reads them. */
  fileNames?: Record<string, string>
}

/** The row that counts for a question, among one part's. */
export function standingRow<Row extends QuestionRow>(rows: Row[], nodeId: string): Row | undefined {
  return rows.findLast((row) => row.nodeId === nodeId && !row.supersededAt)
}

/** As `standingRow`; but an answer that was there before a step asked holds until that is answered. */
export function answeringRow<Row extends QuestionRow>(rows: Row[], nodeId: string): Row | undefined {
  const standing = standingRow(rows, nodeId)
  if (standing?.valuesJson) return standing
  const givenAhead = rows.filter(({ sequence = 0, valuesJson }) => sequence > 0 && valuesJson)
  return standingRow(givenAhead, nodeId) ?? standing
}

/**
 * Every finding that the workflow asks for, reached or not, with the latest answer to it.
 * `rows` and `steps` are in the order in which they arose.
 */
export function findingQuestions(
  definition: Definition,
  rows: QuestionRow[],
  steps: { nodeId: string; status: string }[],
): FindingQuestion[] {
  return listAsks(definition).flatMap(({ node, unfilled }) => {
    const row = answeringRow(rows, node.id)
    const form = row ? storedQuestion.form.read(row.formJson) : unfilled
    if (!form) return []
    const isOwn = ({ nodeId }: { nodeId: string }): boolean => nodeId === node.id
    // Rows of which none stands were withdrawn.
    const skipped = !row && (rows.some(isOwn) || steps.findLast(isOwn)?.status === 'skipped')
    const fields = form.fields.filter(({ type }) => type === 'finding')
    return fields.map((field, index) => ({
      nodeId: node.id,
      topic: index === 0 ? topicOf(form) : null,
      subject: subjectOf(form, fields.length > 1 ? field : null),
      skipped,
      answer: row ? answerTo(form, field, row) : null,
    }))
  })
}

/** No step runs for a unit: it skips what it has not been asked for as long as it is ruled out. */
export function unitQuestions(
  definition: Definition,
  rows: QuestionRow[],
  part: Pick<Part, 'hosts' | 'searches' | 'centralHits'>,
): FindingQuestion[] {
  const standing = rows.filter(({ supersededAt }) => !supersededAt)
  const questions = findingQuestions(definition, standing, [])
  if (affectedIn({ ...part, questions }) !== 'no') return questions
  return questions.map((question) => ({ ...question, skipped: !standingRow(rows, question.nodeId) }))
}

export interface Ask {
  node: WorkflowNode
  /** With its templates as they are written. */
  unfilled: Form | null
}

const asksOfDefinitions = new WeakMap<Definition, Ask[]>()

/** The questions that a run can reach. Worked out once, since each of hundreds of units is asked the same. */
export function listAsks(definition: Definition): Ask[] {
  const known = asksOfDefinitions.get(definition)
  if (known) return known
  const { vertices } = buildGraph(definition)
  const asks = definition.nodes
    .filter((node) => typeOf(node) === 'ask' && vertices.has(node.id))
    .map((node) => ({ node, unfilled: unfilledForm(node) }))
  asksOfDefinitions.set(definition, asks)
  return asks
}

/** `null` for a half-written question, which only a trial can meet: a run starts on no draft with errors. */
function unfilledForm(node: WorkflowNode): Form | null {
  const { data } = TRIAGE_ASK.schema.safeParse(node)
  return data ? buildForm({ ...data, id: node.id }, null) : null
}

export function reportChoices(rows: QuestionRow[]): ReportChoices | null {
  const row = rows.findLast(({ formJson }) => storedQuestion.form.read(formJson).topic === 'report')
  const values = storedQuestion.values.read(row?.valuesJson)
  // Someone who wanted no report has not confirmed one.
  if (!values || values.decision === 'no_report') return null
  return {
    scope: textOf(values.scope),
    summary: textOf(values.summary),
    nextSteps: textOf(values.next_steps),
    recipient: textOf(values.recipient),
    serial: typeof values.serial === 'number' ? values.serial : null,
  }
}

/** What an answer says about the host table. */
export function hostAnswer(form: Form, values: JsonObject): HostAnswer {
  const field = form.fields.find(({ type }) => type === 'finding')
  return {
    topic: topicOf(form),
    finding: field ? (values[field.key] as Finding) : 'unknown',
    mitigated: values.mitigated === true,
    justification: textOf(values.justification)?.trim(),
    rows: hostRows(form, values),
  }
}

function hostRows(form: Form, values: JsonObject): HostInput[] {
  return form.fields.flatMap(({ type, key }) =>
    type === 'hosts' ? ((values[key] as HostInput[]) ?? []) : [],
  )
}

function topicOf({ topic }: Form): Topic | null {
  return topic === 'report' ? null : topic
}

function subjectOf({ prompt }: Form, field: FormField | null): Phrase {
  const bare = (text: string): string => text.trim().replace(/[?？。.]$/, '')
  return {
    en: bare(prompt.en) + (field ? ` (${field.label.en})` : ''),
    zh: bare(prompt.zh) + (field ? `（${field.label.zh}）` : ''),
  }
}

function answerTo(form: Form, field: FormField, row: QuestionRow): FindingAnswer | null {
  const values = storedQuestion.values.read(row.valuesJson)
  if (!values || !row.settledAt) return null
  const files = attachmentIds(form, values).flatMap((id) => {
    const name = row.fileNames?.[id]
    return name === undefined ? [] : { id, name }
  })
  const notesJustify =
    (form.topic === 'asset' || isSearchTopic(form.topic)) && findJustifyingField(form)?.key === 'notes'
  return {
    finding: values[field.key] as Finding,
    notes: textOf(values.notes),
    checked: textOf(values.checked),
    mitigated: typeof values.mitigated === 'boolean' ? values.mitigated : null,
    justification: textOf(values.justification),
    ...(notesJustify && { notesJustify }),
    ...(files.length > 0 && { files }),
    hosts: [...new Set(hostRows(form, values).map(({ host }) => host))],
    by: row.answeredByName ?? '',
    at: row.settledAt.toISOString(),
  }
}

function textOf(value: unknown): string | null {
  return typeof value === 'string' ? value : null
}
