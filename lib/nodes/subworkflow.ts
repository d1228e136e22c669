import type { JsonObject } from '@/lib/base/json'
import type { NodeOf } from '@/lib/workflow/node-types'
import { getPath } from '@/lib/workflow/path'
import type { Work } from './work'

export function subworkflow(node: NodeOf<'subworkflow'>, inputs: JsonObject): Work {
  return {
    kind: 'children',
    workflowId: node.workflow_id,
    count: 1,
    concurrency: 1,
    inputOf: () => childInput(node, inputs),
    outputsOf: ([output]) => ({ [node.output_key || 'output']: output }),
  }
}

/** As in Flocks: without a mapping everything passes, and a path with no value gives `null`. */
export function childInput(
  node: Pick<NodeOf<'subworkflow'>, 'inputs_mapping' | 'inputs_const'>,
  inputs: JsonObject,
): JsonObject {
  const mapping = Object.entries(node.inputs_mapping ?? {})
  const mapped = Object.fromEntries(mapping.map(([key, path]) => [key, getPath(inputs, path) ?? null]))
  return { ...(mapping.length > 0 ? mapped : inputs), ...node.inputs_const }
}
