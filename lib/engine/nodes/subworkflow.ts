import type { JsonObject } from '@/lib/base/json'
import { mappedValues } from '@/lib/workflow/mapping'
import type { NodeOf } from '@/lib/workflow/node-types'
import { getPath } from '@/lib/workflow/path'
import type { Work } from './work'

export function subworkflow(node: NodeOf<'subworkflow'>, inputs: JsonObject): Work {
  return {
    kind: 'children',
    workflowId: node.workflow_id,
    count: 1,
    concurrency: 1,
    inputs() {
      const input = childInput(node, inputs)
      return () => input
    },
    outputsOf: ([output]) => ({ [node.output_key || 'output']: output }),
  }
}

/** As in Flocks, everything passes without a mapping. */
export function childInput(
  node: Pick<NodeOf<'subworkflow'>, 'inputs_mapping' | 'inputs_const'>,
  inputs: JsonObject,
): JsonObject {
  const mapping = Object.entries(node.inputs_mapping ?? {})
  const fixed = node.inputs_const ?? {}
  if (mapping.length === 0) return { ...inputs, ...fixed }
  const used = mapping.filter(([name]) => !Object.hasOwn(fixed, name))
  return { ...mappedValues(used, (path) => getPath(inputs, path)), ...fixed }
}
