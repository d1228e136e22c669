import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { plugins } from '@/lib/engine/plugins/plugin'
import type { Runners, Work } from '@/lib/engine/plugins/work'
import { askForJson, askForText } from '@/lib/platform/models/gateway'
import type { ModelRequest } from '@/lib/platform/models/types'
import { typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { renderText, renderValue } from '@/lib/workflow/template/render'
import { type BuiltInTypes, type NodeOf, settingText } from '@/lib/workflow/vocabulary'
import { ask } from './ask'
import { foreach, subworkflow } from './call'
import { javascript, python } from './code'
import { gate } from './gate'
import { httpRequest } from './http-request'
import { logic } from './logic'
import { wait } from './wait'

/** Outputs nothing: the scheduler picks the edges. */
const branch = (): Work => ({ kind: 'pure', outputs: {} })

const RUNNERS: Runners<Omit<BuiltInTypes, 'note'>> = {
  set: (node, inputs) => ({ kind: 'pure', outputs: renderValue(node.values, inputs) as JsonObject }),
  branch,
  loop: branch,
  tool,
  ask,
  subworkflow,
  foreach,
  gate,
  wait,
  python,
  javascript,
  http_request: httpRequest,
  llm,
  logic,
}

function findRunner(type: string): ((node: never, inputs: JsonObject) => Work) | undefined {
  if (Object.hasOwn(RUNNERS, type)) return RUNNERS[type as keyof typeof RUNNERS]
  return plugins().find(({ runners = {} }) => Object.hasOwn(runners, type))?.runners?.[type]
}

/** The work for one step. The node has passed its schema: a run starts only on a valid revision. */
export function prepare(node: WorkflowNode, inputs: JsonObject): Work {
  const type = typeOf(node)
  const run = findRunner(type)
  if (run) return run(node as never, inputs)
  throw new AppError('unsupported-node-type', {
    en: `This release cannot run ${type} nodes.`,
    zh: `当前版本无法运行 ${type} 节点。`,
  })
}

function tool(node: NodeOf<'tool'>, inputs: JsonObject): Work {
  // Inputs win over `tool_args`, as in Flocks.
  const args = { ...node.tool_args, ...inputs, ...(renderValue(node.args ?? {}, inputs) as JsonObject) }
  return {
    kind: 'effect',
    perform: async ({ callTool, log, recorded, ...context }) => ({
      // `undefined` would not be stored, and an earlier step's value would pass for this one's.
      [settingText(node, 'output_key')]: (await callTool(node.tool_name, args, context)) ?? null,
    }),
  }
}

function llm(node: NodeOf<'llm'>, inputs: JsonObject): Work {
  const request: ModelRequest = {
    purpose: 'node',
    model: node.model ?? undefined,
    system: node.system ? renderText(node.system, inputs) : undefined,
    messages: [{ role: 'user', text: renderText(node.prompt, inputs) }],
    temperature: node.temperature ?? undefined,
    timeoutSeconds: node.timeout_s ?? undefined,
  }
  const { schema } = node
  return {
    kind: 'effect',
    async perform({ runId, signal }) {
      const own = { ...request, runId, signal }
      return {
        [settingText(node, 'output_key')]: await (schema ? askForJson({ ...own, schema }) : askForText(own)),
      }
    },
  }
}
