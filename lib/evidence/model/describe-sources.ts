import { type Phrase, verbatim } from '@/lib/base/language'
import { fold } from '@/lib/base/text'
import type {
  Citation,
  CvssScore,
  Intelligence,
  Listing,
  RecordSource,
  SourceResult,
  VulnerabilityRecord,
} from './vulnerability'

export const SOURCE_NAMES: Record<RecordSource, Phrase> = {
  cve: verbatim('CVE'),
  nvd: verbatim('NVD'),
  osv: verbatim('OSV'),
  cnvd: verbatim('CNVD'),
  threatbook: { en: 'ThreatBook', zh: '微步在线' },
}

export const SCORERS: Record<CvssScore['source'], Phrase> = {
  cna: { en: 'the publisher (CNA)', zh: '发布方（CNA）' },
  adp: { en: 'an enricher (ADP)', zh: '补充方（ADP）' },
  nvd: SOURCE_NAMES.nvd,
  osv: SOURCE_NAMES.osv,
}

/** The source that issues ids like this one. */
export function homeOf(id: string): RecordSource | null {
  if (/^(LOCAL|CNNVD)-/.test(id)) return null
  if (id.startsWith('CVE-')) return 'cve'
  if (id.startsWith('CNVD-')) return 'cnvd'
  return id.startsWith('XVE-') ? 'threatbook' : 'osv'
}

/** What the id's own source said, else what the CVE list did. */
export function homeSource(id: string, sources: SourceResult[]): SourceResult | undefined {
  return sources.find(({ source }) => source === homeOf(id)) ?? sources.find(({ source }) => source === 'cve')
}

export function citationOf(record: VulnerabilityRecord): Citation {
  return record.cites?.record ?? { source: 'cve', id: record.id }
}

/** `the NVD record`, with its id when that is not the one the reader knows the flaw by. */
export function describeCitation({ source, id }: Citation, knownAs: string): Phrase {
  const [name, other] = [SOURCE_NAMES[source], id === knownAs ? '' : fold(id)]
  return { en: `the ${name.en} record ${other}`.trim(), zh: `${name.zh}记录${other}` }
}

/** The record that a score was read from. */
export function holderOf({ source, via }: CvssScore): RecordSource {
  return via ?? (source === 'cna' || source === 'adp' ? 'cve' : source)
}

/** The CVE id that the flaw has or leads to, when there is exactly one. */
export function cveIdOf({ id, aliases = [] }: Intelligence): string | null {
  const cves = [id, ...aliases].filter((each) => each.startsWith('CVE-'))
  return cves.length === 1 ? (cves[0] ?? null) : null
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
