import { isObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'

const OTHER_FORMATS: [string, RegExp][] = [
  ['JSON Schema', /"\$schema"\s*:\s*"https?:\/\/json-schema/],
  ['NVD', /"(NVD_CVE|CVE_Items|sourceIdentifier)"/],
  ['CVE JSON 4', /"CVE_data_meta"/],
  ['OSV', /^\s*\{(?=[\s\S]*"modified"\s*:)[\s\S]{0,200}"(schema_version|id)"\s*:/],
  ['EPSS', /^(#model_version|cve,epss)/],
  ['CNVD', /<vulnerabilitys/],
  ['KEV CSV', /^"?cveID"?,/],
]

export function formatOf(json: unknown): 'cve' | 'kev' | null {
  if (!isObject(json)) return null
  if ('cveMetadata' in json || json.dataType === 'CVE_RECORD') return 'cve'
  return 'catalogVersion' in json || ('dateReleased' in json && 'vulnerabilities' in json) ? 'kev' : null
}

/** For text that does not parse: whether it was a record or a catalog before it was damaged. */
export function looksImportable(text: string): boolean {
  return /"cveMetadata"\s*:|"CVE_RECORD"|"catalogVersion"\s*:\s*"/.test(text)
}

/** A download that failed keeps its name, and must not be passed over like a README. */
export function isNamedAsImportable(name: string): boolean {
  return /(^|[/\\])(CVE-\d{4}-\d+|known_exploited_vulnerabilities)\.json(\.gz)?$/i.test(name)
}

/** Why a file that starts with `head` is not imported. */
export function otherKind(head: string): Phrase {
  const format = OTHER_FORMATS.find(([, mark]) => mark.test(head))?.[0]
  const [en, zh] = format
    ? [`This is in the ${format} format.`, `该文件为 ${format} 格式。`]
    : /^\s*<(!doctype )?html/i.test(head)
      ? ['This is a web page.', '该文件是网页。']
      : ['This is another kind of file.', '该文件属于其他类型。']
  return {
    en: `${en} Only CVE JSON 5 records and the KEV catalog as JSON are imported.`,
    zh: `${zh}仅支持导入 CVE JSON 5 记录和 JSON 格式的 KEV 目录。`,
  }
}
