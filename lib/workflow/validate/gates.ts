import { isObject, textOr } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { WorkflowNode } from '../definition'
import { addressOf } from '../edits/ops'
import { GATE_LABELS, optOutReason } from '../gates'
import type { Vertex } from '../graph'
import { isTemplate } from '../template/source-text'
import { isGate, listGates } from '../vocabulary'
import type { Context } from './context'
import { changeSetting, changeTo, removeTheEdge } from './fixes'
import { error, type Fix, fixWith, type Problem, quoted, warning } from './problem'

const LABELS: string[] = [...GATE_LABELS, 'error']

export function checkGates(context: Context): Problem[] {
  const gates = context.flow.order.filter(({ node }) => isGate(node))
  return [
    ...checkOptOuts(context),
    ...gates.flatMap((gate) => [...checkCondition(gate.node), ...checkLabels(gate, context)]),
  ]
}

function checkOptOuts({ definition }: Context): Problem[] {
  const { skipGates } = definition
  const problem = (phrase: Phrase, fix: Fix): Problem =>
    error('invalid-definition', undefined, phrase, { field: 'skipGates', fix })
  const keep = (kept: [string, unknown][]): Fix =>
    fixWith({ en: 'Remove the opt-out', zh: '取消跳过' }, [
      { op: 'update_workflow', set: { skipGates: Object.fromEntries(kept) } },
    ])
  if (skipGates == null) return []
  if (!isObject(skipGates)) {
    const en = 'skipGates must be an object that gives a reason for each gate.'
    return [problem({ en, zh: 'skipGates 必须是对象，并为每个门禁写明理由。' }, keep([]))]
  }
  const gateIds = listGates().map(({ id }) => id)
  const names = quoted(gateIds)
  return Object.keys(skipGates).flatMap((id) => {
    const fix = keep(Object.entries(skipGates).filter(([other]) => other !== id))
    if (!gateIds.includes(id)) {
      return problem(
        {
          en: `The workflow skips “${id}”, which is no built-in gate. Those are ${names.en}.`,
          zh: `工作流要跳过的“${id}”不是内置门禁。内置门禁有${names.zh}。`,
        },
        fix,
      )
    }
    if (optOutReason(definition, id) !== null) return []
    return problem(
      {
        en: `The workflow skips the gate “${id}” without a written reason.`,
        zh: `工作流跳过了门禁“${id}”，但未写明理由。`,
      },
      fix,
    )
  })
}

function checkCondition(node: WorkflowNode): Problem[] {
  const text = textOr(node.assert, '').trim()
  if (!text || isTemplate(text)) return []
  const message = {
    en: `The condition of “${node.id}” is plain text, so it looks at no item. Put it inside {{ … }}.`,
    zh: `“${node.id}”的条件是纯文本，不会检查任何一项。请将其写在 {{ … }} 之内。`,
  }
  const fix = changeSetting(node, 'assert', `{{ ${text} }}`)
  return [warning('template-not-filled', node.id, message, { field: 'assert', fix })]
}

function checkLabels({ id, outgoing }: Vertex, context: Context): Problem[] {
  const hasGreen = outgoing.some(({ edge }) => edge.label === 'green')
  return outgoing.flatMap(({ edge }) => {
    if (edge.label ? LABELS.includes(edge.label) : !hasGreen) return []
    const meant = edge.label ? context.meant(edge.label, LABELS) : 'green'
    const message = {
      en: `The edge from “${id}” to “${edge.to}” is never taken: a gate takes the edges labelled with its verdict, which is green, red or fault.`,
      zh: `从“${id}”到“${edge.to}”的连线永远不会被选中：门禁只会走标有其结果（green、red 或 fault）的连线。`,
    }
    const free = !outgoing.some((other) => other.edge.to === edge.to && other.edge.label === meant)
    const fix =
      meant && free
        ? fixWith(changeTo(meant), [{ op: 'update_edge', ...addressOf(edge), set: { label: meant } }])
        : removeTheEdge(edge)
    return warning('edge-never-taken', id, message, { fix })
  })
}
