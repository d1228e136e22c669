import type { JsonObject } from '@/lib/base/json'
import { askForJson, askForText } from '@/lib/platform/models/gateway'
import type { ModelRequest } from '@/lib/platform/models/types'
import type { NodeOf } from '@/lib/workflow/node-types'
import { renderText } from '@/lib/workflow/template/render'
import type { Work } from './work'

export function llm(node: NodeOf<'llm'>, inputs: JsonObject): Work {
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
        [node.output_key || 'result']: await (schema ? askForJson({ ...own, schema }) : askForText(own)),
      }
    },
  }
}
