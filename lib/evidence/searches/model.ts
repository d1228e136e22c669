import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'

// One kind of evidence, whatever its source. A searcher only says what it did and what it saw: what that
// supports or contradicts is for the triage's rules to decide. Every time is an ISO time in UTC.

/** The questions that a search can stand on. */
export const SEARCH_TOPICS = ['traces', 'compromise', 'exposure'] as const
export type SearchTopic = (typeof SEARCH_TOPICS)[number]

/** How the ids begin that alerts give. */
export const ID_PREFIXES = ['CVE', 'CNVD', 'CNNVD']

const periodSchema = z.object({ from: z.string(), to: z.string() })
export type Period = z.infer<typeof periodSchema>

/** `from` is `null` when nothing says how early an attack could have been: as far back as the records go. */
const askedPeriodSchema = periodSchema.extend({ from: z.string().nullable() })
export type AskedPeriod = z.infer<typeof askedPeriodSchema>

const searchHostSchema = z.object({ name: z.string(), addresses: z.array(z.string()) })
export type SearchHost = z.infer<typeof searchHostSchema>

/** What to look for, when and where, in one part of a triage. */
export interface SearchRequest {
  /** Every public id of the flaw, in upper case. */
  ids: string[]
  /** What the flaw is called, such as "Log4Shell". Never just a product's name. */
  names: string[]
  /** The notice's indicators, a line each. A line may be prose around a path or an address. */
  indicators: string[]
  /** Typed for this search, and meant literally. */
  patterns: string[]
  period: AskedPeriod
  /** Those of the part that are not ruled out. */
  hosts: SearchHost[]
  /** The organisation's: for times that name no zone, and for counting by day. */
  timeZone: string
}

const hitSchema = z.object({
  /** `null` if the record has no time that can be read. */
  at: z.string().nullable(),
  /** Where it came from. */
  source: z.string().nullable(),
  /** The address or name that it went to, as the record has it. */
  target: z.string().nullable(),
  /** The request line, or whatever else the record shows of what was done. */
  request: z.string().nullable(),
  /** The pattern, rule or signature that matched. */
  rule: z.string(),
  /** Who wrote the rule. Its licence may require that each match names them. */
  author: z.string().nullable(),
  /** The HTTP status. It says nothing of success. */
  status: z.number().nullable(),
  /** The name of the requested host that it was joined to. */
  host: z.string().nullable(),
  /** The device itself marked the attack as successful. */
  succeeded: z.boolean(),
})
export type Hit = z.infer<typeof hitSchema>
export const hitsSchema = z.array(hitSchema)

/** What else a record calls a hit's target. A unit may know its host by any of them. */
export type Aliases = (string | null | undefined)[]

const tallySchema = z.object({
  /** `YYYY-MM-DD` in the organisation's time zone. */
  day: z.string().nullable(),
  source: z.string().nullable(),
  /** The joined host's name, or else the target. */
  host: z.string().nullable(),
  count: z.number(),
  succeeded: z.number(),
  /** There were too many sources and hosts to list, and this row is the rest of its day. */
  rest: z.boolean().optional(),
})
export type Tally = z.infer<typeof tallySchema>

const targetSchema = z.object({
  host: z.string().nullable(),
  /** Every address and name that the records give for it. */
  names: z.array(z.string()),
  count: z.number(),
  succeeded: z.number(),
  /** The one among them that is an address of `host`. */
  address: z.string().optional(),
})
export type Target = z.infer<typeof targetSchema>

const soughtSchema = z.object({
  /** A `rule` is a detection rule's title, and a `query` is as it was sent to a device. */
  kind: z.enum(['id', 'name', 'indicator', 'pattern', 'rule', 'query']),
  text: z.string(),
  author: z.string().nullish(),
})
export type Sought = z.infer<typeof soughtSchema>

/** A search without its rows, which is all that a verdict or a report reads. */
export const searchSummarySchema = z.object({
  topic: z.enum(SEARCH_TOPICS),
  searcher: z.object({
    kind: z.enum(['file', 'connector']),
    /** A file's SHA-256 or a connector's id. A later search by the same key takes an earlier one's place. */
    key: z.string(),
    /** The file's name, or the device's as the admin gave it. */
    name: z.string(),
  }),
  /**
   * What was read. `requests` are raw, as in an access log, where an attack does not name its flaw.
   * `alerts` are a device's own findings, and `assets` its list of services.
   */
  reads: z.enum(['requests', 'alerts', 'assets']),
  /** The device says of each attack whether it worked. */
  marksSuccess: z.boolean(),
  /** None of its alerts has the id of any flaw, so they would not name this one either. */
  namesNoFlaws: z.boolean().optional(),
  /** What was really searched for. */
  sought: z.array(soughtSchema),
  /** Rules and indicators that apply, and could not be searched for. */
  notRun: z.array(z.object({ text: z.string(), reason: phraseSchema })),
  asked: askedPeriodSchema,
  /** What the records that were read really span. `null` if there were none, or that is not known. */
  covered: periodSchema.nullable(),
  /** Stretches of it, in order, that are too long without a record to count as covered. */
  silences: z.array(periodSchema).optional(),
  /** The hosts whose traffic those records are known to hold. */
  hosts: z.array(searchHostSchema),
  /** `partial` is cut off, timed out or read in part. Hits count whatever the outcome. */
  outcome: z.enum(['whole', 'partial', 'failed']),
  /** Why it is not whole, as a clause with no full stop. */
  reason: phraseSchema.nullable(),
  /** The true number of hits, however few rows are kept. */
  total: z.number(),
  /** How many different sources the hits that were read have. */
  sources: z.number(),
  /** The hits that were read, by day, source and host. */
  tally: z.array(tallySchema),
  /** The same hits by where they went, which the tally stops telling once its rows run out. */
  targets: z.array(targetSchema).optional(),
  /** A file with `unread` lines is not whole, whatever `outcome` says. */
  file: z.object({ sha256: z.string(), lines: z.number(), unread: z.number() }).nullable(),
})
export type SearchSummary = z.infer<typeof searchSummarySchema>

export interface Search extends SearchSummary {
  hits: Hit[]
}

/** The members of a search that `HitCollector` works out. */
export type Found = Pick<Search, 'hits' | 'total' | 'sources' | 'tally' | 'targets'>

export const NOTHING_FOUND: Found = { hits: [], total: 0, sources: 0, tally: [] }
