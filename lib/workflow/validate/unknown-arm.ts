import { isAppError } from '@/lib/base/errors'
import { FINDINGS, type Finding } from '@/lib/base/finding'
import type { JsonObject } from '@/lib/base/json'
import { codeOf } from '../analysis/node-texts'
import { selectKeyOf } from '../analysis/node-values'
import { typeOf } from '../definition'
import { applyOps } from '../edits/apply'
import type { Op } from '../edits/ops'
import type { Arc, Vertex } from '../graph'
import { getPath, pathParts, withoutMark } from '../path'
import { readTemplate } from '../template/read-template'
import { renderValue } from '../template/render'
import { isBranch, isRouter } from '../vocabulary'
import { Context } from './context'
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

/** A value that follows from one finding alone. */
interface Traced {
  /** Where the finding itself is, and the node that wrote it there. */
  path: string
  writer: Vertex | null
  /** What the value is for each finding. */
  values: Record<Finding, unknown>
}

const AS_IT_IS = { yes: 'yes', no: 'no', unknown: 'unknown' }
/** Places looked at for one value. It also ends the search in a loop. */
const MOST_STEPS = 24
/** Templates are filled in on every edit, so only those that can take no time. */
const LONGEST_TEMPLATE = 1000
const MAY_BE_SLOW = /\{%[-+]?\s*(for|macro|set)\b|\b(range|indent|replace)\s*\(|\*/

/** Follows a value in a node's input back to a finding: through `set` nodes, mappings and code that passes it on. */
function traceFinding(reader: Vertex, path: string, context: Context): Traced | null {
  let steps = 0

  function inInput(vertex: Vertex, parts: string[]): Traced | null {
    const [key, ...below] = parts
    if (key === undefined || ++steps > MOST_STEPS) return null
    const { writers, addedAt } = context.flow.originsAt(vertex, key)
    for (const writer of writers) {
      const found = inOutput(writer, parts)
      if (found) return found
    }
    const mapped = addedAt?.outgoing
      .map(({ edge }) => edge.mapping?.[key])
      .find((each) => typeof each === 'string')
    if (addedAt && mapped) {
      const from = [...pathParts(withoutMark(mapped)), ...below]
      const written = context.flow.writers.get(from[0] ?? '')?.includes(addedAt)
      return written ? inOutput(addedAt, from) : inInput(addedAt, from)
    }
    return writers.size === 0 ? byName(null, parts) : null
  }

  function inOutput(writer: Vertex, parts: string[]): Traced | null {
    const [key = '', ...below] = parts
    const { node } = writer
    const { options } = context.membersOf(writer, key).get(parts.join('.')) ?? {}
    const itself = FINDINGS.every((each) => options?.includes(each))
    const derived = typeOf(node) === 'set' ? inSet(writer, parts) : null
    if (derived) return derived
    if (itself) return { path: parts.join('.'), writer, values: AS_IT_IS }
    const passedOn = codeOf(node)?.fallbacks().passedOn.get(key)
    if (passedOn !== undefined) return inInput(writer, [passedOn, ...below])
    return typeOf(node) === 'ask' ? null : byName(writer, parts)
  }

  function inSet(writer: Vertex, parts: string[]): Traced | null {
    let [text, depth] = [writer.node.values, 0]
    for (; depth < parts.length && typeof text !== 'string'; depth++) text = getPath(text, parts[depth] ?? '')
    if (typeof text !== 'string' || text.length > LONGEST_TEMPLATE || MAY_BE_SLOW.test(text)) return null
    const template = text
    const below = parts.slice(depth)
    const reads = readTemplate(template).reads.map(({ words }) => words.map((word) => word.text))
    if (new Set(reads.map((each) => each.join('.'))).size !== 1) return null
    const read = [...(reads[0] ?? []), ...below]
    const source = inInput(writer, read)
    if (!source) return null
    const valueFor = (finding: Finding): unknown => {
      const input = read.reduceRight((value, part) => ({ [part]: value }), source.values[finding])
      return below.reduce(getPath, renderValue(template, input as JsonObject))
    }
    try {
      return { ...source, values: { yes: valueFor('yes'), no: valueFor('no'), unknown: valueFor('unknown') } }
    } catch (error) {
      if (isAppError(error)) return null
      throw error
    }
  }

  return inInput(reader, pathParts(path))
}

/** An answer from another workflow, whose questions are not known here. */
function byName(writer: Vertex | null, parts: string[]): Traced | null {
  const path = parts.join('.')
  return path.endsWith('.values.finding') ? { path, writer, values: AS_IT_IS } : null
}
