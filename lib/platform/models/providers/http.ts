import { AppError } from '@/lib/base/errors'
import { isObject } from '@/lib/base/json'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { whyFailed } from '@/lib/platform/outbound/failure'
import { fetchTrusted } from '@/lib/platform/outbound/fetch'
import { Mask } from '@/lib/platform/secrets/mask'
import {
  type Endpoint,
  modelKeyRefused,
  modelRefused,
  modelUnreachable,
  rateLimited,
  redirected,
} from '../errors'

export interface KeyedEndpoint extends Endpoint {
  apiKey: string | null
}

const EXCERPT_LENGTH = 300

/** Never follows a redirect, which would take the key along. `onBytes` is told of each sign of life. */
export async function fetchProvider(
  endpoint: KeyedEndpoint,
  url: string | URL | Request,
  init: RequestInit,
  onBytes: () => void = () => {},
): Promise<Response> {
  const target = new URL(url instanceof Request ? url.url : url)
  const response = await fetchTrusted(target, init).catch((error: unknown) => {
    init.signal?.throwIfAborted()
    const { en, zh } = whyFailed(target, error)
    throw modelUnreachable(endpoint, { en: quoteProvider(endpoint, en), zh: quoteProvider(endpoint, zh) })
  })
  let size = 0
  const watched = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      onBytes()
      size += chunk.length
      if (size > LIMITS.uploadBytes) throw tooMuch(endpoint)
      controller.enqueue(chunk)
    },
  })
  return response.body && response.status < 600
    ? new Response(response.body.pipeThrough(watched), response)
    : response
}

export function statusError(endpoint: KeyedEndpoint, status: number, said: string): AppError {
  if (status < 400) return redirected(endpoint, status)
  if (status === 401 || status === 403) return modelKeyRefused(endpoint, status, said)
  return status === 429 ? rateLimited(endpoint, said) : modelRefused(endpoint, status, said)
}

/** What a provider said, on one line and without the key, which some repeat. */
export function quoteProvider({ apiKey }: KeyedEndpoint, body: unknown): string {
  const mask = new Mask(apiKey ? [{ name: 'API key', value: apiKey }] : [])
  const line = mask
    .text(wordsOf(body))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH).toWellFormed()}…` : line
}

function wordsOf(body: unknown): string {
  if (body instanceof Error) return body.message
  // OpenRouter says only that the provider failed, and keeps the provider's words apart.
  if (isObject(body) && isObject(body.metadata) && body.metadata.raw) return wordsOf(body.metadata.raw)
  if (isObject(body)) return wordsOf(body.error ?? body.message ?? body.detail ?? [body])
  if (typeof body !== 'string') return JSON.stringify(body) ?? ''
  try {
    const json: unknown = JSON.parse(body)
    return isObject(json) ? wordsOf(json) : body
  } catch {
    return body
  }
}

function tooMuch({ model }: Endpoint): AppError {
  const limit = formatBytes(LIMITS.uploadBytes)
  return new AppError('model-reply-too-large', {
    en: `${model} sent more than the limit of ${limit}.`,
    zh: `${model} 的应答超过 ${limit} 的上限。`,
  })
}

/** Anthropic's own clients add `/v1`, so base URLs are published both with and without it. */
export function anthropicRoot(baseUrl: string): string {
  return /\/v\d+$/.test(baseUrl) ? baseUrl : `${baseUrl}/v1`
}
