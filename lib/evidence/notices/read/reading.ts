import type { Phrase } from '@/lib/base/language'
import type { Passage } from '@/lib/evidence/model/passage'
import type { Rating } from '@/lib/evidence/model/typed-facts'

/** A value, and the words of the notice that it was read from. */
export interface Found<Value = string> {
  value: Value
  passage: string
}

export interface FlawReading {
  /** Every id of this one flaw, a CVE id first. */
  ids: Found[]
  name: Found | null
  /** The notice only cites it, as an earlier or a similar flaw. */
  background: boolean
  rating: Found<Rating> | null
  /** `null` when the notice does not say either way. */
  exploited: Found<boolean> | null
  products: Found[]
  /** Affected versions only, one range or list each, as written. */
  versions: Found[]
  /** Fixed and unaffected versions. */
  unaffected: Found[]
  fix: Found[]
  indicators: Found[]
}

export interface NoticePassage extends Passage {
  /** The places in `flaws` of those that it may be about; `null` for all. */
  flaws: number[] | null
}

export interface NoticeReading {
  issuer: Found | null
  title: Found | null
  number: Found | null
  /** `YYYY-MM-DD`. */
  issuedOn: Found | null
  deadline: Found | null
  /** The highest of the flaws'. */
  rating: Found<Rating> | null
  /** Of any flaw. */
  exploited: Found<boolean> | null
  flaws: FlawReading[]
  /** All that may name an affected version. A flaw's ranges clear nobody until they account for its passages. */
  passages: NoticePassage[]
  /** What was not read, or was read by an assumption. */
  notes: Phrase[]
}
