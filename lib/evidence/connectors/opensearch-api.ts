import { z } from 'zod'
import { isObject, type JsonObject } from '@/lib/base/json'
import { listOf, objectOf, objectsOf, textOf } from '@/lib/base/loose-json'
import type { ConnectorField } from './connector'
import { type Device, deviceFailed, listCut, readReply, refused } from './device'

// What OpenSearch and Elasticsearch have in common.

const SIZE = 2_000
/** Otherwise a pattern that matches no index is an empty success. */
const STRICT = 'allow_no_indices=false&ignore_unavailable=false'

export const BASIC_CREDENTIALS: ConnectorField[] = [
  { key: 'username', label: { en: 'User name', zh: '用户名' }, optional: true },
  { key: 'password', label: { en: 'Password', zh: '密码' }, optional: true },
]

const resultSchema = z.object({
  _scroll_id: z.string().optional(),
  timed_out: z.boolean(),
  _shards: z.object({ total: z.number(), successful: z.number(), failed: z.number() }),
  _clusters: z.object({ total: z.number(), successful: z.number() }).optional(),
  hits: z.object({
    total: z.object({ value: z.number(), relation: z.literal('eq') }),
    hits: z.array(
      z.object({
        _source: z.record(z.string(), z.unknown()),
        fields: z.record(z.string(), z.unknown()).optional(),
      }),
    ),
  }),
  aggregations: z.unknown().optional(),
})
type Result = z.infer<typeof resultSchema>

const fieldsSchema = z.object({
  fields: z.record(
    z.string(),
    z.record(z.string(), z.object({ searchable: z.boolean(), aggregatable: z.boolean() })),
  ),
})

async function call(
  device: Device,
  method: 'GET' | 'POST' | 'DELETE',
  path: string,
  json?: unknown,
): Promise<unknown> {
  const { username, password = '', apiKey } = device.credentials
  const basic = username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`
  const authorization = apiKey ? `ApiKey ${apiKey}` : basic
  const { status, body } = await device.send({
    method,
    path,
    json,
    headers: authorization ? { authorization } : {},
  })
  const { error } = objectOf(body)
  if (status === 200 && !error) return body
  const { type, reason } = objectsOf(objectOf(error).root_cause)[0] ?? objectOf(error)
  throw refused(textOf(type) ?? `HTTP ${status}`, reason ?? error)
}

function pathOf(index: string, operation: string): string {
  return `/${encodeURIComponent(index).replaceAll('%2C', ',')}/${operation}?${STRICT}`
}

/** The server gives up before we would, and so still sends what it has. It may take twice its time to notice. */
function withLimits(device: Device, search: JsonObject): JsonObject {
  return { ...search, track_total_hits: true, timeout: `${Math.ceil(device.millisecondsLeft * 0.4)}ms` }
}

function requireWhole({ timed_out, _shards: shards, _clusters: clusters }: Result): void {
  if (timed_out) throw deviceFailed({ en: 'The search timed out on the server.', zh: '检索在服务器上超时。' })
  const missing = Math.max(shards.failed, shards.total - shards.successful)
  if (missing > 0 || shards.total === 0) {
    throw deviceFailed({
      en: `${missing} of ${shards.total} shards were not searched.`,
      zh: `${shards.total} 个分片中有 ${missing} 个未被检索。`,
    })
  }
  if (clusters && clusters.successful < clusters.total)
    throw deviceFailed({ en: 'A remote cluster was not searched whole.', zh: '有远程集群未被完整检索。' })
}

export async function aggregate(
  device: Device,
  index: string,
  query: JsonObject,
  aggs: JsonObject,
): Promise<unknown> {
  const reply = await call(
    device,
    'POST',
    pathOf(index, '_search'),
    withLimits(device, { size: 0, query, aggs }),
  )
  const result = readReply(resultSchema, reply)
  requireWhole(result)
  return result.aggregations
}

/** Every document of one snapshot. Those of a reply that is not whole are given before it throws. */
export async function* readDocuments(
  device: Device,
  index: string,
  search: JsonObject,
): AsyncGenerator<Result['hits']['hits'][number]> {
  const [path, first] = [
    pathOf(index, '_search'),
    withLimits(device, { size: SIZE, sort: ['_doc'], ...search }),
  ]
  // A scroll ignores `timeout`, so one is opened only for a search that has ended in time and has more.
  let result = readReply(resultSchema, await call(device, 'POST', path, first))
  if (result.hits.total.value > result.hits.hits.length && !result.timed_out) {
    // The two servers' points in time differ, and search_after alone has no tie-breaker.
    result = readReply(resultSchema, await call(device, 'POST', `${path}&scroll=2m`, first))
  }
  const total = result.hits.total.value
  try {
    for (let read = 0; ; ) {
      yield* result.hits.hits
      requireWhole(result)
      read += result.hits.hits.length
      if (read >= total) return
      if (result.hits.hits.length === 0 || !result._scroll_id) throw listCut(read, total)
      const next = { scroll: '2m', scroll_id: result._scroll_id }
      result = readReply(resultSchema, await call(device, 'POST', '/_search/scroll', next))
    }
  } finally {
    // Where that is not allowed, it lapses by itself.
    if (result._scroll_id)
      await call(device, 'DELETE', '/_search/scroll', { scroll_id: [result._scroll_id] }).catch(() => {})
  }
}

export interface FieldFacts {
  /** In every index that has it. */
  types: string[]
  isSearchable: boolean
  isAggregatable: boolean
}

/** A query on a field that no index has finds nothing, and is no error. */
export async function readFields(
  device: Device,
  index: string,
  names: string[],
): Promise<Map<string, FieldFacts>> {
  const path = `${pathOf(index, '_field_caps')}&fields=${names.map(encodeURIComponent).join(',')}`
  const { fields } = readReply(fieldsSchema, await call(device, 'GET', path))
  return new Map(
    Object.entries(fields).map(([name, byType]) => [
      name,
      {
        types: Object.keys(byType),
        isSearchable: Object.values(byType).every(({ searchable }) => searchable),
        isAggregatable: Object.values(byType).every(({ aggregatable }) => aggregatable),
      },
    ]),
  )
}

/** The values at a dotted name. A document may nest its parts, or have dots in its keys. */
export function valuesAt(value: unknown, name: string): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => valuesAt(each, name))
  if (!isObject(value)) return []
  return Object.entries(value).flatMap(([key, inner]) => {
    if (name.startsWith(`${key}.`)) return valuesAt(inner, name.slice(key.length + 1))
    return key === name
      ? listOf(inner).flatMap((each) => (typeof each === 'number' ? String(each) : (textOf(each) ?? [])))
      : []
  })
}
