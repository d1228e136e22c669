import { isObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { objectOf } from '@/lib/base/loose-json'
import { isOsvRecord } from '../osv/read-record'

export type RecordFormat = 'cve' | 'nvd' | 'nvd-1.1' | 'osv' | 'epss'

const OTHER_FORMATS: [string, RegExp][] = [
  ['JSON Schema', /"\$schema"\s*:\s*"https?:\/\/json-schema/],
  ['CVE JSON 4', /"CVE_data_meta"/],
  ['KEV CSV', /^"?cveID"?,/],
]

export function formatOf(json: unknown): RecordFormat | 'kev' | null {
  if (!isObject(json)) return null
  if ('cveMetadata' in json || json.dataType === 'CVE_RECORD') return 'cve'
  if ('catalogVersion' in json || ('dateReleased' in json && 'vulnerabilities' in json)) return 'kev'
  if (isObject(json.cve)) {
    if ('CVE_data_meta' in json.cve) return 'nvd-1.1'
    return ['id', 'lastModified', 'vulnStatus'].some((member) => member in objectOf(json.cve)) ? 'nvd' : null
  }
  if ('vulnStatus' in json || 'sourceIdentifier' in json) return 'nvd'
  if ('id' in json && ('configurations' in json || 'metrics' in json) && /^CVE-/i.test(`${json.id}`))
    return 'nvd'
  if ('cve' in json && 'epss' in json && !isObject(json.epss)) return 'epss'
  return isOsvRecord(json) ? 'osv' : null
}

/** The records of a feed or of an API's reply. `null` when this is neither. */
export function recordsOfList(json: unknown): unknown[] | null {
  const body = objectOf(json)
  const lists: [unknown, boolean][] = [
    [body.vulnerabilities, body.format === 'NVD_CVE' || ('totalResults' in body && 'startIndex' in body)],
    [body.CVE_Items ?? body.cve_items, true],
    [body.data, 'status-code' in body && 'total' in body],
    [body.vulns, false],
  ]
  for (const [list, isMarked] of lists) {
    if (Array.isArray(list) && (isMarked || list.some(formatOf))) return list
  }
  return null
}

/** Whether the start of a value ends at the "[" of a feed's records. KEV names its list as NVD does. */
export function opensRecordList(opening: string): boolean {
  const member = /"(vulnerabilities|cve_items|data)"\s*:\s*\[$/i.exec(opening)?.[1]
  if (member === 'vulnerabilities')
    return /"NVD_CVE"|"startIndex"/.test(opening) && /"NVD_CVE"|"totalResults"/.test(opening)
  if (member === 'data') return /"status-code"/.test(opening) && /"total"/.test(opening)
  return member?.toLowerCase() === 'cve_items'
}

/** For text that does not parse: whether it was a record or a catalog before it was damaged. */
export function looksImportable(text: string): boolean {
  return (
    /"cveMetadata"\s*:|"CVE_RECORD"|"catalogVersion"\s*:\s*"|"format"\s*:\s*"NVD_CVE"/.test(text) ||
    /"(sourceIdentifier|vulnStatus)"\s*:\s*"|"schema_version"\s*:\s*"1\.[\d.]+",\s*"id"/.test(text)
  )
}

/** A download that failed keeps its name, and must not be passed over like a README. */
export function isNamedAsImportable(name: string): boolean {
  return /(^|[/\\])((CVE|GO|PYSEC|RUSTSEC)-\d{4}-\d+|GHSA(-\w{4}){3}|known_exploited_vulnerabilities|nvdcve-[\w.-]+|epss_scores-[\w.-]+|[\d-]{10}_[\d-]{10}(?=\.xml))\.(json|ya?ml|csv|xml)(\.gz|\.zip)?$/i.test(
    name,
  )
}

/** Why a file that starts with `head` is not imported. */
export function otherKind(head: string): Phrase {
  const format = OTHER_FORMATS.find(([, mark]) => mark.test(head))?.[0]
  const { en, zh } = format
    ? { en: `This is in the ${format} format.`, zh: `该文件为 ${format} 格式。` }
    : /^\s*<(!doctype )?html/i.test(head)
      ? { en: 'This is a web page.', zh: '该文件是网页。' }
      : { en: 'This is another kind of file.', zh: '该文件属于其他类型。' }
  return {
    en: `${en} Only CVE JSON 5, NVD and OSV records, the KEV catalog as JSON, EPSS scores and CNVD XML are imported.`,
    zh: `${zh}仅支持导入 CVE JSON 5、NVD、OSV 记录、JSON 格式的 KEV 目录、EPSS 评分和 CNVD XML。`,
  }
}
