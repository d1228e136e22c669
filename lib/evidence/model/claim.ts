import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'
import { SOURCE_IDS } from './sources'
import { versionRangeSchema } from './version-range'

export const sourceNameSchema = z.enum(SOURCE_IDS)

/** The sources that publish records of flaws. */
export const recordSourceSchema = sourceNameSchema.exclude(['kev', 'epss'])
export type RecordSource = z.infer<typeof recordSourceSchema>

/** Who wrote a claim or a score. `cna` and `adp` are the publisher's and the later additions to one CVE record. */
export const authorSchema = z.enum(['cna', 'adp', ...recordSourceSchema.exclude(['cve']).options])

const claimSourceSchema = z.enum([...authorSchema.options, 'typed'])
export type ClaimSource = z.infer<typeof claimSourceSchema>

const distributionSchema = z.object({
  /** `redhat`, `debian`, `ubuntu`, `alpine`… */
  name: z.string(),
  /** `9`, `22.04`; `null` when the record does not say. */
  release: z.string().nullable(),
  /** The record speaks of one minor release's own update stream, as 9.2. */
  stream: z.string().optional(),
})
export type Distribution = z.infer<typeof distributionSchema>

/** One record's statement about one product's versions. Stored with a triage, so members are only added. */
export const claimSchema = z.object({
  source: claimSourceSchema,
  /** The record's id. */
  record: z.string(),
  vendor: z.string().nullable(),
  name: z.string(),
  /** `name` is a package of this purl type: `maven`, `npm`, `deb`… */
  ecosystem: z.string().optional(),
  /** Other names that the record gives the same product. */
  aliases: z.array(z.string()).optional(),
  /** The claim is about this distribution's build of the package. */
  distribution: distributionSchema.optional(),
  /** The claim is about the copy of `name` inside this product. */
  within: z.string().optional(),
  affected: z.array(versionRangeSchema),
  unaffected: z.array(versionRangeSchema).optional(),
  /** Versions that the record leaves open, whatever `others` says. */
  undecided: z.array(versionRangeSchema).optional(),
  /** Fixes for one release each, as 10.1.14-h8, which hold inside a range that ends at a later release. */
  hotfixes: z.array(z.string()).optional(),
  /** The ranges count patches, which are numbered apart from the product's versions. */
  isPatchLevel: z.boolean().optional(),
  /** Why the claim may be only part of what its source says. It then clears nobody. */
  incomplete: phraseSchema.optional(),
  /** What holds for a version in none of the lists. */
  others: z.enum(['affected', 'unaffected', 'unknown']),
})
export type Claim = z.infer<typeof claimSchema>
