import { createHmac } from 'node:crypto'
import { isAppError } from '@/lib/base/errors'
import { isObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { sendGuarded } from '@/lib/platform/outbound/client'
import type { OutboundRequest } from '@/lib/platform/outbound/request'
import { responseValue } from '@/lib/platform/outbound/response-body'
import type { Hook, HookKind } from './channel-schema'
import { hiding, type Message, mayHaveArrived, oneLine, type SendFailure, textOf } from './message'
import { pauseAfter } from './robot-limits'

const TIMEOUT_SECONDS = 20
const SHORTEST_KEY = 12

/** Null once the service has accepted the message. */
export async function sendHook(hook: Hook, message: Message): Promise<SendFailure | null> {
  const failure = await post(hook, message)
  const { pathname, searchParams } = new URL(hook.url)
  const keys = [...pathname.split('/'), ...searchParams.values()].filter(
    ({ length }) => length >= SHORTEST_KEY,
  )
  return failure && hiding([hook.url, hook.secret, ...keys], failure)
}

async function post(hook: Hook, message: Message): Promise<SendFailure | null> {
  let wentOut = false
  const onConnect = (): void => {
    wentOut = true
  }
  try {
    const request = requestFor(hook, message, Date.now())
    const { status, text } = await sendGuarded(request, {
      timeoutSeconds: TIMEOUT_SECONDS,
      setByAdmin: true,
      onConnect,
    })
    return failureIn(hook.kind, status, text)
  } catch (error) {
    if (!isAppError(error)) throw error
    if (error.kind !== 'unavailable') return { kind: 'refused', reason: error.phrase }
    // A plain webhook can tell a repeat by its idempotency key. A chat group would show both.
    if (wentOut && hook.kind !== 'webhook') return mayHaveArrived(error.phrase)
    return { kind: 'passing', reason: error.phrase }
  }
}

/** WeCom's limit for a text, and the lowest of the three. */
export const CHAT_BYTES = 2048

/** Chat messages are of the `text` type, in which Markdown means nothing. */
export function requestFor({ kind, url, secret }: Hook, message: Message, now: number): OutboundRequest {
  const post = (to: string, body: object): OutboundRequest & { body: string } => ({
    method: 'POST',
    url: to,
    headers: { 'content-type': 'application/json; charset=utf-8' },
    body: JSON.stringify(body),
  })
  if (kind === 'webhook') {
    const { id, event, subject, data } = message
    const request = post(url, { id, event, subject, text: textOf(message), url: message.url, ...data })
    const signature = secret && createHmac('sha256', secret).update(request.body).digest('hex')
    const headers = { 'idempotency-key': id, ...(signature && { 'x-paicha-signature': signature }) }
    return { ...request, headers: { ...request.headers, ...headers } }
  }
  const text = chatText(message)
  if (kind === 'feishu') {
    // Seconds, and the secret is part of the key: nothing is signed but the empty text.
    const timestamp = String(Math.floor(now / 1000))
    const sign = secret && createHmac('sha256', `${timestamp}\n${secret}`).digest('base64')
    return post(url, { ...(sign && { timestamp, sign }), msg_type: 'text', content: { text } })
  }
  const signed = new URL(url)
  if (kind === 'dingtalk' && secret) {
    signed.searchParams.set('timestamp', String(now))
    signed.searchParams.set('sign', createHmac('sha256', secret).update(`${now}\n${secret}`).digest('base64'))
  }
  return post(signed.href, { msgtype: 'text', text: { content: text } })
}

/** Even a text may hold `<at>`, `<@id>`, `<a>` and `[text](url)`, so those marks become full-width. */
function chatText({ subject, lines, url }: Message): string {
  const plain = [subject, ...lines]
    .map(oneLine)
    .join('\n')
    .replace(/[<>@[\]]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) + 0xfee0))
  const room = CHAT_BYTES - Buffer.byteLength(`…\n${url}`)
  const { read } = new TextEncoder().encodeInto(plain, new Uint8Array(room))
  return `${plain.slice(0, read)}${read < plain.length ? '…' : ''}\n${url}`
}

/** The chat services refuse with HTTP 200, so only their own code 0 counts as delivered. */
export function failureIn(kind: HookKind, status: number, text: string): SendFailure | null {
  const isOk = status >= 200 && status < 300
  const isPassing = status >= 500 || status === 429 || status === 408
  const failure = (passing: boolean, phrase: Phrase): SendFailure => ({
    kind: passing ? 'passing' : 'refused',
    reason: phrase,
  })
  if (kind !== 'webhook') {
    const value = responseValue(text)
    const reply = isObject(value) ? value : {}
    const code = kind === 'feishu' ? (reply.code ?? reply.StatusCode) : reply.errcode
    if (code === 0 && isOk) return null
    if (typeof code === 'number' && code !== 0) {
      const said = `${code} ${oneLine(String(reply.errmsg ?? reply.msg ?? reply.StatusMessage ?? ''))}`
      const blockedMs = pauseAfter(kind, code, said)
      const passing = isPassing || blockedMs !== undefined
      return {
        ...failure(passing, { en: `The service refused: ${said}`, zh: `对方拒绝了消息：${said}` }),
        blockedMs,
      }
    }
    if (isOk) {
      return failure(false, {
        en: 'The reply is not that of this kind of robot. Check the address.',
        zh: '返回内容不是此类机器人的应答，请检查地址。',
      })
    }
  }
  return isOk
    ? null
    : failure(isPassing, { en: `The reply was HTTP ${status}.`, zh: `对方返回 HTTP ${status}。` })
}
