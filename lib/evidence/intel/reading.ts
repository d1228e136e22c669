import type { Claim } from '@/lib/evidence/model/claim'
import type { Listing, Origin, RecordSource, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'

/** One source's record, in the terms that all share. */
export interface Reading {
  source: RecordSource
  record: VulnerabilityRecord
  claims: Claim[]
  listing?: Listing
}

/** A record that says nothing yet, to which a reader adds what its source has. */
export function blankRecord(id: string, origin: Origin): VulnerabilityRecord {
  return {
    id,
    state: 'PUBLISHED',
    origin,
    title: null,
    description: null,
    rejectedReason: null,
    publishedAt: null,
    updatedAt: null,
    weaknesses: [],
    scores: [],
    products: [],
    references: [],
    aliases: [],
    notesExploitation: false,
  }
}

export function ratingIn(text: string | null): Listing['rating'] {
  const words = [
    ['critical', /严重|超危|critical/i],
    ['high', /高|high/i],
    ['medium', /中|medium|moderate/i],
    ['low', /低|low/i],
  ] as const
  return words.find(([, word]) => word.test(text ?? ''))?.[0] ?? null
}
