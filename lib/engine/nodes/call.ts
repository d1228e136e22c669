import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Work } from '@/lib/engine/plugins/work'
import { getPath, mappedValues, pathParts } from '@/lib/workflow/path'
import { findSetting, type NodeOf, settingText } from '@/lib/workflow/vocabulary'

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
    outputsOf: ([output]) => ({ [settingText(node, 'output_key')]: output }),
  }
}

/** As in Flocks, everything passes without a mapping. */
function childInput(
  node: Pick<NodeOf<'subworkflow'>, 'inputs_mapping' | 'inputs_const'>,
  inputs: JsonObject,
): JsonObject {
  const mapping = Object.entries(node.inputs_mapping ?? {})
  const fixed = node.inputs_const ?? {}
  if (mapping.length === 0) return { ...inputs, ...fixed }
  const used = mapping.filter(([name]) => !Object.hasOwn(fixed, name))
  return { ...mappedValues(used, (path) => getPath(inputs, path)), ...fixed }
}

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
    concurrency: node.concurrency ?? Number(findSetting(node, 'concurrency')?.usual),
    inputs() {
      const shared = childInput(node, passed)
      return (index) => ({ ...shared, index, [settingText(node, 'as')]: items[index] })
    },
    outputsOf: (outputs) => ({ [settingText(node, 'output_key')]: outputs }),
  }
}

/** A copy that lacks only what is at the path. In a list, `null` keeps its place. */
function without(value: unknown, [part, ...below]: string[]): unknown {
  if (part === undefined) return null
  if (Array.isArray(value)) return value.with(Number(part), without(value[Number(part)], below))
  const { [part]: inner, ...rest } = value as JsonObject
  return below.length === 0 ? rest : { ...rest, [part]: without(inner, below) }
}
