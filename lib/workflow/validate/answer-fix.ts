import type { Fallback } from '../analysis/code/fallbacks'
import type { Code } from '../analysis/code/read-code'
import type { Literal } from '../analysis/code/tree'
import type { WorkflowNode } from '../definition'
import { addressOf, type Op } from '../edits/ops'
import { isPlainName } from '../template/read-template'
import { isTemplate } from '../template/source-text'
import { WHOLE_PAYLOAD } from '../template/syntax'
import { quoteForTemplate } from '../template/tags'
import { isErrorEdge, isRouter } from '../vocabulary'
import type { Context } from './context'
import { below } from './fixes'
import { type Fix, fixWith } from './problem'
import { armsAfter } from './unknown-arm'

/** Settings of the step that stay with the code. A question's time-out means something else. */
const CODE_SETTINGS = ['code', 'select_key', 'timeout_s', 'retry', 'outputSchema', 'output_schema']
const WORDINGS = [
  ['yes', 'no', 'unknown'],
  ['Yes', 'No', 'Unknown'],
  ['y', 'n', 'unknown'],
  ['true', 'false', 'unknown'],
  ['approved', 'rejected', 'unknown'],
  ['是', '否', '未知'],
  ['有', '无', '未知'],
] as const

/**
 * The node becomes an `ask`. A `set` node after it hands the answer on under the keys that the code
 * used, so that what follows keeps working; code that did more than that is kept, and runs next.
 */
export function turnIntoQuestion(
  node: WorkflowNode,
  code: Code,
  fallbacks: Fallback[],
  context: Context,
): Fix {
  const { id } = node
  const answers = fallbacks.map((fallback) => answerFor(id, fallback, fallbacks.length > 1))
  const templates = new Map(answers.map(({ key, template }) => [key, template]))
  const outputs = plainOutputs(node, code, templates)
  const moved = CODE_SETTINGS.filter((setting) => Object.hasOwn(node, setting))
  const values = Object.fromEntries(outputs ?? templates)
  const added: WorkflowNode[] = [{ id: context.freeId(`${id}_answer`), type: 'set', values, ...below(node) }]
  if (!outputs) {
    const settings = Object.fromEntries(moved.map((setting) => [setting, node[setting]]))
    const description = node.description ? { description: node.description } : {}
    added.push({
      id: context.freeId(`${id}_code`),
      type: node.type ?? 'python',
      ...description,
      ...settings,
      ...below(node, 2),
    })
  }
  const last = (added.at(-1) as WorkflowNode).id
  const prompt = asText(answers[0]?.question || node.description?.trim() || node.name?.trim() || id)
  const edges = context.definition.edges.filter(
    (edge) => edge.from === id && !(outputs && isErrorEdge(edge, node)),
  )
  const ops: Op[] = [
    {
      op: 'update_node',
      id,
      set: { type: 'ask', prompt, fields: answers.map(({ field }) => field) },
      unset: moved,
    },
    ...added.map((each): Op => ({ op: 'add_node', node: each })),
    ...edges.map((edge): Op => ({ op: 'update_edge', ...addressOf(edge), set: { from: last } })),
    ...added.map(
      (each, index): Op => ({ op: 'add_edge', edge: { from: added[index - 1]?.id ?? id, to: each.id } }),
    ),
  ]
  return fixWith({ en: 'Turn it into a real question', zh: '改为真正的提问' }, [
    ...ops,
    ...armsAfter(ops, id, context),
  ])
}

/** The code's outputs as `set` values, or `null` if it does anything else. */
function plainOutputs(
  node: WorkflowNode,
  code: Code,
  answers: Map<string, string>,
): Map<string, Literal> | null {
  const { passedOn, constants, callsOut } = code.fallbacks()
  if (code.open || callsOut || isRouter(node)) return null
  const outputs = new Map<string, Literal>()
  for (const key of code.writes.keys()) {
    const constant = constants.get(key)
    const value =
      typeof constant === 'string'
        ? asText(constant)
        : constants.has(key)
          ? constant
          : answers.get(passedOn.get(key) ?? '')
    if (value === undefined) return null
    outputs.set(key, value)
  }
  return outputs
}

interface Answer {
  key: string
  field: object
  /** Gives the answer in the words of the old fallback. Only a finding has a value when nobody answers. */
  template: string
  question?: string
}

function answerFor(id: string, { key, value }: Fallback, several: boolean): Answer {
  const root = isPlainName(id) ? id : `${WHOLE_PAYLOAD}[${quoteForTemplate(id)}]`
  const as = (type: string, usualKey: string): { field: object; read: string } => {
    const name = several ? key : usualKey
    const member = isPlainName(name) ? `.${name}` : `[${quoteForTemplate(name)}]`
    return {
      field: { key: name, type, ...(type !== 'finding' && { required: true }) },
      read: `${root}.values${member}`,
    }
  }
  const [, lead = '', word = ''] = /^(.*[:：]\s*)?(.*)$/s.exec(String(value).trim()) ?? []
  const wording =
    typeof value === 'string' ? WORDINGS.find(([yes, no]) => word === yes || word === no) : undefined
  if (!wording) {
    const { field, read } = as(
      typeof value === 'boolean' ? 'flag' : typeof value === 'number' ? 'number' : 'text',
      'answer',
    )
    return { key, field, template: `{{ ${read} }}` }
  }
  const { field, read } = as('finding', 'finding')
  const [yes, no, unknown] = wording.map((each) => quoteForTemplate(lead + each))
  const template =
    !lead && wording[0] === 'yes'
      ? read
      : `${yes} if ${read} == "yes" else ${no} if ${read} == "no" else ${unknown}`
  return { key, field, template: `{{ ${template} }}`, question: lead.replace(/[:：]\s*$/, '') }
}

function asText(text: string): string {
  return isTemplate(text) ? `{{ ${quoteForTemplate(text)} }}` : text
}
