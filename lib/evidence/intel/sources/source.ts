import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Claim, RecordSource } from '@/lib/evidence/model/claim'
import type { Listing, Origin, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import type { Item } from '../import/item'
import type { Service } from '../service'
import type { Row, StoredRow } from '../store'

/** An intelligence source. Its words are in model/sources.ts, and list.ts names its module. */
export interface Source<Reply = unknown> {
  /** `null` for one that is only imported. */
  service: SourceService<Reply> | null
  /** `null` for one that publishes no files. */
  imports: ImportFormat | null
}

/** One that is asked about each id and stored record by record, as all are but the CVE list and KEV. */
export interface RowSource extends Source<Fetched> {
  /** Whether it may hold something about an id of this scheme. */
  covers(id: string): boolean
  /** A stored record's facts and claims. `null` for a source of bare scores. */
  read: ((id: string, json: JsonObject, origin: Origin) => Reading | Promise<Reading>) | null
  /** For a source that files one flaw under several ids. `known` are those that the others give. */
  followAliases?(service: Service, id: string, known: Promise<string[]>): Promise<Consulted>
}

/** Its address and key are set on the settings page, or by `PAICHA_<SOURCE>_URL` and `PAICHA_<SOURCE>_KEY`. */
export interface SourceService<Reply = unknown> extends Pick<Service, 'name' | 'freshForMs' | 'isSlow'> {
  publicUrl: string
  key: 'none' | 'optional' | 'required'
  /** Written from its documents, and never run against the service. The settings page says so. */
  isUntested?: boolean
  /** Throws unless the service itself answered. The settings page's test calls it with a well-known id. */
  fetch(service: Service, id: string): Promise<Reply>
}

export interface ImportFormat {
  /** What its downloads are called. A failed one keeps its name, and must not be passed over like a README. */
  fileName: RegExp
  /** Records in JSON or YAML. */
  json?: {
    recognises(json: JsonObject): boolean
    read(json: JsonObject): Row | Item
    /** Shows that a text which does not parse was such a record before it was damaged. */
    mark?: RegExp
    /** Where its feeds list their records. `has` looks for a member or a value of the feed. */
    lists?: { member: string; isMarked(has: (word: string) => boolean): boolean }[]
  }
  /** A format of its own, told from the file's first characters. */
  text?: {
    recognises(head: string): boolean
    read(chunks: AsyncIterable<string>, head: string, fileName: string): AsyncIterable<Item>
  }
}

/** No rows means that the service itself said that it has none. */
export interface Fetched {
  rows: Row[]
  /** Other ids that it suggested. */
  aliases?: string[]
}

export interface Consulted {
  rows: StoredRow[]
  aliases: string[]
  /** The service has lately answered about this id, so having no rows means "not found". */
  answered: boolean
  failure: Phrase | null
}

/** One source's record, in the terms that all share. */
export interface Reading {
  source: RecordSource
  record: VulnerabilityRecord
  claims: Claim[]
  listing?: Listing
}

/** A record that says nothing yet, to which a reader adds what its source has. */
export function blankRecord(id: string, origin: Origin): VulnerabilityRecord {
  return {
    id,
    state: 'PUBLISHED',
    origin,
    title: null,
    description: null,
    rejectedReason: null,
    publishedAt: null,
    updatedAt: null,
    weaknesses: [],
    scores: [],
    products: [],
    references: [],
    aliases: [],
    notesExploitation: false,
  }
}

export function ratingIn(text: string | null): Listing['rating'] {
  const words = [
    ['critical', /严重|超危|critical/i],
    ['high', /高|high/i],
    ['medium', /中|medium|moderate/i],
    ['low', /低|low/i],
  ] as const
  return words.find(([, word]) => word.test(text ?? ''))?.[0] ?? null
}
