import type { JsonObject } from '@/lib/base/json'
import type { NodeOf } from '@/lib/workflow/node-types'
import type { Work } from './work'

export function tool(node: NodeOf<'tool'>, inputs: JsonObject): Work {
  // Inputs win over the node's own arguments, as in Flocks.
  const args = { ...node.tool_args, ...inputs }
  return {
    kind: 'effect',
    perform: async ({ callTool, ...context }) => ({
      // `undefined` would not be stored, and an earlier step's value would pass for this one's.
      [node.output_key || 'result']: (await callTool(node.tool_name, args, context)) ?? null,
    }),
  }
}
