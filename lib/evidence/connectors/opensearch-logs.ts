import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { numberUpTo } from '@/lib/base/loose-json'
import { DAY_MS, HOUR_MS, wallClock } from '@/lib/base/time'
import { createHostJoiner } from '@/lib/evidence/searches/join-hosts'
import { type AskedPeriod, ID_PREFIXES, type SearchRequest } from '@/lib/evidence/searches/model'
import {
  fellSilent,
  findStretches,
  listSilences,
  periodOf,
  type Span,
} from '@/lib/evidence/searches/silences'
import type { Progress } from './connector'
import { type Device, deviceFailed, readReply, tooManyRecords } from './device'
import { aggregate, type FieldFacts, readDocuments, readFields, valuesAt } from './opensearch-api'
import { findTerm, listWords, readTerms, type Term } from './terms'

/** Where an index keeps each part of a record. Each is a list, since shippers and versions differ. */
export interface LogLayout {
  index: string
  reads: 'requests' | 'alerts'
  time: string
  request: string[]
  rule: string[]
  source: string[]
  target: string[]
  status: string[]
  /** Records that name a flaw and are no attempt on it. */
  except?: JsonObject
}

type Fields = Map<string, FieldFacts>

const TEXT_TYPES = ['keyword', 'wildcard', 'text', 'match_only_text', 'constant_keyword']
const NOT_INDEXED: Phrase = {
  en: 'it lies in a body, a header or a file, which are not searched',
  zh: '该特征位于请求体、请求头或文件中，不在检索范围内',
}
const MOST_WORDS = 4
const MOST_TARGETS = 10_000
/** In one reply. The servers refuse more than 65,535. */
const MOST_BUCKETS = 50_000

/** The layout without the fields that the index lacks. Throws if nothing could be found in what is left. */
export async function checkLayout(
  device: Device,
  layout: LogLayout,
): Promise<LogLayout & { fields: Fields }> {
  const { index, time, request, rule, source, target, status } = layout
  const names = [
    time,
    ...request,
    ...rule,
    ...source,
    ...status,
    ...target.flatMap((name) => [name, `${name}.keyword`]),
  ]
  const fields = await readFields(device, index, names)
  const isOf = (types: string[]) => (name: string) => {
    const field = fields.get(name)
    if (field && !(field.isSearchable && field.types.every((type) => types.includes(type))))
      throw unusable(index, [name])
    return field !== undefined
  }
  if (!isOf(['date', 'date_nanos'])(time)) throw unusable(index, [time])
  const found = { request: request.filter(isOf(TEXT_TYPES)), rule: rule.filter(isOf(TEXT_TYPES)) }
  const needed = layout.reads === 'requests' ? 'request' : 'rule'
  if (found[needed].length === 0) throw unusable(index, layout[needed])
  return { ...layout, ...found, source: source.filter(isOf([...TEXT_TYPES, 'ip'])), fields }
}

function unusable(index: string, names: string[]): Error {
  return deviceFailed({
    en: `The index ${index} has no field ${names.join(' or ')} of a type that can be searched.`,
    zh: `索引 ${index} 中没有可检索的字段 ${names.join(' 或 ')}。`,
  })
}

/** The server only narrows the records down. Each is then matched here, as it stands and decoded. */
export async function searchLogs(
  device: Device,
  asked: LogLayout,
  request: SearchRequest,
  progress: Progress,
): Promise<void> {
  progress.reads = asked.reads
  const layout = await checkLayout(device, asked)
  const { terms: all, notRun } = readTerms(request)
  const terms = all.filter((term) => !term.isBeyondAccessLogs)
  const unsent = all.filter((term) => term.isBeyondAccessLogs)
  progress.notRun.push(...notRun, ...unsent.map(({ sought }) => ({ text: sought.text, reason: NOT_INDEXED })))
  if (terms.length === 0) return
  progress.sought.push(...terms.map(({ sought }) => sought))
  const should = [
    ...terms.flatMap((term) => narrow(term, layout)),
    ...disguised(layout),
    ...unindexed(layout),
  ]
  const query = { bool: { ...within(layout, request.period), should, minimum_should_match: 1 } }
  const documents = readDocuments(device, layout.index, {
    query,
    _source: [
      layout.time,
      ...layout.request,
      ...layout.rule,
      ...layout.source,
      ...layout.target,
      ...layout.status,
    ],
    docvalue_fields: [{ field: layout.time, format: 'epoch_millis' }],
  })
  const join = createHostJoiner(request.hosts)
  let read = 0
  for await (const { _source: document, fields } of documents) {
    if (++read > LIMITS.deviceRecords) throw tooManyRecords()
    const at = (names: string[]): string[] => names.flatMap((name) => valuesAt(document, name))
    const [requests, rules, sources, targets] = [
      at(layout.request),
      at(layout.rule),
      at(layout.source),
      at(layout.target),
    ]
    const term = findTerm(terms, rules, [...requests, ...sources])
    if (!term) continue
    const time = numberUpTo(8e15, valuesAt(fields, layout.time)[0])
    progress.add(
      {
        at: time === null ? null : new Date(time).toISOString(),
        ...{ source: sources[0] ?? null, target: targets[0] ?? null, request: requests[0] ?? null },
        ...{
          rule: rules[0] ?? term.sought.text,
          author: null,
          status: numberUpTo(999, at(layout.status)[0]),
        },
        host: join(...targets),
        // Wazuh's rule 31106 speaks of success, and means only HTTP 200.
        succeeded: false,
      },
      targets,
    )
  }
  if (layout.reads === 'alerts') progress.namesNoFlaws = !(await namesFlaws(device, layout, request.period))
  await addCoverage(device, layout, request, progress)
}

async function namesFlaws(device: Device, layout: LogLayout, period: AskedPeriod): Promise<boolean> {
  const should = layout.rule.flatMap((field) => ID_PREFIXES.map((prefix) => holding(field, prefix)))
  const query = { bool: { ...within(layout, period), should, minimum_should_match: 1 } }
  const reply = await aggregate(device, layout.index, query, { last: { max: { field: layout.time } } })
  return readReply(spanSchema.pick({ last: true }), reply).last.value !== null
}

function within({ time, except }: LogLayout, { from, to }: AskedPeriod): JsonObject {
  const range = { ...(from && { gte: Date.parse(from) }), lte: Date.parse(to), format: 'epoch_millis' }
  return { filter: [{ range: { [time]: range } }], must_not: except ? [except] : [] }
}

/**
 * Asks for the term's longest words, each anywhere in the field. That holds whether the field is analysed or
 * not and however the signs between them were encoded, and it leaves a user no character with a meaning.
 */
function narrow(term: Term, layout: LogLayout): JsonObject[] {
  const { literal: text, isAddress } = term
  const fields = [...layout.request, ...layout.rule]
  const words = listWords(term)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_WORDS)
  // Chinese or signs alone. An analyser splits the first and drops the second, but not its encoded form.
  const spellings = [
    text,
    Buffer.from(text).toString('hex').replace(/../g, '%$&'),
    encodeURIComponent(text.toWellFormed()),
  ]
  const anyhow = (field: string): JsonObject[] => [
    ...spellings.map((spelling) => holding(field, spelling.slice(0, 60))),
    ...spellings.map((query) => ({ match_phrase: { [field]: { query, zero_terms_query: 'all' } } })),
  ]
  return [
    ...fields.flatMap((field) =>
      words.length > 0 ? { bool: { filter: words.map((word) => holding(field, word)) } } : anyhow(field),
    ),
    ...(isAddress ? layout.source.map((field) => ({ match_phrase: { [field]: text } })) : []),
  ]
}

function holding(field: string, part: string): JsonObject {
  return { wildcard: { [field]: { value: `*${part.replace(/[*?\\]/g, '\\$&')}*`, case_insensitive: true } } }
}

/** A letter or a digit is percent-encoded only to hide a word. An analyser drops the sign, so a keyword is asked too. */
function disguised({ request }: LogLayout): JsonObject[] {
  const value = '.*%(25)*(3[0-9]|[46][1-9a-fA-F]|[57][0-9aA]).*'
  return request
    .flatMap((name) => [name, `${name}.keyword`])
    .map((field) => ({ regexp: { [field]: { value } } }))
}

/** A keyword past its `ignore_above` is stored and not indexed, and exploits are often long. */
function unindexed({ request, status }: LogLayout): JsonObject[] {
  const exists = (field: string): JsonObject => ({ exists: { field } })
  return [
    ...request.map((field) => ({ term: { _ignored: field } })),
    ...(request.length > 0
      ? status.map((field) => ({ bool: { filter: exists(field), must_not: request.map(exists) } }))
      : []),
  ]
}

const timeSchema = z.object({ value: z.number().nullable() })
const spanSchema = z.object({ first: timeSchema, last: timeSchema })
const hoursSchema = z
  .object({ buckets: z.array(z.object({ key: z.number() })) })
  .transform(({ buckets }): Span[] => buckets.map(({ key }) => ({ from: key, to: key })))
const targetsSchema = z.object({ buckets: z.array(spanSchema.extend({ key: z.coerce.string() })) })

/**
 * The span of the records, and the hosts whose own records span the same days with no silence. Where requests
 * are kept, only a record that has one shows that a host's web logs arrive.
 */
async function addCoverage(
  device: Device,
  layout: LogLayout & { fields: Fields },
  { period, hosts, timeZone }: SearchRequest,
  progress: Progress,
): Promise<void> {
  const from = period.from ? Date.parse(period.from) : null
  const span = { first: { min: { field: layout.time } }, last: { max: { field: layout.time } } }
  const targets = layout.target
    .flatMap((name) => [name, `${name}.keyword`])
    .filter((name) => layout.fields.get(name)?.isAggregatable)
  const byTarget = targets.map((field, at) => [
    `t${at}`,
    { terms: { field, size: MOST_TARGETS }, aggs: span },
  ])
  const should = (layout.request.length > 0 ? layout.request : layout.rule).map((field) => ({
    exists: { field },
  }))
  const wider = { ...period, from: from === null ? null : new Date(from - 7 * DAY_MS).toISOString() }
  const query = { bool: { ...within(layout, wider), should, minimum_should_match: 1 } }
  const byHour = { hours: { date_histogram: { field: layout.time, fixed_interval: '1h', min_doc_count: 1 } } }
  const reply = await aggregate(device, layout.index, query, {
    ...span,
    ...byHour,
    ...Object.fromEntries(byTarget),
  })
  const {
    first: { value: first },
    last: { value: last },
    hours,
    ...found
  } = readReply(spanSchema.extend({ hours: hoursSchema }).catchall(targetsSchema), reply)
  if (first === null || last === null || (from !== null && last < from)) return
  const stretches = findStretches(hours).filter(({ to }) => to + HOUR_MS > (from ?? first))
  const start = Math.max(first, from ?? first, stretches[0]?.from ?? last)
  progress.covered = periodOf({ from: start, to: last })
  progress.silences = listSilences(stretches)
  const join = createHostJoiner(hosts)
  const dayOf = (time: number | null): string => wallClock(new Date(time ?? 0), timeZone).slice(0, 10)
  const named = targets.flatMap((field, at) =>
    (found[`t${at}`]?.buckets ?? []).map((bucket) => ({ ...bucket, field, host: join(bucket.key) })),
  )
  const spanning = new Set(
    named
      .filter((each) => dayOf(each.first.value) <= dayOf(start) && dayOf(each.last.value) >= dayOf(last))
      .map(({ host }) => host),
  )
  const waiting = hosts.filter(({ name }) => spanning.has(name))
  const whole = stretches.map(({ from, to }) => ({ from: Math.max(from, start), to }))
  while (waiting.length > 0) {
    const batch = waiting.splice(0, Math.max(1, Math.floor(MOST_BUCKETS / (hours.length + 1))))
    const filters = batch.map(({ name }) => ({
      bool: {
        should: named
          .filter(({ host }) => host === name)
          .map(({ field, key }) => ({ term: { [field]: key } })),
      },
    }))
    const { own } = readReply(
      z.object({
        own: z.object({ buckets: z.array(z.object({ hours: hoursSchema })).length(batch.length) }),
      }),
      await aggregate(device, layout.index, query, { own: { filters: { filters }, aggs: byHour } }),
    )
    const isSteady = own.buckets.map((each) => each.hours.length > 0 && !fellSilent(each.hours, whole))
    progress.hosts.push(...batch.filter((_, at) => isSteady[at]))
  }
}
