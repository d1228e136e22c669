import { AppError } from '@/lib/base/errors'
import { canonicalId } from '@/lib/triage/ids'
import type { CvssScore, SourceResult, VulnerabilityRecord } from '@/lib/triage/vulnerability'
import { lookUp } from './look-up'

export interface Vulnerability extends VulnerabilityRecord {
  cvss: Pick<CvssScore, 'score' | 'vector'> | null
  kev: boolean | null
  sources: SourceResult[]
}

/** One vulnerability as the API shows it. Without a record the error says what each source said. */
export async function describeVulnerability(text: string): Promise<Vulnerability> {
  const { id, record, kev, sources } = await lookUp(canonicalId(text))
  if (record) {
    const [best] = record.scores
    return { ...record, cvss: best ? { score: best.score, vector: best.vector } : null, kev, sources }
  }
  const cve = sources.find(({ source }) => source === 'cve')
  const options = { details: { id, kev, sources } }
  if (cve?.status === 'not_found') {
    const phrase = { en: `The CVE list has no ${id}.`, zh: `CVE 库中没有 ${id}。` }
    throw new AppError('not-found', 'vulnerability-not-found', phrase, options)
  }
  const phrase = {
    en: `There is no record of ${id} here, which does not mean that none exists. ${cve?.detail?.en ?? ''}`.trim(),
    zh: `本地没有 ${id} 的记录，这并不表示该漏洞不存在。${cve?.detail?.zh ?? ''}`,
  }
  throw new AppError('not-found', 'sources-unavailable', phrase, options)
}
