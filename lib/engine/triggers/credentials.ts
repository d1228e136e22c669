import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import type { Webhook } from '@/lib/engine/library/trigger-settings'
import { DEFAULT_HEADER, headerOf } from '@/lib/engine/library/webhook-request'

const STANDARD_HEADERS = ['webhook-id', 'webhook-timestamp', DEFAULT_HEADER.standard]
const TOLERANCE_MINUTES = 5

export function checkKey(webhook: Webhook, key: string, request: Request): void {
  const [header, { queryParam }] = [headerOf(webhook), webhook]
  const sent =
    request.headers.get(header) ?? (queryParam && new URL(request.url).searchParams.get(queryParam))
  if (sent && same(header === 'authorization' ? sent.replace(/^Bearer\s+/i, '') : sent, key)) return
  throw refusal({
    en: sent ? 'The key is not this webhook’s.' : `Send the webhook’s key in the header ${header}.`,
    zh: sent ? '密钥与此 Webhook 不符。' : `请在请求头 ${header} 中提供 Webhook 的密钥。`,
  })
}

/** What a signature proves of a request, by which a replay is known. */
export interface Signed {
  kind: 'webhook-id' | 'signature'
  name: string
}

/** Throws unless the body is what was signed. */
type Verify = (body: Uint8Array) => Signed

/** In two steps, so that the body of a request with no signature is never read. */
export function verifierOf(webhook: Webhook, key: string, { headers }: Request): Verify {
  // A sender that signs only the body can move to the standard without a pause.
  const hasMoved = !headers.has(headerOf(webhook)) && headers.has(DEFAULT_HEADER.standard)
  return webhook.auth === 'standard' || hasMoved
    ? standardVerifier(key, headers)
    : bodyVerifier(headerOf(webhook), key, headers)
}

function standardVerifier(key: string, headers: Headers): Verify {
  const [id, timestamp = '', signatures] = STANDARD_HEADERS.map((name) => headers.get(name) ?? '')
  if (!id || !/^\d{1,15}$/.test(timestamp) || !signatures) {
    throw refusal({
      en: 'Sign the request as Standard Webhooks specifies, with the headers webhook-id, webhook-timestamp (in seconds) and webhook-signature.',
      zh: '请按 Standard Webhooks 规范签名，并提供请求头 webhook-id、webhook-timestamp（单位为秒）和 webhook-signature。',
    })
  }
  if (Math.abs(Date.now() / 1000 - Number(timestamp)) > TOLERANCE_MINUTES * 60) {
    throw refusal({
      en: `The webhook-timestamp is more than ${TOLERANCE_MINUTES} minutes from this server’s time. Sign each attempt afresh, and check both clocks.`,
      zh: `webhook-timestamp 与本服务器时间相差超过 ${TOLERANCE_MINUTES} 分钟。请为每次发送重新签名，并核对双方时钟。`,
    })
  }
  return (body) => {
    const secret = signingSecretOf(key)
    // Headers arrive one byte to a character.
    const expected =
      secret &&
      createHmac('sha256', secret).update(`${id}.${timestamp}.`, 'latin1').update(body).digest('base64')
    if (expected && signatures.split(' ').some((each) => same(each, `v1,${expected}`)))
      return { kind: 'webhook-id', name: id }
    throw refusal({
      en: 'The signature does not match. Sign “ID.TIMESTAMP.BODY” with the bytes that this webhook’s key holds in base64 after “whsec_”.',
      zh: '签名不符。请将此 Webhook 密钥中“whsec_”之后的部分按 base64 解码，再用它对“ID.时间戳.请求体”签名。',
    })
  }
}

function bodyVerifier(header: string, key: string, headers: Headers): Verify {
  const signature = /^(?:sha256=)?([\da-f]{64})$/i.exec(headers.get(header) ?? '')?.[1]?.toLowerCase()
  if (!signature) {
    throw refusal({
      en: `Send the body’s HMAC-SHA256 in the header ${header}, as 64 hex digits with or without “sha256=”.`,
      zh: `请在请求头 ${header} 中提供请求体的 HMAC-SHA256：64 位十六进制数，可带“sha256=”前缀。`,
    })
  }
  return (body) => {
    if (same(signature, createHmac('sha256', key).update(body).digest('hex')))
      return { kind: 'signature', name: signature }
    throw refusal({
      en: 'The signature does not match. Sign the exact bytes of the body with this webhook’s key.',
      zh: '签名不符。请用此 Webhook 的密钥对请求体的原始字节签名。',
    })
  }
}

export function generateKey(auth: unknown): string {
  const bytes = randomBytes(32)
  // A plain key may go into an address, where base64's signs would need escaping.
  return auth === 'key' ? `hook_${bytes.toString('base64url')}` : `whsec_${bytes.toString('base64')}`
}

/** Whether a sender could use `key` for this kind of authentication. */
export function suits(key: string, auth: unknown): boolean {
  return auth !== 'standard' || signingSecretOf(key) !== null
}

function signingSecretOf(key: string): Buffer | null {
  const secret = Buffer.from(/^whsec_([A-Za-z\d+/]+={0,2})$/.exec(key)?.[1] ?? '', 'base64')
  return secret.length >= 24 && secret.length <= 64 ? secret : null
}

function refusal(message: Phrase): AppError {
  return new AppError('unauthenticated', message)
}

/** Digests have one length, so the time taken tells nothing of the key's either. */
function same(sent: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  return timingSafeEqual(digest(sent), digest(expected))
}
