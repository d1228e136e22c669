import { AppError, isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { environment } from '@/lib/config/environment'

export interface Service {
  name: string
  /** The environment variable that names a mirror. */
  variable: string
  publicUrl: string
}

export interface Reply {
  status: number
  /** `undefined` when the body is not JSON. */
  json: unknown
}

export const CACHE_MS = 6 * 60 * 60_000
const FIRST_BYTE_MS = 5_000
const BODY_MS = 30_000
const FAILURE_MEMORY_MS = 60_000

const failures = new Map<string, { until: number; error: AppError }>()

/** Where to ask. `null` when offline, unless the admin has named a mirror. */
export function addressOf(service: Service): string | null {
  const mirror = process.env[service.variable]?.trim().replace(/\/+$/, '')
  return mirror || (environment().offline ? null : service.publicUrl)
}

/** After `work` fails, its error is repeated for a minute and the service is left alone. */
export async function rememberingFailure<T>(service: Service, work: () => Promise<T>): Promise<T> {
  const key = `${service.name} ${addressOf(service)}`
  const failure = failures.get(key)
  if (failure && failure.until > Date.now()) throw failure.error
  try {
    return await work()
  } catch (error) {
    if (isAppError(error)) failures.set(key, { until: Date.now() + FAILURE_MEMORY_MS, error })
    throw error
  }
}

/** Throws an `unavailable` error when the service is down or busy. */
export function getJson(service: Service, url: string): Promise<Reply> {
  return rememberingFailure(service, async () => {
    const reply = await request(service, url)
    if (reply.status === 429 || reply.status >= 500) throw unexpectedReply(service, reply)
    return reply
  })
}

async function request(service: Service, url: string): Promise<Reply> {
  const target = URL.canParse(url) ? new URL(url) : null
  if (!target || !/^https?:$/.test(target.protocol) || target.username || target.password) {
    throw unavailable({
      en: `${service.variable} must be an http or https address without a user name or password.`,
      zh: `${service.variable} 须为不含用户名和密码的 http 或 https 地址。`,
    })
  }
  const controller = new AbortController()
  const giveUpAfter = (ms: number): NodeJS.Timeout =>
    setTimeout(() => {
      const en = `${service.name} did not answer within ${ms / 1000} seconds.`
      controller.abort(unavailable({ en, zh: `${service.name} 在 ${ms / 1000} 秒内未响应。` }))
    }, ms)
  let timer = giveUpAfter(FIRST_BYTE_MS)
  try {
    const headers = { accept: 'application/json', 'user-agent': 'paicha' }
    const response = await fetch(target, { headers, signal: controller.signal, cache: 'no-store' })
    clearTimeout(timer)
    timer = giveUpAfter(BODY_MS)
    return { status: response.status, json: parseOrUndefined(await readBody(service, response)) }
  } catch (error) {
    if (controller.signal.aborted) throw controller.signal.reason
    throw isAppError(error) ? error : unreachable(service, error)
  } finally {
    clearTimeout(timer)
  }
}

async function readBody(service: Service, response: Response): Promise<string> {
  const chunks: Uint8Array[] = []
  let size = 0
  const write = (chunk: Uint8Array): void => {
    size += chunk.length
    chunks.push(chunk)
    if (size <= LIMITS.uploadBytes) return
    const limit = formatBytes(LIMITS.uploadBytes)
    throw unavailable({
      en: `${service.name} sent more than ${limit}.`,
      zh: `${service.name} 的应答超过 ${limit}。`,
    })
  }
  await response.body?.pipeTo(new WritableStream({ write }))
  return new TextDecoder().decode(Buffer.concat(chunks))
}

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export function unavailable(phrase: Phrase, cause?: unknown): AppError {
  return new AppError('unavailable', 'source-unavailable', phrase, { cause })
}

export function unexpectedReply({ name }: Service, { status }: Reply): AppError {
  if (status === 429) {
    return unavailable({
      en: `${name} is limiting requests (HTTP 429).`,
      zh: `${name} 限制了请求频率（HTTP 429）。`,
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

// Only the code is shown: the message may hold the address, and a mirror's address may hold a key.
function unreachable({ name }: Service, error: unknown): AppError {
  const code = (error as { cause?: { code?: string } }).cause?.code
  return unavailable(
    {
      en: `${name} could not be reached${code ? ` (${code})` : ''}.`,
      zh: `无法连接 ${name}${code ? `（${code}）` : ''}。`,
    },
    error,
  )
}

/** The reason to show for a source's failure. Anything else, such as a database error, is thrown on. */
export function reasonOf(error: unknown): Phrase {
  if (isAppError(error)) return error.phrase
  throw error
}

export function sentences(...parts: (Phrase | null)[]): Phrase {
  const given = parts.filter((part) => part !== null)
  return { en: given.map((part) => part.en).join(' '), zh: given.map((part) => part.zh).join('') }
}

export function storedCopyNote(storedAt: Date): Phrase {
  const day = storedAt.toISOString().slice(0, 10)
  return { en: `The copy stored on ${day} is used.`, zh: `已使用 ${day} 保存的副本。` }
}
