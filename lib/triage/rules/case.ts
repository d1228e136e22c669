import type { Finding } from '@/lib/base/finding'
import type { Language, Phrase } from '@/lib/base/language'
import type { Criticality, Match } from '@/lib/evidence/model/component'
import type { Rating, TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'

/** The five facts that the verdict reads. An `ask` node's `topic` says which one it settles. */
export const TOPICS = ['asset', 'exposure', 'traces', 'compromise', 'remediation'] as const
export type Topic = (typeof TOPICS)[number]

export const HOST_STATUSES = ['affected', 'mitigated', 'fixed', 'not_affected', 'unknown'] as const
export type HostStatus = (typeof HOST_STATUSES)[number]

export interface Host {
  host: string
  ip: string | null
  product: string | null
  version: string | null
  status: HostStatus
  exposure: Finding
  owner: string | null
  /** `YYYY-MM-DD`: when the host was checked or fixed. */
  date: string | null
  criticality?: Criticality | null
  /** Why a person calls it not affected or fixed, although its version is in the range. */
  justification?: string | null
  /** What an inventory showed. Only matching writes it. */
  match?: HostMatch
  /** What the ranges say of a version that a person entered. It is worked out on every read. */
  check?: Match
  /** On a fixed or mitigated row. Only `admitHosts` writes it. */
  repair?: Repair
  /** What it was called before a returned sheet corrected its name or address. */
  formerly?: Pick<Host, 'host' | 'ip'>[]
}

/** The members of a row that a person can set. */
export type HostCell = Exclude<keyof Host, 'match' | 'check' | 'repair' | 'formerly'>

export interface Repair {
  /** ISO time: when the row got its status. `null` if it came into the table with it. */
  at: string | null
  /** The version that it had until then. */
  from: string | null
}

export interface Evidence extends Match {
  version: string | null
  /** The inventory's name, and the place in it. */
  source: string
  /** Each inventory that it rests on, as `id:revision`. */
  stamps: string[]
  purls: string[]
}

export interface HostMatch extends Evidence {
  /** A later inventory's word, beside the first: a patch must not erase that the host was affected. */
  since?: Evidence
}

/** A change that waits for an analyst. A `regressed` host counts as affected meanwhile. */
export interface Proposal {
  kind: 'fixed' | 'cleared' | 'gone' | 'regressed'
  /** It lapses when the row no longer has these. */
  before: Pick<Host, 'host' | 'ip' | 'status' | 'version'>
  change: Pick<Host, 'status' | 'version' | 'date'> & { match: HostMatch }
}

export interface ComparedInventory {
  id: string
  name: string
  revision: number
  /** ISO time: when the file was made, if it says, or else uploaded. */
  date: string
  hosts: number
  /** Neither these hosts nor the `unread` rows could be matched. */
  withoutSoftware: number
  /** For a flaw in a library: the hosts with no row that list software, but none of the libraries inside it. */
  withoutLibraries?: number
  unread: number
}

/** The inventories that a triage was matched against, as they were then. */
export interface Comparison {
  at: string
  inventories: ComparedInventory[]
  /** Those that were matched last, which are matched again when the facts change. */
  latestIds: string[]
  /** Why matching could show little. */
  caveat: Phrase | null
  proposals: Proposal[]
  /** The version of the rules that matched. */
  rules?: string
  /** What later rules find at risk in the same inventories, and the table has cleared or lacks. */
  missed?: Pick<Host, 'host' | 'ip' | 'product'>[]
}

/** The request that the triage answers. */
export interface Notice {
  issuer: string | null
  title: string | null
  number: string | null
  rating: Rating | null
  /** `YYYY-MM-DD` or `YYYY-MM-DDTHH:mm` in the organisation's time zone, or an ISO time with an offset. */
  deadline: string | null
  /** The notice says that the flaw is being exploited. */
  exploited: boolean
}

export interface FindingAnswer {
  finding: Finding
  notes: string | null
  /** What was examined, over which dates. */
  checked: string | null
  /** `null` when the answer does not say. */
  mitigated: boolean | null
  justification: string | null
  /** Names of the hosts that the answer is about. */
  hosts: string[]
  by: string
  at: string
}

/** An `ask` node with a `finding` field, whether or not the run has reached it. */
export interface FindingQuestion {
  nodeId: string
  /** `null` for a question that an editor added. */
  topic: Topic | null
  /** What the question settles, short enough for a list: "whether backups exist". */
  subject: Phrase
  skipped: boolean
  /** `null` while unanswered, and when it timed out or was closed. */
  answer: FindingAnswer | null
}

/** What the analyst entered on the last question. Nothing here is ever filled in for them. */
export interface ReportChoices {
  scope: string | null
  summary: string | null
  nextSteps: string | null
  recipient: string | null
  /** The running part of the document number: 12 in 〔2026〕12号. */
  serial: number | null
}

/** What a model wrote, with the findings that it was told; or why nothing of it is used. */
export type ModelSummary =
  { text: string; language: Language; model: string; basis: string } | { failure: Phrase }

/** A subordinate unit's part of a triage. */
export interface UnitCase {
  id: string
  name: string
  dueAt: string | null
  hosts: Host[]
  questions: FindingQuestion[]
}

/** It no longer counts towards the verdict, but the report names it. */
export interface RemovedUnit extends UnitCase {
  removal: { at: string; reason: string }
}

/** Everything that the verdict, the guidance and the report are computed from. */
export interface TriageCase {
  /** A public id, or `LOCAL-2026-0001` for a flaw that has none. */
  id: string
  startedAt: string
  notice: Notice
  /** `null` until the look-up has run. */
  intelligence: Intelligence | null
  facts: TypedFacts
  hosts: Host[]
  comparison?: Comparison | null
  questions: FindingQuestion[]
  /** Beside these, `hosts` and `questions` are only the organisation's own. */
  units?: UnitCase[]
  removedUnits?: RemovedUnit[]
  /** `null` until an analyst has confirmed the report, which is a draft until then. */
  report: ReportChoices | null
  /** Its run failed or was cancelled, so nobody stands behind an all-clear. */
  abandoned?: boolean
  /** Shown beside the verdict, and never read for it. */
  modelSummary?: ModelSummary | null
}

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
