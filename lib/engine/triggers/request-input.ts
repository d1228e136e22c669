import { isDeepStrictEqual } from 'node:util'
import { decodeText } from '@/lib/base/decode-text'
import { AppError, isAppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { masked } from '@/lib/engine/library/file-triggers'
import { filterTemplate, type Webhook } from '@/lib/engine/library/trigger-settings'
import { DEFAULT_HEADER, headerOf, requestPathParts } from '@/lib/engine/library/webhook-request'
import { mappedValue, mappedValues } from '@/lib/workflow/mapping'
import { getPath } from '@/lib/workflow/path'
import { renderValue } from '@/lib/workflow/template/render'
import { fieldsOf, parseBody } from './request-body'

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
