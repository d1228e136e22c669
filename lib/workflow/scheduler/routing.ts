import type { JsonObject } from '@/lib/base/json'
import { selectKeyOf } from '../analysis/node-values'
import type { Definition } from '../definition'
import { gateArcs } from '../gates'
import type { Arc, Vertex } from '../graph'
import { mappedValue } from '../mapping'
import { getPath } from '../path'
import { isErrorEdge, isGate, isRouter } from '../vocabulary'
import { pathError } from './path-error'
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
