import type { VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'

type EarlyDates = Pick<VulnerabilityRecord, 'disclosedAt' | 'exploitedAt'>

/** A publisher's "no date" is often the year 1 or 1970. */
const FIRST_CVE_YEAR = '1999'

/** The earliest of each kind, where that is before the record itself was published. */
export function pickEarlyDates(
  publishedAt: string | null,
  dates: Record<keyof EarlyDates, (string | null | undefined)[]>,
): EarlyDates {
  const isEarly = (time: string | null | undefined): boolean =>
    typeof time === 'string' && time >= FIRST_CVE_YEAR && (publishedAt === null || time < publishedAt)
  const earliest = Object.entries(dates).map(([key, times]) => [key, times.filter(isEarly).sort()[0]])
  return Object.fromEntries(earliest.filter(([, time]) => time))
}
