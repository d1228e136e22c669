import { lookup } from 'node:dns/promises'
import { isIP } from 'node:net'
import { setTimeout as after } from 'node:timers/promises'
import type { Dispatcher } from 'undici'
import { AppError, isAppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { checkAddresses } from './address-rule'
import { allowedHosts } from './allowed-hosts'
import { whyFailed } from './failure'
import { matchesHost } from './host-pattern'
import { proxyFor } from './proxy'
import { firstHop, type Hop, type OutboundRequest, redirectedHop } from './request'
import { bodyText, readResponseBody } from './response-body'

export interface SendOptions {
  signal?: AbortSignal
  /** For the whole exchange, redirects included. */
  timeoutSeconds?: number
  followRedirects?: boolean
  maxBytes?: number
  /** Sees each request before its host is looked up, and refuses it by throwing. */
  inspect?(hop: Hop): void
  /** Called once a connection stands. Until then, nothing can have arrived. */
  onConnect?(): void
  /** By default, the admin's list and the environment's. */
  allowed?: readonly string[]
  /** An admin, who could allow any host, chose this one. So a proxy is given its name, and may know it alone. */
  setByAdmin?: boolean
  /** In PEM: the only authority to trust, or the server's own certificate. */
  certificate?: string | null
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
/** A server with no outside DNS may hear nothing at all of an outside name. */
const LOOK_UP_MS = 3000
const MOST_REDIRECTS = 10
const REDIRECTS = [301, 302, 303, 307, 308]

/** The way to call an address that a user chose. It reaches only public and allowed hosts. */
export async function sendGuarded(
  request: OutboundRequest,
  options: SendOptions = {},
): Promise<OutboundResponse> {
  const { signal, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = options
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
    // undici is slow to load, and most processes never send.
    const { connectionTo } = await Promise.race([import('./connection'), stopped])
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      options.inspect?.(hop)
      // A look-up cannot be cancelled, only left behind.
      const addresses = await Promise.race([checkedAddresses(hop.url, allowed, options), stopped])
      const client = connectionTo(hop.url, addresses, options)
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

/** Null for a name that may be left to the proxy. */
async function checkedAddresses(
  url: URL,
  allowed: readonly string[],
  { resolve = resolveName, setByAdmin }: SendOptions,
): Promise<string[] | null> {
  const host = url.hostname.replace(/^\[|\]$/g, '')
  const isProxied = proxyFor(url) !== null
  if (isProxied && matchesHost(allowed, url, null)) return null
  if (isProxied && setByAdmin && !isIP(host)) {
    const known = await Promise.race([resolve(host).catch(() => []), after(LOOK_UP_MS, [], { ref: false })])
    checkAddresses(url, known, allowed)
    return proxyFor(url, known) ? null : known
  }
  const addresses = isIP(host)
    ? [host]
    : await resolve(host).catch((error: unknown) => Promise.reject(isProxied ? uncheckable(url) : error))
  if (addresses.length === 0) throw new Error('the name has no address')
  checkAddresses(url, addresses, allowed)
  return addresses
}

/** The response, or the request that a redirect leads to. */
async function exchange(client: Dispatcher, hop: Hop, options: SendOptions): Promise<OutboundResponse | Hop> {
  const reply = await client.request({
    origin: hop.url.origin,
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
  const bytes = await readResponseBody(reply.body, headers['content-encoding'] ?? '', limit)
  return { status, url: hop.url, headers, text: bodyText(bytes, headers['content-type'] ?? '') }
}

function tooManyRedirects(): AppError {
  return new AppError('too-many-redirects', {
    en: `The request was redirected more than ${MOST_REDIRECTS} times.`,
    zh: `请求被重定向超过 ${MOST_REDIRECTS} 次。`,
  })
}

function timedOut({ host }: URL, seconds: number): AppError {
  return new AppError('timeout', {
    en: `The request to ${host} took longer than ${seconds} s.`,
    zh: `对 ${host} 的请求超过 ${seconds} 秒。`,
  })
}

function uncheckable({ host }: URL): AppError {
  return new AppError('address-not-checked', {
    en: `This server cannot look up ${host}, so it cannot tell whether that is an internal address. An admin can list the name under Settings → Network, and the proxy then looks it up.`,
    zh: `本服务器无法解析 ${host}，因此无法判断其是否为内网地址。管理员可在“设置 → 网络”中放行该域名，改由代理解析。`,
  })
}

function requestFailed(url: URL, error: unknown): AppError {
  const cause = whyFailed(url, error)
  return new AppError('request-failed', {
    en: `The request to ${url.host} failed: ${cause.en}`,
    zh: `对 ${url.host} 的请求失败：${cause.zh}`,
  })
}
