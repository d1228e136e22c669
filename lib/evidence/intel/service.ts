import { createHash } from 'node:crypto'
import { decodeText } from '@/lib/base/decode-text'
import { AppError, isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { readUpTo } from '@/lib/base/read-up-to'
import { sentences } from '@/lib/base/text'
import { environment } from '@/lib/platform/config/environment'
import { whyFailed } from '@/lib/platform/outbound/failure'
import { fetchTrusted } from '@/lib/platform/outbound/fetch'
import { type Pace, pacer } from '@/lib/platform/outbound/pacer'

export interface Service {
  name: string
  /** The environment variable that names a mirror. */
  variable: string
  /** `null` when it is not to be asked. */
  address: string | null
  key: string | null
  /** Why it cannot be asked as it is set up. */
  fault: Phrase | null
  /** How long a stored reply is used before the service is asked again. */
  freshForMs: number
  /** When the look-up stops waiting for it. */
  deadline?: number
  /** It often answers long after the deadline, so its requests go on for the next look-up. */
  isSlow?: boolean
}

export interface Reply {
  status: number
  headers: Headers
  /** `undefined` when the body is not JSON. */
  json: unknown
}

interface Asking {
  method?: 'POST'
  headers?: Record<string, string>
  pace?: Pace
  /** The statuses by which the service says "slow down". */
  busy?: number[]
}

/** How long a look-up waits for one source, over all its requests. */
export const PATIENCE_MS = 8_000
const FAILURE_MEMORY_MS = 60_000
const FIRST_BYTE_MS = 5_000
const BODY_MS = 30_000
const SLOW_FIRST_BYTE_MS = 120_000
const RETRIES = 2

// On the global object, so that a test on the admin's page also clears what the worker's bundle remembers.
const shared = globalThis as { paichaIntelFailures?: Map<string, { until: number; error: AppError }> }
shared.paichaIntelFailures ??= new Map()
const failures = shared.paichaIntelFailures

/** Changes with the address and the key, and shows neither. */
export function digestService({ name, address, key }: Service): string {
  return createHash('sha256').update(`${name} ${address} ${key}`).digest('base64')
}

export function impatient(service: Service): Service {
  return { ...service, deadline: Date.now() + PATIENCE_MS }
}

/** What `work` gives, or `late` once `ms` have passed. The work goes on. */
export function waitAtMost<T>(ms: number, work: Promise<T>, late: T): Promise<T> {
  let timer: NodeJS.Timeout | undefined
  const patience = new Promise<T>((resolve) => {
    timer = setTimeout(resolve, Math.max(0, ms), late)
  })
  return Promise.race([work, patience]).finally(() => clearTimeout(timer))
}

/** The address with `path`, of which the admin may have typed none, some or all. */
export function endpointOf({ address }: Service, path: string): string {
  const parts = path.split('/')
  const typed = parts
    .map((_, end) => parts.slice(0, end + 1).join('/'))
    .findLast((start) => address?.endsWith(start))
  return `${address}${path.slice(typed?.length)}`
}

/** After `work` fails, its error is repeated for a minute and the service is left alone. */
export async function rememberingFailure<T>(service: Service, work: () => Promise<T>): Promise<T> {
  const key = digestService(service)
  const failure = failures.get(key)
  if (failure && failure.until > Date.now()) throw failure.error
  try {
    return await work()
  } catch (error) {
    // The pacer knows better when a rate limit ends.
    if (isAppError(error) && error.code !== 'rate-limited') {
      failures.set(key, { until: Date.now() + FAILURE_MEMORY_MS, error })
    }
    throw error
  }
}

export function forgetFailure(service: Service): void {
  failures.delete(digestService(service))
}

/** Throws an `unavailable` error when the service is down, busy or refuses the key. */
export function getJson(service: Service, url: string, asking: Asking = {}): Promise<Reply> {
  const { pace, busy = [429] } = asking
  const lane = digestService(service)
  return rememberingFailure(service, async () => {
    if (service.fault) throw unavailable(service.fault)
    for (let retries = 0; ; retries++) {
      await takeTurn(service, pace)
      const reply = await request(service, url, asking)
      if (refusesKey(service, reply)) throw keyRefused(service)
      if (!busy.includes(reply.status)) {
        if (reply.status >= 500) throw unexpectedReply(service, reply)
        pacer().succeeded(lane)
        return reply
      }
      pacer().throttled(lane, reply.headers.get('retry-after'))
      if (retries === RETRIES) throw unexpectedReply(service, reply)
    }
  })
}

async function takeTurn(service: Service, pace: Pace | undefined): Promise<void> {
  const { name, deadline = Date.now() + PATIENCE_MS } = service
  // A second is left for the request itself.
  const maxWaitMs = deadline - Date.now() - 1_000
  await pacer()
    .wait(digestService(service), { ...pace, maxWaitMs })
    .catch((error: unknown) => {
      const limiting = { en: `${name} is limiting requests.`, zh: `${name} 限制了请求频率。` }
      throw new AppError('rate-limited', sentences(limiting, reasonOf(error)))
    })
}

/** NVD says so in a header of an empty 404. */
function refusesKey({ key }: Service, { status, headers }: Reply): boolean {
  return (
    status >= 400 && (/invalid api ?key/i.test(headers.get('message') ?? '') || (status === 401 && !!key))
  )
}

async function request(service: Service, url: string, { method, headers }: Asking): Promise<Reply> {
  const target = URL.canParse(url) ? new URL(url) : null
  if (!target || !/^https?:$/.test(target.protocol) || target.username || target.password) {
    throw unavailable({
      en: `${service.variable} must be an http or https address without a user name or password.`,
      zh: `${service.variable} 须为不含用户名和密码的 http 或 https 地址。`,
    })
  }
  const controller = new AbortController()
  const giveUpAfter = (ms: number): NodeJS.Timeout => {
    const left = service.deadline && !service.isSlow ? service.deadline - Date.now() : ms
    const reason = unavailable(tooSlow(service, left < ms ? PATIENCE_MS : ms))
    return setTimeout(() => controller.abort(reason), Math.max(0, Math.min(ms, left)))
  }
  let timer = giveUpAfter(service.isSlow ? SLOW_FIRST_BYTE_MS : FIRST_BYTE_MS)
  try {
    const response = await fetchTrusted(target, {
      method,
      headers: { accept: 'application/json', 'user-agent': 'paicha', ...headers },
      signal: controller.signal,
      // A key goes only where the admin sent it.
      redirect: service.key ? 'manual' : 'follow',
      inspect: ({ hostname }) => {
        if (environment().offline && hostname !== target.hostname) throw leadsAway(hostname)
      },
    })
    clearTimeout(timer)
    timer = giveUpAfter(BODY_MS)
    const json = parseOrUndefined(await readBody(service, response))
    return { status: response.status, headers: response.headers, json }
  } catch (error) {
    if (controller.signal.aborted) throw controller.signal.reason
    throw isAppError(error) ? error : unreachable(service, whyFailed(target, error))
  } finally {
    clearTimeout(timer)
  }
}

async function readBody({ name }: Service, { body }: Response): Promise<string> {
  const bytes = await readUpTo(body, LIMITS.uploadBytes)
  if (bytes) return decodeText(bytes, 'utf-8')
  const limit = formatBytes(LIMITS.uploadBytes)
  throw unavailable({ en: `${name} sent more than ${limit}.`, zh: `${name} 的应答超过 ${limit}。` })
}

function parseOrUndefined(text: string): unknown {
  try {
    const json: unknown = JSON.parse(text)
    // Throws for a value that is nested too deeply to be stored.
    JSON.stringify(json)
    return json
  } catch {
    return undefined
  }
}

function unreachable({ name }: Service, cause: Phrase): AppError {
  return unavailable({
    en: `${name} could not be reached (${cause.en}).`,
    zh: `无法连接 ${name}（${cause.zh}）。`,
  })
}

function leadsAway(hostname: string): AppError {
  return unavailable({
    en: `it redirects to ${hostname}, and offline only the host that an admin set is contacted`,
    zh: `被重定向到 ${hostname}，而离线模式下只访问管理员配置的主机`,
  })
}

function keyRefused({ name }: Service): AppError {
  return unavailable({
    en: `${name} key refused. Check it under Settings → Intelligence.`,
    zh: `${name} 密钥被拒绝，请在“设置 → 漏洞情报”中核对。`,
  })
}

export function tooSlow({ name }: Service, ms: number): Phrase {
  return {
    en: `${name} did not answer within ${ms / 1000} seconds.`,
    zh: `${name} 在 ${ms / 1000} 秒内未响应。`,
  }
}

export function unavailable(phrase: Phrase, cause?: unknown): AppError {
  return new AppError('source-unavailable', phrase, { cause })
}

export function unexpectedReply({ name }: Service, { status }: Reply): AppError {
  if (status === 429) {
    return unavailable({
      en: `${name} is limiting requests (HTTP 429).`,
      zh: `${name} 限制了请求频率（HTTP 429）。`,
    })
  }
  if (status === 403) {
    return unavailable({
      en: `${name} refused the request (HTTP 403): a rate limit, or a proxy is in the way.`,
      zh: `${name} 拒绝了请求（HTTP 403），可能是频率限制或被代理拦截。`,
    })
  }
  if (status >= 500) {
    return unavailable({ en: `${name} failed (HTTP ${status}).`, zh: `${name} 服务出错（HTTP ${status}）。` })
  }
  return unavailable({
    en: `The reply (HTTP ${status}) is not ${name} data; a proxy or a wrong address may be in the way.`,
    zh: `收到的应答（HTTP ${status}）不是 ${name} 的数据，可能被代理拦截或地址有误。`,
  })
}

/** The reason to show for a source's failure. Anything else, such as a database error, is thrown on. */
export function reasonOf(error: unknown): Phrase {
  if (isAppError(error)) return error.phrase
  throw error
}

export function storedCopyNote(storedAt: Date): Phrase {
  const day = storedAt.toISOString().slice(0, 10)
  return { en: `The copy stored on ${day} is used.`, zh: `已使用 ${day} 保存的副本。` }
}
