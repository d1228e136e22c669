import type { z } from 'zod'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { type Phrase, verbatim } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { shortened } from '@/lib/base/problems'
import { sendGuarded } from '@/lib/platform/outbound/client'
import { responseValue } from '@/lib/platform/outbound/response-body'
import { Mask } from '@/lib/platform/secrets/mask'

/** How to reach one device, with its credentials in the clear. It is never stored, logged or shown. */
export interface DeviceAccess {
  id: string
  name: string
  address: string
  certificate: string | null
  options: Record<string, string>
  credentials: Record<string, string>
}

export interface Patience {
  /** For all requests of one operation. */
  seconds?: number
  signal?: AbortSignal
}

interface DeviceRequest {
  method: 'GET' | 'POST' | 'DELETE'
  /** Below the address, with its query. */
  path: string
  headers?: Record<string, string>
  json?: unknown
}

const REPLY_BYTES = 32 * 1024 ** 2
/** A device echoes the signature that it was just sent, and a long operation makes thousands. */
const TOKENS_KEPT = 20

/** One operation's way to a device. */
export class Device {
  readonly options: Record<string, string>
  readonly credentials: Record<string, string>
  private readonly access: DeviceAccess
  private readonly seconds: number
  private readonly deadline: number
  private readonly signal: AbortSignal | undefined
  private readonly inData: Mask
  private readonly tokens = new Map<string, string[]>()

  constructor(access: DeviceAccess, { seconds = LIMITS.deviceSeconds, signal }: Patience = {}) {
    this.access = access
    this.options = access.options
    this.credentials = access.credentials
    this.seconds = seconds
    this.deadline = Date.now() + seconds * 1000
    // Its own, since many requests at once would pile their listeners onto the worker's.
    this.signal = signal && AbortSignal.any([signal])
    this.inData = new Mask(this.secrets().map((secret) => ({ ...secret, sparing: true })))
  }

  get millisecondsLeft(): number {
    return Math.max(0, this.deadline - Date.now())
  }

  /** The reply's JSON, or else its text. A redirect is refused, since credentials would go along. */
  async send({ method, path, headers, json }: DeviceRequest): Promise<{ status: number; body: unknown }> {
    if (this.millisecondsLeft === 0) throw tookTooLong(this.seconds)
    const { address, certificate } = this.access
    const { status, text } = await sendGuarded(
      {
        method,
        url: address + path,
        headers: { accept: 'application/json', 'content-type': 'application/json', ...headers },
        body: json === undefined ? null : JSON.stringify(json),
      },
      {
        // An admin chose this host. That opens it to nothing else, such as a workflow's request.
        allowed: [new URL(address).hostname],
        setByAdmin: true,
        certificate,
        signal: this.signal,
        timeoutSeconds: this.millisecondsLeft / 1000,
        maxBytes: REPLY_BYTES,
      },
    ).catch((error: unknown) => {
      if (isAppError(error) && error.code === 'timeout') throw tookTooLong(this.seconds)
      throw isAppError(error) && error.message.includes('NODE_EXTRA_CA_CERTS') ? untrusted() : error
    })
    if (status >= 300 && status < 400) throw redirected(status)
    return { status, body: responseValue(text) }
  }

  /** For a signature or a session's token, which no message may repeat. */
  conceal(name: string, value: string): void {
    const earlier = (this.tokens.get(name) ?? []).filter((each) => each !== value)
    this.tokens.set(name, [value, ...earlier].slice(0, TOKENS_KEPT))
  }

  /** A sensor may have recorded our own signed request. */
  maskText(text: string): string {
    return this.inData.finds(text) ? withoutSignatures(this.inData.text(text)) : text
  }

  /** What to throw or store in place of anything that an operation threw. */
  maskError(error: unknown): AppError {
    const { en, zh } = new Mask(this.secrets()).phrase(
      isAppError(error) ? error.phrase : verbatim(messageOf(error)),
    )
    return deviceFailed(shortened({ en: withoutSignatures(en), zh: withoutSignatures(zh) }, 600))
  }

  private secrets(): { name: string; value: string }[] {
    const tokens = [...this.tokens].flatMap(([name, values]) => values.map((value) => ({ name, value })))
    const stored = Object.entries(this.credentials).map(([name, value]) => ({ name, value }))
    // A user called "admin" is no secret in "the admin role is needed".
    return [...stored, ...tokens].map((secret) => ({ ...secret, sparing: secret.name === 'username' }))
  }
}

function withoutSignatures(text: string): string {
  return text.replace(/([?&]sign=)[\w%-]+/g, '$1[secret sign]')
}

export function deviceFailed(message: Phrase): AppError {
  return new AppError('device-failed', message)
}

/** `said` is the device's own message, if it gave one. */
export function refused(code: string, said: unknown): AppError {
  const words = typeof said === 'string' && said.trim()
  return deviceFailed({
    en: `The device answered with an error (${code})${words ? `: ${words}` : '.'}`,
    zh: `设备返回错误（${code}）${words ? `：${words}` : '。'}`,
  })
}

/** Names the member that is wrong, and quotes nothing of the reply. */
export function readReply<Schema extends z.ZodType>(schema: Schema, reply: unknown): z.output<Schema> {
  const read = schema.safeParse(reply)
  if (read.success) return read.data
  const place = read.error.issues[0]?.path.join('.')
  throw deviceFailed({
    en: `The device’s reply is not of the expected shape${place ? ` (at ${place})` : ''}.`,
    zh: `设备的响应结构与预期不符${place ? `（位置：${place}）` : ''}。`,
  })
}

export function listCut(read: number, total: number | null): AppError {
  return deviceFailed({
    en: `The device’s list broke off after ${read}${total === null ? '' : ` of ${total}`} rows.`,
    zh: `设备的列表在第 ${read} 行后中断${total === null ? '' : `（共 ${total} 行）`}。`,
  })
}

export function tooManyRecords(): AppError {
  const limit = LIMITS.deviceRecords.toLocaleString('en')
  return deviceFailed({
    en: `The search stopped at the limit of ${limit} records.`,
    zh: `检索达到 ${limit} 条记录的上限后停止。`,
  })
}

function tookTooLong(seconds: number): AppError {
  return deviceFailed({
    en: `The device did not finish within ${seconds} s.`,
    zh: `设备未在 ${seconds} 秒内完成。`,
  })
}

function untrusted(): AppError {
  return deviceFailed({
    en: 'The device’s certificate is not trusted. An admin can paste it, or its authority’s, under Settings → Detection tools.',
    zh: '设备的证书不受信任。管理员可在“设置 → 检测工具”中粘贴该证书或其 CA 证书。',
  })
}

function redirected(status: number): AppError {
  return deviceFailed({
    en: `The device answered with a redirect (HTTP ${status}), which is not followed. Give the address of its API itself.`,
    zh: `设备返回了重定向（HTTP ${status}），系统不会跟随。请填写其 API 的实际地址。`,
  })
}
