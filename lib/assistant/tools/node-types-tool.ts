import { z } from 'zod'
import { isObject, type JsonObject } from '@/lib/base/json'
import { currentSetup } from '@/lib/engine/tools/setup'
import { hasRole } from '@/lib/platform/accounts/roles'
import { commonSchema, type NodeType } from '@/lib/workflow/nodes/node-type'
import { takesSecrets, vocabulary } from '@/lib/workflow/vocabulary'
import { type AgentTool, defineAgentTool, schemaForModel } from './agent-tool'

const FORMAT =
  'A node is {id, type, name?, …settings}. Values flow along edges as one payload. Templates are Jinja, as in {{ check.values.finding }}, and a missing name is an error. A node with several incoming edges runs once, when each is taken or skipped. An edge labelled "error" is taken when its node fails.'

function ownSettings({ schema }: NodeType): JsonObject {
  const { properties, required } = schemaForModel(schema)
  const own = Object.entries(isObject(properties) ? properties : {}).filter(
    ([key]) => !(key in commonSchema.shape),
  )
  return { type: 'object', properties: Object.fromEntries(own), required }
}

export const NODE_TYPES_TOOL: AgentTool = defineAgentTool({
  name: 'workflow.node_types',
  description:
    'Lists the node types. Name some in "types" for their JSON Schemas; "tool" also lists the tools that a node can call here.',
  role: 'viewer',
  readOnly: true,
  // Lazy, since plugins add types after this module has loaded.
  args: z.object({ types: z.array(z.lazy(() => z.enum(Object.keys(vocabulary.nodeTypes)))).nullish() }),
  async run({ types }, { actor }) {
    if (!types?.length) {
      const briefs = Object.entries(vocabulary.nodeTypes).map(([type, described]) => ({
        type,
        purpose: described.purpose,
        required: ownSettings(described).required,
      }))
      return { format: FORMAT, types: briefs }
    }
    const { tools, secrets, models } = await currentSetup()
    return {
      format: FORMAT,
      types: types.map((type) => {
        const described = vocabulary.nodeTypes[type] as NodeType
        return { type, purpose: described.purpose, settings: ownSettings(described) }
      }),
      commonSettings: schemaForModel(commonSchema).properties,
      ...(types.includes('llm') && { models }),
      ...(types.some((type) => takesSecrets({ id: '', type })) && hasRole(actor, 'editor') && { secrets }),
      ...(types.includes('tool') && {
        tools: tools.map(({ name, description, args, outputPaths }) => ({
          name,
          description: description.en,
          args: args.map(({ key, required, type }) => `${key}${required ? '' : '?'}: ${type}`),
          outputs: outputPaths,
        })),
      }),
    }
  },
})
