import type { Phrase } from '@/lib/base/language'
import { allOptions } from '../analysis/members'
import { selectKeyOf } from '../analysis/node-values'
import { typeOf } from '../definition'
import { addressOf, type Op } from '../edits/ops'
import type { Arc, Vertex } from '../graph'
import { BOOLEANS } from '../nodes/people'
import { pathParts, withoutMark } from '../path'
import { findNodeType, isBranch, isErrorEdge, isGate, isRouter } from '../vocabulary'
import type { Context } from './context'
import { below, changeTo, removeTheEdge } from './fixes'
import { type Fix, fixWith, type Problem, quoted, warning } from './problem'
import { checkUnknownArm, type FindingBranch, findingBranch, separateArms } from './unknown-arm'

/** What a branch may find under its key. */
interface Values {
  options: string[]
  /** They come from a question or a tool, so no other value can turn up. */
  exact: boolean
  optional: boolean
}

export function checkBranches(context: Context): Problem[] {
  return context.flow.order.flatMap((vertex) => {
    if (isGate(vertex.node)) return []
    if (!isRouter(vertex.node)) return findNodeType(vertex.node) ? checkIdleLabels(vertex) : []
    const [, ...spare] = vertex.outgoing.filter(({ edge }) => edge.label == null)
    const finding = findingBranch(vertex, context)
    return [
      ...(finding ? checkUnknownArm(finding, context) : []),
      ...(isBranch(vertex.node) ? checkCoverage(vertex, finding, context) : []),
      ...spare.map(spareEdge),
    ]
  })
}

function valuesOf(branch: Vertex, context: Context): Values | null {
  const parts = pathParts(withoutMark(selectKeyOf(branch.node)))
  const [key = '', path] = [parts[0], parts.join('.')]
  const { writers, addedAt, open } = context.flow.originsAt(branch, key)
  const members = [...writers].map((writer) => context.membersOf(writer, key).get(path))
  const optional = members.some((member) => member?.optional)
  const options = addedAt || open ? undefined : allOptions(members)
  if (options)
    return {
      options,
      optional,
      exact: [...writers].every(({ node }) => ['ask', 'tool'].includes(typeOf(node))),
    }
  const isFlag = writers.size === 0 && context.inputs.get(path)?.type === 'flag'
  const labels = branch.outgoing.map(({ edge }) => edge.label?.toLowerCase())
  if (isFlag || labels.every((label) => BOOLEANS.includes(label ?? 'true'))) {
    return { options: BOOLEANS, exact: isFlag, optional }
  }
  return optional ? { options: [], exact: false, optional } : null
}

function checkCoverage(branch: Vertex, finding: FindingBranch | null, context: Context): Problem[] {
  const { id, node, outgoing } = branch
  const key = selectKeyOf(node)
  const passedOn = finding && {
    options: [...new Set(Object.values(finding.labels))],
    exact: false,
    optional: false,
  }
  const values = valuesOf(branch, context) ?? passedOn
  // One arm for every other value would take “unknown” together with “no”.
  const fix = (): Fix | undefined =>
    finding && Object.values(finding.arms).some((arm) => arm.length === 0)
      ? separateArms(finding, context)
      : addFallback(branch, values, context)
  const uncovered = (phrase: Phrase): Problem =>
    warning('uncovered-branch-value', id, phrase, { field: 'select_key', fix: fix() })
  if (outgoing.length === 0) {
    return [
      uncovered({
        en: `The branch “${id}” has no edges, so it fails the run.`,
        zh: `分支“${id}”没有出线，运行到此会失败。`,
      }),
    ]
  }
  if (!values) return []
  const labels = new Set(outgoing.map(({ edge }) => edge.label ?? null))
  const options = new Set(values.options)
  const missing = values.options.filter((option) => !labels.has(option))
  const problems = outgoing.flatMap((arc) => {
    const { label } = arc.edge
    if (label == null || options.has(label)) return []
    const meant = context.meant(label, missing)
    return values.exact || meant ? impossibleLabel(arc, values, meant) : []
  })
  if (labels.has(null) || (missing.length === 0 && !values.optional)) return problems
  const names = quoted(missing)
  const en = [missing.length > 0 && `is ${names.en}`, values.optional && 'is left unanswered']
    .filter(Boolean)
    .join(' or ')
  const zh = [missing.length > 0 && `为${names.zh}`, values.optional && '未作答'].filter(Boolean).join('或')
  return [
    ...problems,
    uncovered({
      en: `The branch “${id}” has no edge for when “${key}” ${en}, and would fail the run.`,
      zh: `“${key}”${zh}时，分支“${id}”没有可走的连线，运行将失败。`,
    }),
  ]
}

/** Where an answer may be left out, a “no” gets an arm apart from it. */
function addFallback({ id, node, outgoing }: Vertex, values: Values | null, context: Context): Fix {
  const noes = (values?.optional ? values.options : []).filter(
    (option) => ['false', 'no'].includes(option) && !outgoing.some(({ edge }) => edge.label === option),
  )
  const ops = [...noes, undefined].flatMap((label, index): Op[] => {
    const added = context.freeId(`${id}_${label ?? 'otherwise'}`)
    return [
      { op: 'add_node', node: { id: added, type: 'set', values: {}, ...below(node, index + 1) } },
      { op: 'add_edge', edge: { from: id, to: added, ...(label && { label }) } },
    ]
  })
  return fixWith({ en: 'Add an arm for every other value', zh: '为其他取值添加一条分支' }, ops)
}

function impossibleLabel({ edge, from }: Arc, { options }: Values, meant: string | null): Problem {
  const [key, names] = [selectKeyOf(from.node), quoted(options)]
  const message = {
    en: `The edge “${edge.label}” from “${edge.from}” to “${edge.to}” is never taken: “${key}” is one of ${names.en}.`,
    zh: `从“${edge.from}”到“${edge.to}”的连线“${edge.label}”永远不会被选中：“${key}”的取值只有${names.zh}。`,
  }
  const fix = meant
    ? fixWith(changeTo(meant), [{ op: 'update_edge', ...addressOf(edge), set: { label: meant } }])
    : removeTheEdge(edge)
  return warning('edge-never-taken', edge.from, message, { fix })
}

function spareEdge({ edge }: Arc): Problem {
  const message = {
    en: `The edge from “${edge.from}” to “${edge.to}” is never taken: a branch takes only its first unlabelled edge. Give it a label.`,
    zh: `从“${edge.from}”到“${edge.to}”的连线永远不会被选中：分支只会走第一条未标注的连线。请为它加上标签。`,
  }
  return warning('edge-never-taken', edge.from, message, { fix: removeTheEdge(edge) })
}

/** Edges labelled “yes” and “no” straight from a question look like a choice, and both run. */
function checkIdleLabels({ id, node, outgoing }: Vertex): Problem[] {
  if (outgoing.length < 2) return []
  const labels = new Set(
    outgoing.flatMap(({ edge }) => (edge.label && !isErrorEdge(edge, node) ? edge.label : [])),
  )
  if (labels.size < 2) return []
  const names = quoted([...labels])
  return [
    warning('labels-ignored', id, {
      en: `“${id}” is not a branch, so it takes all of its edges, whatever their labels (${names.en}). Put a branch after it.`,
      zh: `“${id}”不是分支节点，无论标签（${names.zh}）为何，所有连线都会执行。请在其后添加分支节点。`,
    }),
  ]
}
