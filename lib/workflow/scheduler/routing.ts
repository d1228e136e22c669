import type { JsonObject } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import { isDeclared } from '../analysis/declared'
import { selectKeyOf } from '../analysis/node-values'
import type { Definition } from '../definition'
import type { GateResult } from '../gate-result'
import { gateArcs } from '../gates'
import type { Arc, Vertex } from '../graph'
import { getPath, isOptional, mappedValue, pathParts } from '../path'
import { isErrorEdge, isGate, isRouter } from '../vocabulary'
import { type StepError, stepError } from './step'

export function arcsOnSuccess(vertex: Vertex, values: JsonObject): Arc[] {
  const arcs = vertex.outgoing.filter((arc) => !isErrorEdge(arc.edge, vertex.node))
  if (isGate(vertex.node)) return gateArcs(arcs, getPath(values[vertex.id], 'verdict'))
  if (!isRouter(vertex.node)) return arcs
  const label = selectedLabel(vertex, values)
  // Python's 2.0, which Flocks matches to the label "2.0", is 2 once it has been stored.
  const spellings = Number.isInteger(selectedValue(vertex, values)) ? [label, `${label}.0`] : [label]
  const matching = spellings
    .map((spelling) => arcs.filter(({ edge }) => spelling !== null && edge.label === spelling))
    .find((found) => found.length > 0)
  return matching ?? arcs.filter(({ edge }) => edge.label == null).slice(0, 1)
}

export function arcsOnFailure(vertex: Vertex): Arc[] {
  return vertex.outgoing.filter((arc) => isErrorEdge(arc.edge, vertex.node))
}

/** A branch with nowhere to go fails: ending quietly would pass for a result. */
export function routingError(definition: Definition, vertex: Vertex, values: JsonObject): StepError | null {
  const [key, label] = [selectKeyOf(vertex.node), selectedLabel(vertex, values)]
  const wrongName = pathError(definition, values, key)
  if (wrongName) return wrongName
  if (arcsOnSuccess(vertex, values).length > 0) return null
  if (label === null) {
    return stepError('missing-value', {
      en: `The branch reads “${key}”, which has no value here, and has no unlabelled edge.`,
      zh: `分支读取的“${key}”在此处没有值，且没有未标注的连线。`,
    })
  }
  return stepError('no-matching-edge', {
    en: `“${key}” is “${label}”, and no edge has that label.`,
    zh: `“${key}”的值为“${label}”，但没有连线带有此标签。`,
  })
}

function selectedValue({ node }: Vertex, values: JsonObject): unknown {
  return mappedValue(selectKeyOf(node), (path) => getPath(values, path))
}

function selectedLabel(vertex: Vertex, values: JsonObject): string | null {
  const value = selectedValue(vertex, values)
  if (value == null) return null
  return typeof value === 'object' ? JSON.stringify(value) : String(value)
}

/** A branch or an edge allows for an absent value, but not for a wrong name, which would read as "nothing found". */
export function pathError(definition: Definition, values: JsonObject, path: string): StepError | null {
  if (isOptional(path)) return null
  const parts = pathParts(path)
  let holder: unknown = values
  for (const [at, name] of parts.entries()) {
    if (holder === null) return null
    const inside = getPath(holder, `$.${name}`)
    if (inside === undefined) {
      const isPastEnd = Array.isArray(holder) && /^\d+$/.test(name)
      if (isPastEnd || isDeclared(definition, parts.slice(0, at + 1))) return null
      return stepError('missing-value', {
        en: `“${path}” has no value here, and nothing in the workflow writes “${name}” there. Correct the path or, if the value may be absent, write “${path}?”.`,
        zh: `“${path}”在此处没有值，工作流中也没有任何节点在该位置写入“${name}”。请更正路径；如果该值可以缺失，请写作“${path}?”。`,
      })
    }
    holder = inside
  }
  return null
}

const QUOTED_FAILURES = 5

/** A gate that is not green goes on only along an edge labelled with its verdict. */
export function gateRefusal({ outgoing }: Vertex, result: GateResult): StepError | null {
  const goesOn = result.verdict === 'green' || outgoing.some(({ edge }) => edge.label === result.verdict)
  return goesOn ? null : gateError(result)
}

export function gateError({ title, verdict, failures }: GateResult): StepError {
  const quoted = (language: Language): string =>
    failures
      .slice(0, QUOTED_FAILURES)
      .map((failure) => `\n${failure[language]}`)
      .join('')
  const more = failures.length - QUOTED_FAILURES
  const { en, zh } =
    verdict === 'red' ? { en: 'is red', zh: '未通过' } : { en: 'could not run', zh: '无法执行' }
  return stepError(verdict === 'red' ? 'gate-red' : 'gate-fault', {
    en: `The gate “${title.en}” ${en}.${quoted('en')}${more > 0 ? `\nThe run’s gates list ${more} more.` : ''}`,
    zh: `门禁“${title.zh}”${zh}。${quoted('zh')}${more > 0 ? `\n另有 ${more} 项，见本次运行的门禁列表。` : ''}`,
  })
}
