import type { ModelInfo, ModelRequest } from '../types'
import { historyFor } from './history'
import type { Quirk } from './quirks'
import type { SdkCall } from './sdk'
import type { ToolNames } from './tool-names'

/** How far the real count may be above our estimate. */
const ESTIMATE_MARGIN = 1.5

export interface PlannedCall extends SdkCall {
  digest: string
}

export function planCall(
  model: ModelInfo,
  request: ModelRequest,
  names: ToolNames,
  estimate: number,
  quirks: Quirk[],
): PlannedCall {
  const { tools, temperature } = request
  const { prompt, digest } = historyFor(model, request, names, quirks)
  const noEffort = tools?.length && quirks.includes('tools-without-effort')
  return {
    digest,
    streamed: !quirks.includes('no-stream'),
    includeUsage: !quirks.includes('no-stream-options'),
    options: {
      prompt,
      tools: tools?.map(({ name, description, schema }) => ({
        type: 'function',
        name: names.toWire(name),
        description,
        inputSchema: schema,
      })),
      temperature: model.catalog?.fixedTemperature ? undefined : temperature,
      maxOutputTokens: outputAllowance(model, estimate),
      providerOptions: noEffort ? { openaiCompatible: { reasoningEffort: 'none' } } : undefined,
    },
  }
}

/** Left unsaid, several providers stop far below their limit; said too high, they refuse the request. */
function outputAllowance(
  { provider, model, contextWindow, outputLimit, catalog, overrides }: ModelInfo,
  estimate: number,
): number | undefined {
  if (outputLimit === null) return undefined
  if (provider === 'anthropic') return Math.min(outputLimit, contextWindow - estimate)
  // OpenAI's reasoning models refuse `max_tokens`, and none of its models needs it.
  if (/(^|\/)(gpt-\d|o\d)/i.test(model)) return undefined
  // The maker's limit may be more than another server takes.
  if (overrides.outputLimit === null && !catalog?.sameProvider) return undefined
  const room = contextWindow - estimate * ESTIMATE_MARGIN
  return [outputLimit, Math.min(outputLimit, Math.floor(contextWindow / 8))].find((limit) => limit <= room)
}
