import { z } from 'zod'
import { isObject, type JsonObject } from '@/lib/base/json'
import { currentSetup } from '@/lib/engine/tools/setup'
import { hasRole } from '@/lib/platform/accounts/roles'
import { commonSchema, NODE_SCHEMAS, type NodeType } from '@/lib/workflow/node-types'
import { type AgentTool, defineAgentTool, schemaForModel } from './agent-tool'

/** What a schema cannot say. */
const PURPOSES: Record<NodeType, string> = {
  ask: 'Asks a person, and waits. Its output, under its own id, is {state, responded, values}. A finding is yes, no or unknown; unanswered it is unknown. There are no default answers.',
  set: 'Writes values, which may be templates.',
  branch:
    'Takes the edges whose label equals the value at the path select_key, or else an unlabelled edge. Give unknown an edge of its own.',
  loop: 'A branch with an edge back to an earlier node.',
  tool: 'Calls the tool tool_name with the payload and args, which are templates. The result goes to output_key, by default "result".',
  report: 'Writes the DOCX of this run’s triage.',
  python: 'Runs code in a sandbox. It reads inputs, writes outputs, and may use tool.run and llm.ask.',
  javascript: 'As python, in JavaScript.',
  logic: 'A step described in words, which a model turns into code. It takes edges as a branch does.',
  llm: 'Sends the prompt, a template, to a model.',
  http_request:
    'Calls another system. Write a credential as {{ secrets.NAME }}. Any status but a 2xx fails it, unless fail_on_status is false.',
  subworkflow:
    'Runs a published workflow once. A path in inputs_mapping must have a value, unless it ends in "?".',
  foreach: 'Runs a published workflow for each item of the list at the path "over".',
  gate: 'Checks each item of the list at the path "over" with the template assert, as in {{ item.ok }}. Takes the edges labelled green, red or fault; with none, only green goes on. An empty list is red.',
  wait: 'Waits for some seconds, or until a time.',
  note: 'A note on the canvas. It has no edges and never runs.',
}
const TYPES = Object.keys(NODE_SCHEMAS) as NodeType[]

const FORMAT =
  'A node is {id, type, name?, …settings}. Values flow along edges as one payload. Templates are Jinja, as in {{ check.values.finding }}, and a missing name is an error. A node with several incoming edges runs once, when each is taken or skipped. An edge labelled "error" is taken when its node fails.'

function ownSettings(type: NodeType): JsonObject {
  const { properties, required } = schemaForModel(NODE_SCHEMAS[type])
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
  args: z.object({ types: z.array(z.enum(TYPES)).nullish() }),
  async run({ types }, { actor }) {
    if (!types?.length) {
      const brief = (type: NodeType): JsonObject => ({
        type,
        purpose: PURPOSES[type],
        required: ownSettings(type).required,
      })
      return { format: FORMAT, types: TYPES.map(brief) }
    }
    const { tools, secrets, models } = await currentSetup()
    return {
      format: FORMAT,
      types: types.map((type) => ({ type, purpose: PURPOSES[type], settings: ownSettings(type) })),
      commonSettings: schemaForModel(commonSchema).properties,
      ...(types.includes('llm') && { models }),
      ...(types.includes('http_request') && hasRole(actor, 'editor') && { secrets }),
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
