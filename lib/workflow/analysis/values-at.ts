import type { DeclaredInput, Definition } from '../definition'
import { buildGraph } from '../graph'
import { BOOLEANS } from '../nodes/people'
import type { Setup } from '../validate/setup'
import { takesSecrets } from '../vocabulary'
import { Flow } from './flow'
import { allOptions, membersOf } from './members'

export interface AvailableValue {
  path: string
  /** The node that writes it; `null` for an input of the run. */
  from: string | null
  options?: string[]
}

/** What a node may find in its input, the nearest writer first. A node that is not connected gets the inputs. */
export function valuesAt(definition: Definition, nodeId: string, setup?: Setup): AvailableValue[] {
  const graph = buildGraph(definition)
  const vertex = graph.vertices.get(nodeId)
  const inputs = definition.inputs ?? []
  const isRequest = definition.nodes.some((node) => node.id === nodeId && takesSecrets(node))
  const secrets = ((isRequest && setup?.secrets) || []).map((name) => ({
    path: `secrets.${name}`,
    from: null,
  }))
  if (!vertex) return [...inputs.map(inputValue), ...secrets]
  const flow = new Flow(graph)
  const found: { value: AvailableValue; rank: number }[] = []
  for (const key of flow.keys) {
    const { writers, addedAt } = flow.originsAt(vertex, key)
    for (const writer of writers) {
      for (const { path, options } of membersOf(writer.node, key, setup)) {
        found.push({
          value: { path, from: writer.id, ...(options && { options }) },
          rank: flow.rankOf(writer),
        })
      }
    }
    if (!addedAt) continue
    const paths = key === 'error' ? [key, 'error.code', 'error.message'] : [key]
    for (const path of paths) found.push({ value: { path, from: addedAt.id }, rank: flow.rankOf(addedAt) })
  }
  return withoutRepeats([
    ...found.sort((a, b) => b.rank - a.rank).map(({ value }) => value),
    ...inputs.filter(({ key }) => flow.originsAt(vertex, key).fromInput).map(inputValue),
    ...secrets,
  ])
}

function inputValue({ key, type }: DeclaredInput): AvailableValue {
  return { path: key, from: null, ...(type === 'flag' && { options: BOOLEANS }) }
}

/** A path with several writers has the options of them all, if each has some. */
function withoutRepeats(values: AvailableValue[]): AvailableValue[] {
  const byPath = new Map<string, AvailableValue>()
  for (const value of values) {
    const first = byPath.get(value.path) ?? value
    const options = allOptions([first, value])
    byPath.set(value.path, { path: first.path, from: first.from, ...(options && { options }) })
  }
  return [...byPath.values()]
}
