import type { Passage } from './passage'

export const RATINGS = ['critical', 'high', 'medium', 'low'] as const
export type Rating = (typeof RATINGS)[number]

/** What an analyst typed in, beside the sources or for want of them. */
export interface TypedFacts {
  name: string | null
  /** A CVE id that the flaw was given later. */
  alias: string | null
  product: string | null
  versions: string | null
  /** Fixed and unaffected versions, written as `versions` are. */
  unaffected?: string | null
  /** What the notice says beyond `versions`. Until they cover it or an analyst settles it, nobody is cleared. */
  unread?: Passage[]
  /** As `CWE-89`. */
  weakness: string | null
  score: number | null
  /** The analyst knows that the flaw is being exploited. False only means that they did not say so. */
  exploited: boolean
  indicators: string | null
  fix: string | null
}

export const NO_FACTS: TypedFacts = {
  name: null,
  alias: null,
  product: null,
  versions: null,
  weakness: null,
  score: null,
  exploited: false,
  indicators: null,
  fix: null,
}
