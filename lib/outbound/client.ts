import { lookup } from 'node:dns/promises'
import { isIP, type LookupFunction } from 'node:net'
import { Client, type Dispatcher } from 'undici'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { checkAddresses } from './address-rule'
import { allowedHosts } from './allowed-hosts'
import { firstHop, type Hop, type OutboundRequest, redirectedHop } from './request'
import { bodyText, readBody } from './response-body'

export interface SendOptions {
  signal?: AbortSignal
  /** For the whole exchange, redirects included. */
  timeoutSeconds?: number
  followRedirects?: boolean
  maxBytes?: number
  /** Sees each request before its host is looked up, and refuses it by throwing. */
  inspect?(hop: Hop): void
  /** By default, the admin's list and the environment's. */
  allowed?: readonly string[]
  resolve?(hostname: string): Promise<string[]>
}

export interface OutboundResponse {
  status: number
  /** Where the response came from, after any redirects. */
  url: URL
  headers: Record<string, string>
  text: string
}

const DEFAULT_TIMEOUT_SECONDS = 30
const LONGEST_TIMER_MS = 2 ** 31 - 1
const MOST_REDIRECTS = 10
const REDIRECTS = [301, 302, 303, 307, 308]

/** The way to call an address that a user chose. It reaches only public and allowed hosts. */
export async function sendGuarded(
  request: OutboundRequest,
  options: SendOptions = {},
): Promise<OutboundResponse> {
  const { signal, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, resolve = resolveName } = options
  let hop = firstHop(request)
  const allowed = options.allowed ?? (await allowedHosts())
  signal?.throwIfAborted()
  const stop = new AbortController()
  const stopped = new Promise<never>((_, reject) => stop.signal.addEventListener('abort', reject))
  stopped.catch(() => {})
  const abort = (): void => stop.abort()
  const timer = setTimeout(abort, Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS))
  signal?.addEventListener('abort', abort)
  try {
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      options.inspect?.(hop)
      const host = hop.url.hostname.replace(/^\[|\]$/g, '')
      // A look-up cannot be cancelled, only left behind.
      const addresses = isIP(host) ? [host] : await Promise.race([resolve(host), stopped])
      if (addresses.length === 0) throw new Error('the name has no address')
      checkAddresses(hop.url, addresses, allowed)
      const client = clientFor(hop.url, addresses)
      const outcome = await Promise.race([exchange(client, hop, options), stopped]).finally(() =>
        client.destroy(),
      )
      if ('status' in outcome) return outcome
      hop = outcome
    }
    throw tooManyRedirects()
  } catch (error) {
    signal?.throwIfAborted()
    if (isAppError(error)) throw error
    throw stop.signal.aborted ? timedOut(hop.url, timeoutSeconds) : requestFailed(hop.url, error)
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', abort)
  }
}

async function resolveName(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address)
}

/** Connects to the addresses that were checked. A second look-up could give others. */
function clientFor(url: URL, addresses: string[]): Client {
  const found = addresses.map((address) => ({ address, family: isIP(address) }))
  const pinned: LookupFunction = (_name, _options, done) => setImmediate(done, null, found)
  return new Client(url.origin, {
    connect: { lookup: pinned },
    autoSelectFamily: true,
    headersTimeout: 0,
    bodyTimeout: 0,
  })
}

/** The response, or the request that a redirect leads to. */
async function exchange(client: Client, hop: Hop, options: SendOptions): Promise<OutboundResponse | Hop> {
  const reply = await client.request({
    method: hop.method as Dispatcher.HttpMethod,
    path: hop.url.pathname + hop.url.search,
    // Headers are written one byte to a character, so this sends them as UTF-8.
    headers: [...hop.headers].flatMap(([name, value]) => [name, Buffer.from(value).toString('latin1')]),
    body: hop.body,
  })
  // A redirect's body is dropped with the connection.
  reply.body.on('error', () => {})
  const status = reply.statusCode
  const headers = Object.fromEntries(
    Object.entries(reply.headers).map(([name, value]) => [name, [value].flat().join(', ')]),
  )
  if (options.followRedirects && REDIRECTS.includes(status) && headers.location) {
    return redirectedHop(hop, status, headers.location)
  }
  const limit = options.maxBytes ?? LIMITS.stepOutputBytes
  const bytes = await readBody(reply.body, headers['content-encoding'] ?? '', limit)
  return { status, url: hop.url, headers, text: bodyText(bytes, headers['content-type'] ?? '') }
}

function tooManyRedirects(): AppError {
  return new AppError('unavailable', 'too-many-redirects', {
    en: `The request was redirected more than ${MOST_REDIRECTS} times.`,
    zh: `请求被重定向超过 ${MOST_REDIRECTS} 次。`,
  })
}

function timedOut({ host }: URL, seconds: number): AppError {
  return new AppError('unavailable', 'timeout', {
    en: `The request to ${host} took longer than ${seconds} s.`,
    zh: `对 ${host} 的请求超过 ${seconds} 秒。`,
  })
}

function requestFailed({ host }: URL, error: unknown): AppError {
  // With several addresses there is one error for each, and no message of its own.
  const cause = (error instanceof AggregateError ? error.errors : [error]).map(messageOf).join('; ')
  return new AppError('unavailable', 'request-failed', {
    en: `The request to ${host} failed: ${cause}`,
    zh: `对 ${host} 的请求失败：${cause}`,
  })
}
