import type { Phrase } from '@/lib/base/language'
import type { Notice } from '@/lib/triage/rules/case'
import type { Snapshot } from './snapshot'
import type { Part, Survey } from './survey'
import type { Wording } from './wording'

export type TableKind =
  | 'flaws'
  | 'units'
  | 'hosts'
  | 'answers'
  | 'open'
  | 'changes'
  | 'products'
  | 'searches'
  | 'attempts'
  | 'files'

/** What every section is written from. */
export interface Context extends Survey {
  notice: Notice
  dropped: NonNullable<Snapshot['dropped']>
  wording: Wording
  /** 我局, "we". */
  self: Phrase
  timeZone: string
  asOf: string
  /** A day, without its year if that is the report's. */
  day(iso: string): Phrase
  /** How the text refers to each attachment that the report has. */
  see: Partial<Record<TableKind, Phrase>>
}

/** For what is said of one part by itself. */
export type PartContext = Context & Part

export interface Passage {
  /** A run-in subheading, without its number. */
  lead?: Phrase
  text: Phrase
}

export interface Section {
  heading: Phrase
  passages: Passage[]
}
