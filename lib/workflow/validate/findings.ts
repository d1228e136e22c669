import { isAppError } from '@/lib/base/errors'
import { FINDINGS, type Finding } from '@/lib/base/finding'
import type { JsonObject } from '@/lib/base/json'
import { codeOf } from '../analysis/node-texts'
import { typeOf } from '../definition'
import type { Vertex } from '../graph'
import { withoutMark } from '../mapping'
import { getPath, pathParts } from '../path'
import { readTemplate } from '../template/read-template'
import { renderValue } from '../template/render'
import type { Context } from './context'

/** A value that follows from one finding alone. */
export interface Traced {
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
export function traceFinding(reader: Vertex, path: string, context: Context): Traced | null {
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
