import { AppError } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { readUpTo } from '@/lib/base/read-up-to'
import { parseStrictJson } from '@/lib/base/strict-json'

const BODY_BYTES = LIMITS.stepOutputBytes
/** The sender may be a stranger, so draining has an end. */
const DRAINED_BYTES = 16 * BODY_BYTES

export async function readBody({ body }: Request): Promise<Buffer> {
  const bytes = await readUpTo(body, BODY_BYTES, DRAINED_BYTES)
  if (bytes) return bytes
  throw new AppError('too-large', {
    en: `The request body is over the limit of ${formatBytes(BODY_BYTES)}.`,
    zh: `请求体超过 ${formatBytes(BODY_BYTES)} 的上限。`,
  })
}

/** JSON, a form's fields, or else the text. Senders often label JSON as something else. */
export function parseBody(text: string, headers: Headers): unknown {
  const encoding = headers.get('content-encoding') || 'identity'
  if (encoding.toLowerCase() !== 'identity') {
    throw new AppError('unsupported-encoding', {
      en: 'The request has a Content-Encoding. Send the body uncompressed.',
      zh: '请求带有 Content-Encoding，请发送未压缩的请求体。',
    })
  }
  if (text.trim() === '') return {}
  const type = (headers.get('content-type') ?? '').toLowerCase()
  if (type.includes('json') || /^\s*(\{|\[\s*[{"\]])/.test(text))
    return parseStrictJson(text, 'The request body')
  const isForm = type.startsWith('application/x-www-form-urlencoded') && text.includes('=')
  return isForm ? fieldsOf(new URLSearchParams(text)) : text
}

/** A name that is repeated gives a list. */
export function fieldsOf(fields: URLSearchParams): Record<string, string | string[]> {
  const lists = new Map<string, string[]>()
  for (const [name, value] of fields) {
    if (!lists.get(name)?.push(value)) lists.set(name, [value])
  }
  return Object.fromEntries([...lists].map(([name, list]) => [name, list.length > 1 ? list : list.join('')]))
}
