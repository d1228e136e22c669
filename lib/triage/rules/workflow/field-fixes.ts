import { renameAnswerField } from '@/lib/workflow/analysis/rename'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { opsBetween } from '@/lib/workflow/edits/diff'
import { addressOf, type Op } from '@/lib/workflow/edits/ops'
import type { AskField, FieldCondition } from '@/lib/workflow/nodes/people'
import { changeTo } from '@/lib/workflow/validate/fixes'
import { type Fix, fixWith } from '@/lib/workflow/validate/problem'
import { isRouter, type RuleContext } from '@/lib/workflow/vocabulary'

export interface Question {
  node: WorkflowNode
  fields: AskField[]
}

export function setFields({ id }: WorkflowNode, fields: AskField[]): Op {
  return { op: 'update_node', id, set: { fields } }
}

/** Gives a field the key and type of `usual`. What reads it under its present key follows. */
export function restoreField(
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
export function renameOption(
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
