import { isAppError } from '@/lib/base/errors'
import { FINDINGS, type Finding } from '@/lib/base/finding'
import { selectKeyOf } from '../analysis/node-values'
import { applyOps } from '../edits/apply'
import type { Op } from '../edits/ops'
import type { Arc, Vertex } from '../graph'
import { withoutMark } from '../mapping'
import { isBranch, isRouter } from '../vocabulary'
import { Context } from './context'
import { type Traced, traceFinding } from './findings'
import { below, removeEdge } from './fixes'
import { type Fix, fixWith, type Problem, quoted, warning } from './problem'

/** Where a branch on a finding goes for each of its values. */
export interface FindingBranch {
  branch: Vertex
  traced: Traced
  labels: Record<Finding, string>
  arms: Record<Finding, Arc[]>
}

const NAMES = {
  yes: { name: 'Yes', nameI18n: { zh: '是' } },
  no: { name: 'No', nameI18n: { zh: '否' } },
  unknown: { name: 'Unknown: follow up', nameI18n: { zh: '未知：待跟进' } },
}

export function findingBranch(branch: Vertex, context: Context): FindingBranch | null {
  const { node, outgoing } = branch
  const traced = isBranch(node) && traceFinding(branch, withoutMark(selectKeyOf(node)), context)
  if (!traced) return null
  const each = <Value>(of: (finding: Finding) => Value): Record<Finding, Value> => ({
    yes: of('yes'),
    no: of('no'),
    unknown: of('unknown'),
  })
  const labels = each((finding) => String(traced.values[finding]))
  const arms = each((finding) => {
    const labelled = outgoing.filter(({ edge }) => edge.label === labels[finding])
    return labelled.length > 0 ? labelled : outgoing.filter(({ edge }) => edge.label == null).slice(0, 1)
  })
  return { branch, traced, labels, arms }
}

/** Edges that pass different values to one node can be told apart there. */
function takesUnknownAsNo({ arms }: FindingBranch): boolean {
  const [no, unknown] = [arms.no, arms.unknown].map((arm) =>
    arm
      .map(({ edge }) => JSON.stringify([edge.to, edge.mapping ?? {}, edge.const ?? {}]))
      .sort()
      .join(),
  )
  return no !== '' && no === unknown
}

/** A warning, since only the author knows which answer is the safe one: "no" to "Is it patched?" is. */
export function checkUnknownArm(found: FindingBranch, context: Context): Problem[] {
  if (!takesUnknownAsNo(found)) return []
  const { branch, traced, arms } = found
  const to = quoted(arms.no.map(({ edge }) => edge.to))
  const message = {
    en: `The branch “${branch.id}” goes to ${to.en} both when “${traced.path}” is “no” and when it is “unknown”, so a missing answer counts as a no.`,
    zh: `“${traced.path}”为“no”（否）和“unknown”（未知）时，分支“${branch.id}”都走向${to.zh}，未作答会被当作“否”。`,
  }
  return [
    warning('unknown-as-no', branch.id, message, { field: 'select_key', fix: separateArms(found, context) }),
  ]
}

/** Gives an arm to each finding that has none, and to "unknown" if it shares that of "no". */
export function separateArms(found: FindingBranch, context: Context, ids = context): Fix | undefined {
  const { branch, traced, arms } = found
  const { id, node } = branch
  const merged = new Set(Object.values(found.labels)).size < FINDINGS.length
  const moved = takesUnknownAsNo(found)
  const lacking = FINDINGS.filter((each) => arms[each].length === 0 || (moved && each === 'unknown'))
  const ops: Op[] = []
  if (merged) {
    // What the branch reads no longer tells the three apart, so it reads the finding itself.
    const direct = traceFinding(branch, traced.path, context)
    if (direct?.writer !== traced.writer || direct.path !== traced.path) return undefined
    ops.push({ op: 'update_node', id, set: { select_key: traced.path } })
    ops.push(...branch.outgoing.map(({ edge }) => removeEdge(edge)))
    for (const label of FINDINGS.filter((each) => !lacking.includes(each))) {
      ops.push(...arms[label].map(({ edge }): Op => ({ op: 'add_edge', edge: { ...edge, label } })))
    }
  } else if (moved) {
    ops.push(...arms.unknown.flatMap(({ edge }) => (edge.label == null ? [] : removeEdge(edge))))
  }
  for (const [index, finding] of lacking.entries()) {
    const added = ids.freeId(`${id}_${finding}`)
    const label = merged ? finding : found.labels[finding]
    ops.push(
      {
        op: 'add_node',
        node: { id: added, type: 'set', ...NAMES[finding], values: {}, ...below(node, index + 1) },
      },
      { op: 'add_edge', edge: { from: id, to: added, label } },
    )
  }
  const names = quoted(lacking)
  const en = `Give ${names.en} ${lacking.length > 1 ? 'an arm each' : 'an arm of its own'}`
  return fixWith({ en, zh: `为${names.zh}单独添加分支` }, ops)
}

/** For a fix whose `ops` make `question` give a finding: what keeps later branches from taking its "unknown" as "no". */
export function armsAfter(ops: Op[], question: string, context: Context): Op[] {
  const asker = context.graph.vertices.get(question)
  const decides = (vertex: Vertex): boolean =>
    isRouter(vertex.node) && !!asker && context.flow.leadsTo(asker, vertex)
  if (!context.flow.order.some(decides) || !context.mayLookAhead()) return []
  try {
    const after = new Context(applyOps(context.definition, ops), context.setup)
    return after.flow.order.flatMap((vertex) => {
      const found = findingBranch(vertex, after)
      const needed = found?.traced.writer?.id === question && takesUnknownAsNo(found)
      return (needed && separateArms(found, after, context)?.ops) || []
    })
  } catch (error) {
    // As with nodes that share an id, which is an error of its own.
    if (isAppError(error)) return []
    throw error
  }
}
