import type { Finding } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'

/** One piece of software on one host, as an inventory lists it. */
export interface Component {
  /** A name or an address. For an SBOM or an image, what the file describes. */
  host: string
  ip: string | null
  vendor: string | null
  /** `null` for a host whose software is not given, and for a scanner's finding that names none. */
  product: string | null
  /** As written. `null` when it is missing or a placeholder such as N/A. */
  version: string | null
  /** Why `version` cannot be relied on, as when a spreadsheet stored 2.10 as a number. */
  doubt: VersionDoubt | null
  purl: string | null
  cpe: string | null
  /** What a distribution built this package from, where the file says. */
  source?: SourcePackage
  /** It is a distribution, and the same SBOM lists the packages that are installed from it. */
  listsPackages?: boolean
  /** The version was read from a network banner, which cannot show a distribution's backports. */
  banner: boolean
  /** Ids of the vulnerabilities that a scanner reported on it, in their usual spelling. */
  findings: string[]
  exposure: Finding
  criticality: Criticality | null
  owner: string | null
  /** Where the file lists it, in no language: `Sheet1!12`, `#12`. */
  place: string
}

export interface SourcePackage {
  name: string
  version: string | null
}

export interface VersionDoubt {
  cause: 'number' | 'date'
  /** Every version that the cell may have held. Empty when that cannot be told. */
  readings: string[]
}

export const CRITICALITIES = ['critical', 'high', 'normal', 'low'] as const
export type Criticality = (typeof CRITICALITIES)[number]

export const MATCH_STATUSES = ['affected', 'unknown', 'not_affected'] as const
export type MatchStatus = (typeof MATCH_STATUSES)[number]

export interface Match {
  status: MatchStatus
  /** Names the range and the record that decided it, or what is in doubt. */
  reason: Phrase
  /** The flawed library that the product is known to hold, where that is why it is unknown. */
  holds?: Phrase
}
