import type { JsonObject } from '@/lib/base/json'
import type { NodeOf } from '@/lib/workflow/node-types'
import { renderValue } from '@/lib/workflow/template/render'
import type { Work } from './work'

export function tool(node: NodeOf<'tool'>, inputs: JsonObject): Work {
  // Inputs win over `tool_args`, as in Flocks.
  const args = { ...node.tool_args, ...inputs, ...(renderValue(node.args ?? {}, inputs) as JsonObject) }
  return {
    kind: 'effect',
    perform: async ({ callTool, log, recorded, ...context }) => ({
      // `undefined` would not be stored, and an earlier step's value would pass for this one's.
      [node.output_key || 'result']: (await callTool(node.tool_name, args, context)) ?? null,
    }),
  }
}
