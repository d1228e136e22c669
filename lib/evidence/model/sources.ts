import { type Phrase, verbatim } from '@/lib/base/language'
import { listOf, present } from '@/lib/base/text'

interface SourceWords {
  /** In reports and messages. */
  name: Phrase
  /** On pages. */
  title: Phrase
  /** Its files that can be imported. */
  files: Phrase | null
  /** How the ids that it issues start. */
  idPrefix?: string
}

/**
 * What each intelligence source is called, in the order in which they are shown and believed. Apart from
 * intel/sources/, since matching, reports and the browser name sources too, and may import only pure code.
 */
export const SOURCE_WORDS = {
  cve: {
    name: verbatim('CVE'),
    title: { en: 'CVE record', zh: 'CVE 记录' },
    files: verbatim('CVE JSON 5'),
    idPrefix: 'CVE-',
  },
  kev: {
    name: verbatim('KEV'),
    title: { en: 'CISA KEV', zh: 'CISA KEV 目录' },
    files: { en: 'the KEV catalog as JSON', zh: 'JSON 格式的 KEV 目录' },
  },
  nvd: { name: verbatim('NVD'), title: verbatim('NVD'), files: { en: 'NVD records', zh: 'NVD 记录' } },
  osv: { name: verbatim('OSV'), title: verbatim('OSV / GHSA'), files: { en: 'OSV records', zh: 'OSV 记录' } },
  epss: { name: verbatim('EPSS'), title: verbatim('EPSS'), files: { en: 'EPSS scores', zh: 'EPSS 评分' } },
  cnvd: { name: verbatim('CNVD'), title: verbatim('CNVD'), files: verbatim('CNVD XML'), idPrefix: 'CNVD-' },
  threatbook: {
    name: { en: 'ThreatBook', zh: '微步在线' },
    title: { en: 'ThreatBook', zh: '微步在线' },
    files: null,
    idPrefix: 'XVE-',
  },
} satisfies Record<string, SourceWords>

export type SourceName = keyof typeof SOURCE_WORDS
export const SOURCE_IDS = Object.keys(SOURCE_WORDS) as SourceName[]

export const IMPORTED_FILES = listOf([
  ...present(SOURCE_IDS.map((source) => SOURCE_WORDS[source].files)),
  { en: 'Sigma rules for web servers', zh: 'Web 服务器的 Sigma 规则' },
])

/** The source that issues ids like this one. OSV collects the dozens of other schemes. */
export function findIssuer(id: string): SourceName | null {
  if (/^(LOCAL|CNNVD)-/.test(id)) return null
  const issues = ({ idPrefix }: SourceWords): boolean => idPrefix !== undefined && id.startsWith(idPrefix)
  return SOURCE_IDS.find((source) => issues(SOURCE_WORDS[source])) ?? 'osv'
}
