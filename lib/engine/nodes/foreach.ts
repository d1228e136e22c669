import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { NodeOf } from '@/lib/workflow/node-types'
import { getPath, pathParts } from '@/lib/workflow/path'
import { childInput } from './subworkflow'
import type { Work } from './work'

const USUAL_CONCURRENCY = 4

export function foreach(node: NodeOf<'foreach'>, inputs: JsonObject): Work {
  const items = getPath(inputs, node.over)
  // A missing list must not pass for an empty one, which would read as "nothing found".
  if (!Array.isArray(items)) {
    throw new AppError(items == null ? 'missing-value' : 'not-a-list', {
      en: `“${node.over}” ${items == null ? 'has no value here' : 'is not a list'}.`,
      zh: `“${node.over}”${items == null ? '在此处没有值' : '不是列表'}。`,
    })
  }
  const mapped = Object.keys(node.inputs_mapping ?? {}).length > 0
  // Stored once for each item, the list would take room in proportion to its length squared.
  const passed = mapped ? inputs : (without(inputs, pathParts(node.over)) as JsonObject)
  return {
    kind: 'children',
    workflowId: node.workflow_id,
    count: items.length,
    concurrency: node.concurrency ?? USUAL_CONCURRENCY,
    inputs() {
      const shared = childInput(node, passed)
      return (index) => ({ ...shared, index, [node.as || 'item']: items[index] })
    },
    outputsOf: (outputs) => ({ [node.output_key || 'results']: outputs }),
  }
}

/** A copy that lacks only what is at the path. In a list, `null` keeps its place. */
function without(value: unknown, [part, ...below]: string[]): unknown {
  if (part === undefined) return null
  if (Array.isArray(value)) return value.with(Number(part), without(value[Number(part)], below))
  const { [part]: inner, ...rest } = value as JsonObject
  return below.length === 0 ? rest : { ...rest, [part]: without(inner, below) }
}
