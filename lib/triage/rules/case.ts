import { z } from 'zod'
import { FINDINGS } from '@/lib/base/finding'
import { LANGUAGES } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import { CRITICALITIES, matchSchema } from '@/lib/evidence/model/component'
import { RATINGS, typedFactsSchema } from '@/lib/evidence/model/typed-facts'
import { intelligenceSchema } from '@/lib/evidence/model/vulnerability'
import { searchSummarySchema } from '@/lib/evidence/searches/model'

/** The five facts that the verdict reads. An `ask` node's `topic` says which one it settles. */
export const TOPICS = ['asset', 'exposure', 'traces', 'compromise', 'remediation'] as const
export type Topic = (typeof TOPICS)[number]

export const HOST_STATUSES = ['affected', 'mitigated', 'fixed', 'not_affected', 'unknown'] as const
export type HostStatus = (typeof HOST_STATUSES)[number]

/** The members of a row that a person can set. */
export type HostCell = Exclude<
  keyof Host,
  'match' | 'check' | 'repair' | 'formerly' | 'unit' | 'writtenUnit' | 'details' | 'purl'
>

const repairSchema = z.object({
  /** ISO time: when the row got its status. `null` if it came into the table with it. */
  at: z.string().nullable(),
  /** The version that it had until then. */
  from: z.string().nullable(),
})
export type Repair = z.infer<typeof repairSchema>

const hostEvidenceSchema = matchSchema.extend({
  version: z.string().nullable(),
  /** The inventory's name, and the place in it. */
  source: z.string(),
  /** Each inventory that it rests on, as `id:revision`. */
  stamps: z.array(z.string()),
  purls: z.array(z.string()),
})
export type Evidence = z.infer<typeof hostEvidenceSchema>

const hostMatchSchema = hostEvidenceSchema.extend({
  /** A later inventory's word, beside the first: a patch must not erase that the host was affected. */
  since: hostEvidenceSchema.optional(),
})
export type HostMatch = z.infer<typeof hostMatchSchema>

export const hostSchema = z.object({
  host: z.string(),
  ip: z.string().nullable(),
  product: z.string().nullable(),
  version: z.string().nullable(),
  /** The package, with no version, of a row from a pasted list. It counts only while `product` is its name. */
  purl: z.string().optional(),
  status: z.enum(HOST_STATUSES),
  exposure: z.enum(FINDINGS),
  owner: z.string().nullable(),
  /** `YYYY-MM-DD`: when the host was checked or fixed. */
  date: z.string().nullable(),
  criticality: z.enum(CRITICALITIES).nullish(),
  /** Why a person calls it not affected or fixed, although its version is in the range. */
  justification: z.string().nullish(),
  /** The business system that it serves. */
  system: z.string().nullish(),
  /** What was done to fix or mitigate it. `version` is then the new one, and `repair.from` the old. */
  measure: z.string().nullish(),
  /** `YYYY-MM-DD`: when the fix was tested. */
  retestDate: z.string().nullish(),
  /** In the organisation's table, the unit that has it: as on the list, or else as written. `null`: its own. */
  unit: z.string().nullish(),
  /** The unit as it was written, by which the row is placed. */
  writtenUnit: z.string().optional(),
  /** The inventory's further columns, by heading. Only matching writes them. */
  details: z.record(z.string(), z.string()).optional(),
  /** What an inventory showed. Only matching writes it. */
  match: hostMatchSchema.optional(),
  /** What the ranges say of a version that a person entered. It is worked out on every read. */
  check: matchSchema.optional(),
  /** On a fixed or mitigated row. Only `admitHosts` writes it. */
  repair: repairSchema.optional(),
  /** What it was called before a returned sheet corrected its name or address. */
  formerly: z.array(z.object({ host: z.string(), ip: z.string().nullable() })).optional(),
})
export type Host = z.infer<typeof hostSchema>

/** A change that waits for an analyst. A `regressed` host counts as affected meanwhile. */
const hostProposalSchema = z.object({
  kind: z.enum(['fixed', 'cleared', 'gone', 'regressed']),
  /** It lapses when the row no longer has these. */
  before: hostSchema.pick({ host: true, ip: true, unit: true, status: true, version: true }),
  change: hostSchema.pick({ status: true, version: true, date: true }).extend({ match: hostMatchSchema }),
})
export type Proposal = z.infer<typeof hostProposalSchema>

const comparedInventorySchema = z.object({
  id: z.string(),
  name: z.string(),
  revision: z.number(),
  /** ISO time: when the file was made, if it says, or else uploaded. */
  date: z.string(),
  hosts: z.number(),
  /** Neither these hosts nor the `unread` rows could be matched. */
  withoutSoftware: z.number(),
  /** For a flaw in a library: the hosts with no row that list software, but none of the libraries inside it. */
  withoutLibraries: z.number().optional(),
  unread: z.number(),
})
export type ComparedInventory = z.infer<typeof comparedInventorySchema>

/** The inventories that a triage was matched against, as they were then. */
export const comparisonSchema = z.object({
  at: z.string(),
  inventories: z.array(comparedInventorySchema),
  /** Those that were matched last, which are matched again when the facts change. */
  latestIds: z.array(z.string()),
  /** Why matching could show little. */
  caveat: phraseSchema.nullable(),
  proposals: z.array(hostProposalSchema),
  /** The version of the rules that matched. */
  rules: z.string().optional(),
  /** What later rules find at risk in the same inventories, and the table has cleared or lacks. */
  missed: z.array(hostSchema.pick({ host: true, ip: true, product: true })).optional(),
})
export type Comparison = z.infer<typeof comparisonSchema>

/** The request that the triage answers. */
export const noticeSchema = z.object({
  issuer: z.string().nullable(),
  title: z.string().nullable(),
  number: z.string().nullable(),
  rating: z.enum(RATINGS).nullable(),
  /** `YYYY-MM-DD` or `YYYY-MM-DDTHH:mm` in the organisation's time zone, or an ISO time with an offset. */
  deadline: z.string().nullable(),
  /** The notice says that the flaw is being exploited. */
  exploited: z.boolean(),
})
export type Notice = z.infer<typeof noticeSchema>

const findingAnswerSchema = z.object({
  finding: z.enum(FINDINGS),
  notes: z.string().nullable(),
  /** What was examined, over which dates. */
  checked: z.string().nullable(),
  /** `null` when the answer does not say. */
  mitigated: z.boolean().nullable(),
  justification: z.string().nullable(),
  /** Its question has no field for a justification, so against hits the notes are that. */
  notesJustify: z.boolean().optional(),
  /** The files that were attached to it. */
  files: z.array(z.object({ id: z.string(), name: z.string() })).optional(),
  /** Names of the hosts that the answer is about. */
  hosts: z.array(z.string()),
  by: z.string(),
  at: z.string(),
})
export type FindingAnswer = z.infer<typeof findingAnswerSchema>

/** An `ask` node with a `finding` field, whether or not the run has reached it. */
const findingQuestionSchema = z.object({
  nodeId: z.string(),
  /** `null` for a question that an editor added. */
  topic: z.enum(TOPICS).nullable(),
  /** What the question settles, short enough for a list: "whether backups exist". */
  subject: phraseSchema,
  skipped: z.boolean(),
  /** `null` while unanswered, and when it timed out or was closed. */
  answer: findingAnswerSchema.nullable(),
})
export type FindingQuestion = z.infer<typeof findingQuestionSchema>

/** What the analyst entered on the last question. Nothing here is ever filled in for them. */
export const reportChoicesSchema = z.object({
  scope: z.string().nullable(),
  summary: z.string().nullable(),
  nextSteps: z.string().nullable(),
  recipient: z.string().nullable(),
  /** The running part of the document number: 12 in 〔2026〕12号. */
  serial: z.number().nullable(),
})
export type ReportChoices = z.infer<typeof reportChoicesSchema>

/** What a model wrote, with the findings that it was told; or why nothing of it is used. */
export const modelSummarySchema = z.union([
  z.object({ text: z.string(), language: z.enum(LANGUAGES), model: z.string(), basis: z.string() }),
  z.object({ failure: phraseSchema }),
])
export type ModelSummary = z.infer<typeof modelSummarySchema>

/** A search as it stands on one part of a triage. Its rows are stored apart. */
export const pinnedSearchSchema = searchSummarySchema.extend({
  id: z.string(),
  by: z.string(),
  at: z.string(),
  /** Since when its hits have been on record. A repeat that finds no more keeps this. */
  foundAt: z.string(),
  /** The ids, names and indicators that the flaw had then. */
  terms: z.array(z.string()),
})
export type PinnedSearch = z.infer<typeof pinnedSearchSchema>

/** A subordinate unit's part of a triage. */
const unitCaseSchema = z.object({
  id: z.string(),
  name: z.string(),
  dueAt: z.string().nullable(),
  hosts: z.array(hostSchema),
  questions: z.array(findingQuestionSchema),
  searches: z.array(pinnedSearchSchema).optional(),
  /** The organisation's searches, cut down to their hits on these hosts. They cover nothing, and are not cited. */
  centralHits: z.array(pinnedSearchSchema).optional(),
})
export type UnitCase = z.infer<typeof unitCaseSchema>

/** It no longer counts towards the verdict, but the report names it. */
export const removedUnitSchema = unitCaseSchema.extend({
  removal: z.object({ at: z.string(), reason: z.string() }),
})
export type RemovedUnit = z.infer<typeof removedUnitSchema>

/** Everything that the verdict, the guidance and the report are computed from. */
export const triageCaseSchema = z.object({
  /** A public id, or `LOCAL-2026-0001` for a flaw that has none. */
  id: z.string(),
  startedAt: z.string(),
  notice: noticeSchema,
  /** `null` until the look-up has run. */
  intelligence: intelligenceSchema.nullable(),
  facts: typedFactsSchema,
  hosts: z.array(hostSchema),
  comparison: comparisonSchema.nullish(),
  questions: z.array(findingQuestionSchema),
  /** Oldest first. */
  searches: z.array(pinnedSearchSchema).optional(),
  /** Only in a unit's part. */
  centralHits: unitCaseSchema.shape.centralHits,
  /** Beside these, `hosts`, `questions` and `searches` are only the organisation's own. */
  units: z.array(unitCaseSchema).optional(),
  removedUnits: z.array(removedUnitSchema).optional(),
  /** `null` until an analyst has confirmed the report, which is a draft until then. */
  report: reportChoicesSchema.nullable(),
  /** Its run failed or was cancelled, so nobody stands behind an all-clear. */
  abandoned: z.boolean().optional(),
  /** Shown beside the verdict, and never read for it. */
  modelSummary: modelSummarySchema.nullish(),
})
export type TriageCase = z.infer<typeof triageCaseSchema>

export const NO_NOTICE: Notice = {
  issuer: null,
  title: null,
  number: null,
  rating: null,
  deadline: null,
  exploited: false,
}

/** The host ran an affected version, whatever has been done about it since. */
export function wasAffected(host: Host): boolean {
  return host.status === 'affected' || host.status === 'mitigated' || host.status === 'fixed'
}
