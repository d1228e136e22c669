import { z } from 'zod'
import { passageSchema } from './passage'

export const RATINGS = ['critical', 'high', 'medium', 'low'] as const
export type Rating = (typeof RATINGS)[number]

/** What an analyst typed in, beside the sources or for want of them. */
export const typedFactsSchema = z.object({
  name: z.string().nullable(),
  /** A CVE id that the flaw was given later, or the id of an OSV advisory that has none. */
  alias: z.string().nullable(),
  product: z.string().nullable(),
  versions: z.string().nullable(),
  /** Fixed and unaffected versions, written as `versions` are. */
  unaffected: z.string().nullish(),
  /** The versions to upgrade to, one a line. They are advice: only `unaffected` is matched. */
  fixedIn: z.string().nullish(),
  /** What must hold for the flaw to bite, such as "only with writes enabled". It clears no host by itself. */
  conditions: z.string().nullish(),
  /** What the notice says beyond `versions`. Until they cover it or an analyst settles it, nobody is cleared. */
  unread: z.array(passageSchema).optional(),
  /** The product, versions or conditions are no longer as they were read from the notice. */
  corrected: z.boolean().optional(),
  /** As `CWE-89`. */
  weakness: z.string().nullable(),
  score: z.number().nullable(),
  /** The analyst knows that the flaw is being exploited. False only means that they did not say so. */
  exploited: z.boolean(),
  /** `YYYY-MM-DD`: the earliest exploitation that they know of. */
  exploitedSince: z.string().nullish(),
  /** `YYYY-MM-DD`: the date of the notice that told of the flaw. */
  noticedOn: z.string().nullish(),
  indicators: z.string().nullable(),
  fix: z.string().nullable(),
})
export type TypedFacts = z.infer<typeof typedFactsSchema>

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
