import type { Phrase } from '@/lib/base/language'
import { fold } from '@/lib/base/text'
import type { RecordSource } from './claim'
import { findIssuer, SOURCE_WORDS } from './sources'
import type {
  Citation,
  CvssScore,
  Intelligence,
  Listing,
  SourceResult,
  VulnerabilityRecord,
} from './vulnerability'

export function describeScorer(source: CvssScore['source']): Phrase {
  if (source === 'cna') return { en: 'the publisher (CNA)', zh: '发布方（CNA）' }
  return source === 'adp' ? { en: 'an enricher (ADP)', zh: '补充方（ADP）' } : SOURCE_WORDS[source].name
}

/** What the id's own source said, else what the CVE list did. */
export function homeSource(id: string, sources: SourceResult[]): SourceResult | undefined {
  return (
    sources.find(({ source }) => source === findIssuer(id)) ?? sources.find(({ source }) => source === 'cve')
  )
}

export function citationOf(record: VulnerabilityRecord): Citation {
  return record.cites?.record ?? { source: 'cve', id: record.id }
}

/** `the NVD record`, with its id when that is not the one the reader knows the flaw by. */
export function describeCitation({ source, id }: Citation, knownAs: string): Phrase {
  const [name, other] = [SOURCE_WORDS[source].name, id === knownAs ? '' : fold(id)]
  return { en: `the ${name.en} record ${other}`.trim(), zh: `${name.zh}记录${other}` }
}

/** The record that a score was read from. */
export function holderOf({ source, via }: CvssScore): RecordSource {
  return via ?? (source === 'cna' || source === 'adp' ? 'cve' : source)
}

/** CNVD's name for the flaw, else ThreatBook's. */
export function chineseTitle(intelligence: Intelligence | null): string | null {
  const isChinese = ({ title }: Listing): boolean => /\p{sc=Han}/u.test(title ?? '')
  return intelligence?.listings?.find(isChinese)?.title ?? null
}

/** With all of EPSS's digits, so that a small chance never prints as 0%, nor a large one as 100%. */
export function describeChance(probability: number): string {
  return `${Number((100 * probability).toFixed(3))}%`
}
