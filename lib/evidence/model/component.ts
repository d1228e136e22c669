import { z } from 'zod'
import { FINDINGS } from '@/lib/base/finding'
import { phraseSchema } from '@/lib/base/schemas'
import { versionDoubtSchema } from '@/lib/base/tables/sheet'

const sourcePackageSchema = z.object({ name: z.string(), version: z.string().nullable() })
export type SourcePackage = z.infer<typeof sourcePackageSchema>

export const CRITICALITIES = ['critical', 'high', 'normal', 'low'] as const
export type Criticality = (typeof CRITICALITIES)[number]

/** One piece of software on one host, as an inventory lists it. */
export const componentSchema = z.object({
  /** A name or an address. For an SBOM or an image, what the file describes. */
  host: z.string(),
  ip: z.string().nullable(),
  vendor: z.string().nullable(),
  /** `null` for a host whose software is not given, and for a scanner's finding that names none. */
  product: z.string().nullable(),
  /** As written. `null` when it is missing or a placeholder such as N/A. */
  version: z.string().nullable(),
  /** Why `version` cannot be relied on, as when a spreadsheet stored 2.10 as a number. */
  doubt: versionDoubtSchema.nullable(),
  purl: z.string().nullable(),
  cpe: z.string().nullable(),
  /** What a distribution built this package from, where the file says. */
  source: sourcePackageSchema.optional(),
  /** It is a distribution, and the same SBOM lists the packages that are installed from it. */
  listsPackages: z.boolean().optional(),
  /** The version was read from a network banner, which cannot show a distribution's backports. */
  banner: z.boolean(),
  /** Ids of the vulnerabilities that a scanner reported on it, in their usual spelling. */
  findings: z.array(z.string()),
  exposure: z.enum(FINDINGS),
  criticality: z.enum(CRITICALITIES).nullable(),
  owner: z.string().nullable(),
  /** The unit that has the host, as written. */
  unit: z.string().optional(),
  /** The business system that the host serves. */
  system: z.string().optional(),
  /** The further columns that the user picked, by heading. */
  details: z.record(z.string(), z.string()).optional(),
  /** Where the file lists it, in no language: `Sheet1!12`, `#12`. */
  place: z.string(),
})
export type Component = z.infer<typeof componentSchema>

export const MATCH_STATUSES = ['affected', 'unknown', 'not_affected'] as const
export type MatchStatus = (typeof MATCH_STATUSES)[number]

export const matchSchema = z.object({
  status: z.enum(MATCH_STATUSES),
  /** Names the range and the record that decided it, or what is in doubt. */
  reason: phraseSchema,
  /** The flawed library that the product is known to hold, where that is why it is unknown. */
  holds: phraseSchema.optional(),
})
export type Match = z.infer<typeof matchSchema>

/** For software that was typed or read, and is on no host. */
export const BLANK_COMPONENT: Component = {
  host: '',
  ip: null,
  vendor: null,
  product: null,
  version: null,
  doubt: null,
  purl: null,
  cpe: null,
  banner: false,
  findings: [],
  exposure: 'unknown',
  criticality: null,
  owner: null,
  place: '',
}
