import { unescape as percentDecode } from 'node:querystring'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'

export interface OutboundRequest {
  method: string
  url: string
  headers?: Record<string, string>
  body?: string | null
}

/** One request on the wire. Header names are in lower case, and the URL holds no credentials. */
export interface Hop {
  method: string
  url: URL
  headers: Map<string, string>
  body: string | null
}

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/
const SET_BY_CLIENT = ['host', 'content-length', 'transfer-encoding', 'keep-alive', 'upgrade', 'expect']
/** Any other header may be a credential, whatever it is called. */
const FOR_ANY_ORIGIN = [
  'accept',
  'accept-encoding',
  'accept-language',
  'content-type',
  'idempotency-key',
  'user-agent',
]

/** Errors quote no URL and no header value, since either may hold a secret. */
export function firstHop({ method, url, headers = {}, body = null }: OutboundRequest): Hop {
  const verb = method.trim().toUpperCase()
  if (!TOKEN.test(verb) || verb === 'CONNECT') {
    throw new AppError('invalid-method', {
      en: `“${method}” is not an HTTP method that can be sent.`,
      zh: `“${method}”不是可发送的 HTTP 方法。`,
    })
  }
  const all = new Map([
    ['accept', '*/*'],
    ['accept-encoding', 'gzip, deflate, br'],
    ['user-agent', 'Paicha'],
  ])
  for (const [name, value] of Object.entries(headers)) {
    checkHeader(name, value)
    all.set(name.toLowerCase(), value)
  }
  const parsed = parseHttpUrl(url)
  if (parsed) return withBasicAuth({ method: verb, url: parsed, headers: all, body })
  throw new AppError(
    'invalid-url',
    {
      en: 'The URL must be a full http:// or https:// address, with no line break or tab in it.',
      zh: 'URL 必须是完整的 http:// 或 https:// 地址，且不能包含换行或制表符。',
    },
    { kind: 'invalid' },
  )
}

export function redirectedHop(from: Hop, status: number, location: string): Hop {
  const url = parseHttpUrl(location, from.url)
  if (!url) {
    throw new AppError('invalid-redirect', {
      en: `${from.url.host} redirects to something that is not an http:// or https:// address.`,
      zh: `${from.url.host} 重定向的目标不是 http:// 或 https:// 地址。`,
    })
  }
  const sameOrigin = url.origin === from.url.origin
  const headers = new Map([...from.headers].filter(([name]) => sameOrigin || FOR_ANY_ORIGIN.includes(name)))
  const becomesGet = status === 303 ? from.method !== 'HEAD' : status < 303 && from.method === 'POST'
  if (!becomesGet) return withBasicAuth({ ...from, url, headers })
  headers.delete('content-type')
  return withBasicAuth({ method: 'GET', url, headers, body: null })
}

function parseHttpUrl(text: string, base?: URL): URL | null {
  // The parser would drop these without a word.
  const url = /[\t\r\n]/.test(text.trim()) ? null : URL.parse(text, base?.href)
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : null
}

export function basicAuthOf({ username, password }: URL): string | undefined {
  const pair = `${percentDecode(username)}:${percentDecode(password)}`
  return username || password ? `Basic ${Buffer.from(pair).toString('base64')}` : undefined
}

function withBasicAuth(hop: Hop): Hop {
  const { url, headers } = hop
  const login = basicAuthOf(url)
  if (login && !headers.has('authorization')) headers.set('authorization', login)
  url.username = ''
  url.password = ''
  return hop
}

function checkHeader(name: string, value: string): void {
  const refuse = ({ en, zh }: Phrase): never => {
    throw new AppError('invalid-header', { en: `The header “${name}” ${en}.`, zh: `请求头“${name}”${zh}。` })
  }
  if (!TOKEN.test(name)) refuse({ en: 'has a name that HTTP does not allow', zh: '的名称不符合 HTTP 规范' })
  if (SET_BY_CLIENT.includes(name.toLowerCase()))
    refuse({ en: 'cannot be set; remove it', zh: '不可自行设置，请删除' })
  if (/(?!\t)\p{Cc}/u.test(value)) {
    refuse({ en: 'holds a line break or another control character', zh: '包含换行或其他控制字符' })
  }
}
