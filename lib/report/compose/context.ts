import type { Phrase } from '@/lib/base/language'
import { typed } from '@/lib/base/text'
import type { TriageCase } from '@/lib/triage/rules/case'
import { BLANK_LETTERHEAD, type Letterhead } from '@/lib/triage/rules/letterhead'
import { allHosts } from '@/lib/triage/rules/units'
import { type Assessment, assess } from '@/lib/triage/rules/verdict/assess'
import { countHosts, type HostCounts } from '@/lib/triage/rules/wording/host-counts'
import { openItems } from '@/lib/triage/rules/wording/open-items'

/** What every section is written from, worked out once. */
export interface Context extends Assessment {
  triage: TriageCase
  counts: HostCounts
  open: Phrase[]
  /** 我局, "we". */
  self: Phrase
  timeZone: string
  asOf: string
  /** How the text refers to each attachment, `null` when the report has no such table. */
  see: { hosts: Phrase | null; products: Phrase | null; units: Phrase | null }
  /** Who gave the answers, when it was not an analyst. */
  speaker?: Phrase
}

export function buildContext(
  triage: TriageCase,
  { letterhead, asOf }: { letterhead: Letterhead; asOf: string },
  see: Context['see'],
): Context {
  return {
    ...assess(triage),
    triage,
    counts: countHosts(allHosts(triage)),
    open: openItems(triage),
    self: nameSelf(letterhead),
    timeZone: letterhead.timeZone,
    asOf,
    see,
  }
}

export function nameSelf({ selfReference }: Letterhead): Phrase {
  return { en: 'we', zh: typed(selfReference) ?? BLANK_LETTERHEAD.selfReference }
}

export interface Passage {
  /** A run-in subheading, without its number. */
  lead?: Phrase
  text: Phrase
}

export interface Section {
  heading: Phrase
  passages: Passage[]
}
