import { AppError } from '@/lib/base/errors'
import { homeSource } from '@/lib/evidence/model/describe-sources'
import { canonicalId } from '@/lib/evidence/model/ids'
import { findIssuer, SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type {
  CvssScore,
  Intelligence,
  SourceResult,
  VulnerabilityRecord,
} from '@/lib/evidence/model/vulnerability'
import { lookUp } from './look-up'
import { recordIdOf } from './record-ids'

export interface Vulnerability
  extends VulnerabilityRecord,
    Required<Pick<Intelligence, 'epss' | 'listings' | 'disagreements'>> {
  cvss: Pick<CvssScore, 'score' | 'vector'> | null
  kev: boolean | null
  sources: SourceResult[]
}

/** One vulnerability as the API shows it. Without a record the error says what each source said. */
export async function describeVulnerability(text: string): Promise<Vulnerability> {
  const {
    id,
    record,
    kev,
    sources,
    epss = null,
    listings = [],
    disagreements = [],
  } = await lookUp(idOf(text))
  if (record) {
    const [best] = record.scores
    const cvss = best ? { score: best.score, vector: best.vector } : null
    return { ...record, cvss, kev, sources, epss, listings, disagreements }
  }
  const home = homeSource(id, sources)
  const options = { details: { id, kev, sources } }
  if (home?.status === 'not_found') {
    const name = SOURCE_WORDS[findIssuer(id) ?? 'cve'].name
    const phrase = { en: `The ${name.en} list has no ${id}.`, zh: `${name.zh} 库中没有 ${id}。` }
    throw new AppError('vulnerability-not-found', phrase, options)
  }
  const phrase = {
    en: `There is no record of ${id} here, which does not mean that none exists. ${home?.detail?.en ?? ''}`.trim(),
    zh: `本地没有 ${id} 的记录，这并不表示该漏洞不存在。${home?.detail?.zh ?? ''}`,
  }
  throw new AppError('sources-unavailable', phrase, options)
}

/** OSV has dozens of schemes, as in GO-2023-1891. Those that Paicha knows, and slips for them, are checked. */
function idOf(text: string): string {
  const id = recordIdOf(text)
  return id && /\d/.test(id) && !/CVE|XVE|CEV|VCE|CNN?VD|GHSA/i.test(id) ? id : canonicalId(text)
}
