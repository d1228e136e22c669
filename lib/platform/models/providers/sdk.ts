import { createAnthropic } from '@ai-sdk/anthropic'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { isAppError } from '@/lib/base/errors'
import { replyUnreadable, streamBroken } from '../errors'
import { anthropicRoot, quoteProvider } from './http'
import { type Exchange, pacedFetch } from './paced-fetch'

type SdkModel = ReturnType<ReturnType<typeof createAnthropic>>
export type CallOptions = Parameters<SdkModel['doGenerate']>[0]
export type Generated = Awaited<ReturnType<SdkModel['doGenerate']>>
type StreamPart =
  Awaited<ReturnType<SdkModel['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never
export type Part = StreamPart | Generated['content'][number]

export interface SdkCall {
  options: CallOptions
  streamed: boolean
  includeUsage: boolean
}

/** Calls the SDK's providers directly: `generateText` and `streamText` would retry, and parse tool calls. */
export async function* streamReplyParts(exchange: Exchange, call: SdkCall): AsyncGenerator<Part> {
  const options = { ...call.options, abortSignal: exchange.signal, includeRawChunks: true }
  const paced = pacedFetch(exchange)
  /** The reply of a server that was asked for a stream and sent something else. */
  let whole: Response | undefined
  const streamOnly: typeof fetch = async (url, init) => {
    const response = await paced(url, init)
    if (!/json|html/.test(response.headers.get('content-type') ?? '')) return response
    const text = await response.text()
    if (/^data:/m.test(text)) return new Response(text)
    whole = new Response(text)
    throw new Error('Not a stream')
  }
  try {
    if (call.streamed) {
      try {
        const reader = (await sdkModel(exchange, call, streamOnly).doStream(options)).stream.getReader()
        for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value
        return
      } catch (error) {
        if (!whole) throw error
      }
    }
    const model = sdkModel(exchange, call, async (url, init) => whole ?? paced(url, init))
    const { content, finishReason, usage, response } = await model.doGenerate(options)
    yield { type: 'raw', rawValue: response?.body }
    yield* content
    yield { type: 'finish', usage, finishReason: { ...finishReason, raw: finishReason.raw ?? '' } }
  } catch (error) {
    exchange.signal.throwIfAborted()
    throw explain(error, exchange, call.streamed && !whole)
  }
}

/** The SDK's errors hold the request, so none is kept, even as a cause. */
function explain(error: unknown, { model }: Exchange, streamed: boolean): Error {
  for (let cause = error; cause instanceof Error; cause = cause.cause) if (isAppError(cause)) return cause
  const { responseBody, data } = error as { responseBody?: string; data?: unknown }
  const body = responseBody ?? data
  const said = quoteProvider(model, body ?? '')
  return streamed || body === undefined ? streamBroken(model, said) : replyUnreadable(model, said)
}

function sdkModel(exchange: Exchange, { includeUsage }: SdkCall, send: typeof fetch): SdkModel {
  const { provider, model, baseUrl, apiKey } = exchange.model
  // Never undefined: the SDK would then take a key from the environment.
  const settings = { apiKey: apiKey ?? '', fetch: send }
  return provider === 'anthropic'
    ? createAnthropic({ ...settings, baseURL: anthropicRoot(baseUrl) })(model)
    : createOpenAICompatible({ ...settings, baseURL: baseUrl, name: 'paicha', includeUsage })(model)
}
