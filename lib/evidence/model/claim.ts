import type { Phrase } from '@/lib/base/language'
import type { VersionRange } from './version-range'

/** `cna` and `adp` are the publisher's and the later additions to one CVE record. */
export type ClaimSource = 'cna' | 'adp' | 'nvd' | 'osv' | 'cnvd' | 'threatbook' | 'typed'

export interface Distribution {
  /** `redhat`, `debian`, `ubuntu`, `alpine`… */
  name: string
  /** `9`, `22.04`; `null` when the record does not say. */
  release: string | null
  /** The record speaks of one minor release's own update stream, as 9.2. */
  stream?: string
}

/** One record's statement about one product's versions. Stored with a triage, so members are only added. */
export interface Claim {
  source: ClaimSource
  /** The record's id. */
  record: string
  vendor: string | null
  name: string
  /** `name` is a package of this purl type: `maven`, `npm`, `deb`… */
  ecosystem?: string
  /** Other names that the record gives the same product. */
  aliases?: string[]
  /** The claim is about this distribution's build of the package. */
  distribution?: Distribution
  /** The claim is about the copy of `name` inside this product. */
  within?: string
  affected: VersionRange[]
  unaffected?: VersionRange[]
  /** Versions that the record leaves open, whatever `others` says. */
  undecided?: VersionRange[]
  /** Fixes for one release each, as 10.1.14-h8, which hold inside a range that ends at a later release. */
  hotfixes?: string[]
  /** The ranges count patches, which are numbered apart from the product's versions. */
  isPatchLevel?: boolean
  /** Why the claim may be only part of what its source says. It then clears nobody. */
  incomplete?: Phrase
  /** What holds for a version in none of the lists. */
  others: 'affected' | 'unaffected' | 'unknown'
}
