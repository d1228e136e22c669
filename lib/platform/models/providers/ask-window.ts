import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { modelTimedOut } from '../errors'
import type { Provider, ReportedLimits } from '../types'
import { anthropicRoot, fetchProvider, type KeyedEndpoint, quoteProvider, statusError } from './http'

type Server = KeyedEndpoint & { provider: Provider; signal?: AbortSignal }

const PATIENCE_SECONDS = 15
/** vLLM and SGLang; OpenRouter and Kimi; Groq; Mistral; LiteLLM and Anthropic. */
const WINDOW_MEMBERS = [
  'max_model_len',
  'context_length',
  'context_window',
  'max_context_length',
  'max_input_tokens',
]

export async function reportedLimits(server: Server): Promise<ReportedLimits> {
  const limits = await (server.provider === 'anthropic'
    ? fromAnthropic(server)
    : fromOpenAiCompatible(server))
  if (limits) return limits
  const { host } = new URL(server.baseUrl)
  throw new AppError('window-not-reported', {
    en: `${host} does not report a context window for “${server.model}”. Check the name, or type the window. Ollama reports it once the model is loaded.`,
    zh: `${host} 未提供“${server.model}”的上下文窗口。请核对模型名称，或手动填写。Ollama 须先加载该模型才会提供。`,
  })
}

async function fromAnthropic(server: Server): Promise<ReportedLimits | null> {
  const reply = await ask(
    server,
    `${anthropicRoot(server.baseUrl)}/models/${encodeURIComponent(server.model)}`,
  )
  const contextWindow = windowIn(reply)
  return contextWindow ? { contextWindow, outputLimit: count(reply.max_tokens) } : null
}

async function fromOpenAiCompatible(server: Server): Promise<ReportedLimits | null> {
  const { data } = await ask(server, `${server.baseUrl}/models`)
  const contextWindow = windowIn(entryFor(server, data)) ?? (await ollamaWindow(server))
  return contextWindow ? { contextWindow, outputLimit: null } : null
}

/** Not the length that the model was trained for: Ollama usually runs it with far less, and cuts prompts in silence. */
export async function ollamaWindow(server: Server): Promise<number | null> {
  const root = server.baseUrl.replace(/\/v1$/, '')
  // Any other server may refuse these paths in any way.
  const optional = (path: string, body?: object): Promise<JsonObject> =>
    ask(server, root + path, body).catch(() => ({}))
  const loaded = windowIn(entryFor(server, (await optional('/api/ps')).models))
  if (loaded) return loaded
  const { parameters } = await optional('/api/show', { model: server.model })
  return count(Number(/^num_ctx\s+(\d+)/m.exec(String(parameters))?.[1]))
}

function entryFor({ model }: Server, list: unknown): JsonObject {
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase())
  const entries = Array.isArray(list) ? list.filter(isObject) : []
  return entries.find(({ id, name }) => names.includes(String(id ?? name).toLowerCase())) ?? {}
}

function windowIn(entry: JsonObject): number | null {
  return WINDOW_MEMBERS.map((member) => count(entry[member])).find(Boolean) ?? null
}

function count(value: unknown): number | null {
  return typeof value === 'number' && Number.isInteger(value) && value > 0 ? value : null
}

/** Empty when the server has no such path. */
async function ask(server: Server, url: string, body?: object): Promise<JsonObject> {
  const { provider, apiKey } = server
  const headers = new Headers({ 'content-type': 'application/json' })
  if (provider === 'anthropic') headers.set('anthropic-version', '2023-06-01')
  if (apiKey && provider === 'anthropic') headers.set('x-api-key', apiKey)
  else if (apiKey) headers.set('authorization', `Bearer ${apiKey}`)
  const patience = AbortSignal.timeout(PATIENCE_SECONDS * 1000)
  const signal = server.signal ? AbortSignal.any([server.signal, patience]) : patience
  const init = { method: body ? 'POST' : 'GET', body: body && JSON.stringify(body), headers, signal }
  const response = await fetchProvider(server, url, init).catch((error: unknown) => {
    throw patience.aborted ? modelTimedOut(server, PATIENCE_SECONDS) : error
  })
  const json: unknown = await response.json().catch(() => null)
  if (response.ok || response.status === 404) return response.ok && isObject(json) ? json : {}
  throw statusError(server, response.status, quoteProvider(server, json ?? ''))
}
