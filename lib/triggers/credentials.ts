import { createHash, createHmac, timingSafeEqual } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import type { Webhook } from '@/lib/library/trigger-settings'
import { headerOf } from '@/lib/library/webhook-request'

export function checkKey(webhook: Webhook, key: string, request: Request): void {
  const [header, { queryParam }] = [headerOf(webhook), webhook]
  const sent =
    request.headers.get(header) ?? (queryParam && new URL(request.url).searchParams.get(queryParam))
  if (sent && same(header === 'authorization' ? sent.replace(/^Bearer\s+/i, '') : sent, key)) return
  throw new AppError('unauthenticated', 'unauthenticated', {
    en: sent ? 'The key is not this webhook’s.' : `Send the webhook’s key in the header ${header}.`,
    zh: sent ? '密钥与此 Webhook 不符。' : `请在请求头 ${header} 中提供 Webhook 的密钥。`,
  })
}

/** Apart from checking it, so that the body of a request with no signature is never read. */
export function signatureOf(webhook: Webhook, { headers }: Request): string {
  const header = headerOf(webhook)
  const signature = /^(?:sha256=)?([\da-f]{64})$/i.exec(headers.get(header) ?? '')?.[1]
  if (signature) return signature.toLowerCase()
  throw new AppError('unauthenticated', 'unauthenticated', {
    en: `Send the body’s HMAC-SHA256 in the header ${header}, as 64 hex digits with or without “sha256=”.`,
    zh: `请在请求头 ${header} 中提供请求体的 HMAC-SHA256：64 位十六进制数，可带“sha256=”前缀。`,
  })
}

export function checkSignature(signature: string, key: string, body: Uint8Array): void {
  if (same(signature, createHmac('sha256', key).update(body).digest('hex'))) return
  throw new AppError('unauthenticated', 'unauthenticated', {
    en: 'The signature does not match. Sign the exact bytes of the body with this webhook’s key.',
    zh: '签名不符。请用此 Webhook 的密钥对请求体的原始字节签名。',
  })
}

/** Digests have one length, so the time taken tells nothing of the key's either. */
function same(sent: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  return timingSafeEqual(digest(sent), digest(expected))
}
