import { isDeepStrictEqual } from 'node:util'
import { decodeText } from '@/lib/base/decode-text'
import { AppError, isAppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { readUpTo } from '@/lib/base/read-up-to'
import { parseStrictJson } from '@/lib/base/strict-json'
import { masked } from '@/lib/engine/library/file-triggers'
import { filterTemplate, type Webhook } from '@/lib/engine/library/trigger-settings'
import { DEFAULT_HEADER, headerOf, requestPathParts } from '@/lib/engine/library/webhook-request'
import { getPath, mappedValue, mappedValues } from '@/lib/workflow/path'
import { renderValue } from '@/lib/workflow/template/render'

const CREDENTIAL_HEADERS = [
  'authorization',
  'proxy-authorization',
  'cookie',
  ...Object.values(DEFAULT_HEADER),
]

export interface Delivery {
  webhook: Webhook
  key: string
  request: Request
  bytes: Uint8Array
  pathParams: Record<string, string>
}

const BODY_BYTES = LIMITS.stepOutputBytes
/** The sender may be a stranger, so draining has an end. */
const DRAINED_BYTES = 16 * BODY_BYTES

/** A run's input, or `null` when the filter passes the request over. */
export function inputOf(delivery: Delivery): JsonObject | null {
  const { mapping, filter, input } = delivery.webhook
  const event = eventOf(delivery)
  if (filter && !passes(filter, event)) return null
  const paths = Object.entries(mapping)
  if (paths.length > 0) return { ...input, ...mappedValues(paths, (path) => valueAt(event, path)) }
  // A sender cannot replace what an editor fixed.
  if (isObject(event.body)) return { ...event.body, ...input }
  throw new AppError('invalid-input', {
    en: 'The body must be a JSON object, since this webhook has no mapping. To take a list or text, map an input to “body”.',
    zh: '此 Webhook 没有映射，请求体必须是 JSON 对象。如需接收列表或文本，请将某个输入映射到“body”。',
  })
}

/** Whether a run's input shows that it came from another body or query. Headers may differ in a retry. */
export function differsFrom(delivery: Delivery, stored: JsonObject): boolean {
  const { mapping, input: fixed } = delivery.webhook
  const event = eventOf(delivery)
  const { body } = event
  const paths = Object.entries(mapping)
  const differs = (name: string, value: unknown): boolean =>
    !isDeepStrictEqual(rounded(value), rounded(stored[name]))
  if (paths.length > 0) {
    return paths.some(
      ([name, path]) =>
        Object.hasOwn(stored, name) &&
        /^(event\.)?(body|payload|raw|query)\b/.test(requestPathParts(path).join('.')) &&
        differs(
          name,
          mappedValue(path, (each) => valueAt(event, each)),
        ),
    )
  }
  if (!isObject(body)) return true
  return Object.keys({ ...stored, ...body }).some(
    (name) =>
      !['_trigger', '_flocks'].includes(name) && !Object.hasOwn(fixed, name) && differs(name, body[name]),
  )
}

/** As release 0.1.0 stored it: a long integer as the nearest number, and a missing value as `null`. */
function rounded(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null), (_, each) =>
    typeof each === 'string' && /^-?\d{16,}$/.test(each) ? Number(each) : each,
  )
}

/** What mappings and filters see. Anyone who can read runs can read their input, so no credential is in it. */
function eventOf({ webhook, key, request, bytes, pathParams }: Delivery): JsonObject {
  const raw = masked(decodeText(bytes), key)
  const body = masked(parseBody(raw, request.headers), key)
  const hidden = [...CREDENTIAL_HEADERS, headerOf(webhook)]
  const headers = Object.fromEntries([...request.headers].filter(([name]) => !hidden.includes(name)))
  const { searchParams } = new URL(request.url)
  for (const name of ['wait', 'api_key', webhook.queryParam]) if (name) searchParams.delete(name)
  // Proxies repeat the address, and so a key in it, in headers of their own.
  const rest = masked(masked({ headers, query: fieldsOf(searchParams) }, key), encodeURIComponent(key))
  const event = { body, payload: body, raw, ...rest, pathParams }
  return { ...event, event }
}

function valueAt(event: JsonObject, path: string): unknown {
  const dotted = requestPathParts(path).join('.')
  return getPath(event, /^(event\.)?headers\./.test(dotted) ? dotted.toLowerCase() : dotted)
}

function passes(filter: string, event: JsonObject): boolean {
  try {
    return renderValue(filterTemplate(filter), event) === true
  } catch (error) {
    if (!isAppError(error)) throw error
    throw new AppError('filter-failed', {
      en: `The webhook’s filter could not be applied to this request. ${error.phrase.en}`,
      zh: `无法对此请求应用 Webhook 的过滤条件。${error.phrase.zh}`,
    })
  }
}

export async function readBody({ body }: Request): Promise<Buffer> {
  const bytes = await readUpTo(body, BODY_BYTES, DRAINED_BYTES)
  if (bytes) return bytes
  throw new AppError('too-large', {
    en: `The request body is over the limit of ${formatBytes(BODY_BYTES)}.`,
    zh: `请求体超过 ${formatBytes(BODY_BYTES)} 的上限。`,
  })
}

/** JSON, a form's fields, or else the text. Senders often label JSON as something else. */
function parseBody(text: string, headers: Headers): unknown {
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
function fieldsOf(fields: URLSearchParams): Record<string, string | string[]> {
  const lists = new Map<string, string[]>()
  for (const [name, value] of fields) {
    if (!lists.get(name)?.push(value)) lists.set(name, [value])
  }
  return Object.fromEntries([...lists].map(([name, list]) => [name, list.length > 1 ? list : list.join('')]))
}
