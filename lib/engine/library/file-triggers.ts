import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject, jsonEqual } from '@/lib/base/json'
import type { Definition } from '@/lib/workflow/definition'
import type { Op } from '@/lib/workflow/edits/ops'

/** A trigger of a Flocks file, in this product's terms. Its settings are not checked yet. */
export interface FileTrigger {
  type: string
  name: string
  settings: JsonObject
  key: string | null
  /** As the file has it. */
  entry: JsonObject
}

const FLOCKS_INTERVAL_SECONDS = 30
const KEY_FIELDS = ['apiKey', 'api_key']
const KEY_REMOVED = '[key removed]'

export function objectAt(value: unknown): JsonObject {
  return isObject(value) ? value : {}
}

/** Everything in both of Flocks' places. A trigger that is in both counts once. */
export function triggerEntries({ triggers, metadata }: Definition): unknown[] {
  const [current, older] = [[triggers ?? []].flat(), [metadata?.triggers ?? []].flat()]
  const ids = new Set(current.map((entry) => objectAt(entry).id).filter((id) => id != null))
  const repeated = (entry: unknown): boolean =>
    ids.has(objectAt(entry).id as object) || current.some((other) => jsonEqual(other, entry))
  return [...current, ...older.filter((entry) => !repeated(entry))]
}

/** `null` for what is not an object with a `type`. */
export function readFileTrigger(entry: unknown): FileTrigger | null {
  if (!isObject(entry)) return null
  const type = labelOf(entry.type)
  if (!type) return null
  const name = labelOf(entry.name) ?? labelOf(entry.id) ?? type
  if (type === 'schedule') return { type, name, settings: scheduleOf(entry), key: null, entry }
  if (type === 'webhook') return { type, name, settings: webhookOf(entry), key: keyOf(entry), entry }
  return { type, name, settings: {}, key: null, entry }
}

/** A manual trigger needs no row: every published workflow can be started by hand. */
export function fileTriggers(definition: Definition): FileTrigger[] {
  return triggerEntries(definition)
    .flatMap((entry) => readFileTrigger(entry) ?? [])
    .filter(({ type }) => type !== 'manual')
}

function scheduleOf(entry: JsonObject): JsonObject {
  const source = objectAt(entry.source)
  const cron = source.cron || source.cronExpression || null
  return {
    cron,
    timeZone: (cron && (source.timezone || source.timeZone)) || null,
    intervalSeconds: cron ? null : numberOf(source.intervalSeconds ?? FLOCKS_INTERVAL_SECONDS),
    input: entry.inputs ?? {},
    noOverlap: forbidsOverlap(entry) || (objectAt(entry.runtime).noOverlap ?? true),
  }
}

function webhookOf(entry: JsonObject): JsonObject {
  const auth = objectAt(entry.auth)
  return {
    auth: auth.type === 'hmac' ? 'hmac' : 'key',
    headerName: auth.headerName || null,
    queryParam: auth.type === 'api_key' ? (auth.queryParam ?? 'api_key') || null : null,
    mapping: entry.mapping ?? {},
    filter: objectAt(entry.filter).expr || null,
    input: entry.inputs ?? {},
    noOverlap: forbidsOverlap(entry),
  }
}

function forbidsOverlap(entry: JsonObject): boolean {
  return objectAt(entry.concurrency).policy === 'no_overlap'
}

function numberOf(value: unknown): unknown {
  return typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value
}

/** Fit for a text column. The whole of it stays in the definition. */
function labelOf(value: unknown): string | null {
  if (typeof value !== 'string') return null
  const letters = [...value.replace(/[\p{Cc}\p{Cs}]/gu, ' ').trim()]
  return (letters.length > 100 ? `${letters.slice(0, 99).join('')}…` : letters.join('')) || null
}

function keyOf(entry: unknown): string | null {
  const auth = objectAt(objectAt(entry).auth)
  const texts = KEY_FIELDS.map((field) => auth[field]).map((value) =>
    typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '',
  )
  return texts.find(Boolean) ?? null
}

/** The same object when it holds no inline key. */
export function withoutInlineKeys<Holder extends JsonObject>(holder: Holder): Holder {
  if (!hasInlineKey(holder)) return holder
  const { triggers, metadata } = holder
  return {
    ...holder,
    ...(triggers !== undefined && { triggers: withoutKey(triggers) }),
    ...(isObject(metadata) && { metadata: withoutInlineKeys(metadata) }),
  }
}

function hasInlineKey({ triggers, metadata }: JsonObject): boolean {
  return [triggers, objectAt(metadata).triggers].flat().some((entry) => keyOf(entry) !== null)
}

function withoutKey(entry: unknown): unknown {
  if (Array.isArray(entry)) return entry.map(withoutKey)
  const key = keyOf(entry)
  if (!isObject(entry) || key === null) return entry
  const auth = Object.entries(objectAt(entry.auth)).filter(([field]) => !KEY_FIELDS.includes(field))
  return {
    ...entry,
    auth: Object.fromEntries(auth),
    // A sample request repeats the key.
    ...(entry.testSamples !== undefined && { testSamples: masked(entry.testSamples, key) }),
  }
}

/** A short key could be part of any text, so it is masked only where it is the whole of one. */
export function masked<Value>(value: Value, key: string): Value {
  if (typeof value === 'string') {
    return (key.length >= 12 || value === key ? value.replaceAll(key, KEY_REMOVED) : value) as Value
  }
  if (Array.isArray(value)) return value.map((item) => masked(item, key)) as Value
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [masked(name, key), masked(each, key)]),
  ) as Value
}

/** History keeps an edit as it was sent, and everyone can read history. */
export function refuseInlineKeys(ops: Op[]): void {
  const opIndex = ops.findIndex((op) => op.op === 'update_workflow' && hasInlineKey(op.set))
  if (opIndex < 0) return
  const message = {
    en: 'A trigger’s auth.apiKey is a secret, and cannot be stored in the workflow. Set it on the workflow’s Triggers page.',
    zh: '触发器的 auth.apiKey 属于机密，不能保存在工作流中。请在该工作流的“触发器”页面设置。',
  }
  throw new AppError('inline-key', message, { details: { opIndex } })
}
