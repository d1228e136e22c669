import { AppError } from '@/lib/base/errors'
import { isObject, parseJson } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { objectOf, objectsOf } from '@/lib/base/loose-json'
import { openFile } from '@/lib/base/tables/read-file'
import { readCsv, TERMINAL_COLOUR } from '@/lib/base/tables/read-text'
import type { Sheet } from '@/lib/base/tables/sheet'
import { sentences } from '@/lib/base/text'
import { MAX_DEPTH, tooDeep } from '@/lib/base/xml'
import { isDistribution } from '@/lib/evidence/matching/contained/flawed-library'
import { findProducts } from '@/lib/evidence/matching/contained/names'
import type { Component } from '@/lib/evidence/model/component'
import { readCycloneDx, readCycloneDxXml } from './formats/cyclonedx'
import { readGrype } from './formats/grype'
import { readNessus } from './formats/nessus'
import { readNmap } from './formats/nmap'
import { readOpenVas } from './formats/openvas'
import { readSpdx } from './formats/spdx'
import { findOperatorReports, readTrivy, readTrivyOperator } from './formats/trivy'
import { Listing } from './listing'
import { type Format, isSbom, type Mapping, type TablePreview } from './model'
import { countHeadings } from './table/headings'
import { readTables } from './table/read-tables'
import { warnOfUnkeptIds } from './unkept-ids'

export interface InventoryFile {
  fileName: string
  bytes: Uint8Array
  mapping?: Mapping
}

export interface Reading {
  format: Format
  listing: Listing
  tables: TablePreview[]
  /** Why it cannot be imported until the mapping is corrected. */
  problem: Phrase | null
}

const EXPECTED: Phrase = {
  en: 'An inventory is a CSV or xlsx sheet, CycloneDX (JSON or XML), SPDX JSON, a Trivy or Grype JSON report, a Nessus or OpenVAS export, or nmap XML.',
  zh: '资产台账可以是 CSV 或 xlsx 表格、CycloneDX（JSON 或 XML）、SPDX JSON、Trivy 或 Grype 的 JSON 报告、Nessus 或 OpenVAS 的导出文件，或 nmap XML。',
}
const NO_COLUMNS: Phrase = {
  en: 'No column for hosts or software was found. Name the columns in a header such as “host, ip, product, version”, or map them in the preview.',
  zh: '没有找到主机列或软件列。请在表头中写明列名（如“主机名、IP、软件名称、版本”），或在预览中指定。',
}
const EMPTY: Phrase = {
  en: 'The file lists no hosts or software. That does not show that nothing is affected.',
  zh: '文件中没有列出任何主机或软件，这不能说明不受影响。',
}
const UNDECODED: Phrase = {
  en: 'Some characters could not be decoded and appear as �. Save the file as UTF-8.',
  zh: '部分字符无法解码，显示为 �。请将文件另存为 UTF-8。',
}
/** Also after a comment, which the JSON parser then points at. Not a title such as "[2026] Assets". */
const JSON_START = /^((\/\/|#).*[\r\n]\s*)?(\{|\[\s*([[{\]"]|$))/
const XML_READERS: Record<string, [Format, (text: string, listing: Listing) => void]> = {
  bom: ['cyclonedx', readCycloneDxXml],
  nmaprun: ['nmap', readNmap],
  report: ['openvas', readOpenVas],
  NessusClientData_v2: ['nessus', readNessus],
}

/** The format is told from the content; the name only stands in for a missing host. */
export async function readInventory({ fileName, bytes, mapping = {} }: InventoryFile): Promise<Reading> {
  if (bytes.length > LIMITS.uploadBytes) {
    const limit = formatBytes(LIMITS.uploadBytes)
    throw new AppError('too-large', {
      en: `The file is over the limit of ${limit}.`,
      zh: `文件超过 ${limit} 的上限。`,
    })
  }
  const listing = new Listing(fileName.replace(/(?<=.)\.\w+$/, ''))
  const content = await openFile(bytes, EXPECTED)
  const read =
    typeof content === 'string'
      ? readText(content, mapping, listing)
      : readSheetsAs('xlsx', content, mapping, listing)
  if (listing.components.length === 0 && !read.problem) listing.warn(EMPTY)
  if (isSbom(read.format)) markDistribution(listing.components)
  if (!read.problem) warnOfUnkeptIds(content, listing)
  return { tables: [], problem: null, ...read, listing }
}

function markDistribution(components: Component[]): void {
  if (!components.some(({ purl }) => /^pkg:(deb|rpm|apk)\//.test(purl ?? ''))) return
  for (const component of components)
    if (!component.purl && isDistribution(findProducts(component, null))) component.listsPackages = true
}

type Read = Pick<Reading, 'format'> & Partial<Pick<Reading, 'tables' | 'problem'>>

function readText(saved: string, mapping: Mapping, listing: Listing): Read {
  // Copied from a terminal or a chat. The fence's line stays, so that rows keep their numbers.
  const text = saved.replace(TERMINAL_COLOUR, '').replace(/^```\w*(?=[\r\n])|(?<=\n)```\s*$/g, '')
  const body = text.trimStart()
  if (body === '') throw notAnInventory({ en: 'The file is empty.', zh: '文件为空。' })
  if (text.includes('\uFFFD')) listing.warn(UNDECODED)
  if (JSON_START.test(body)) return { format: readJson(body, listing) }
  if (/^<[?!a-z]/i.test(body)) return { format: readMarkup(body, listing) }
  if (/^SPDXVersion:/m.test(body.slice(0, 2000)))
    throw notAnInventory({
      en: 'SPDX’s tag-value form is not read; export it as JSON.',
      zh: '不支持 SPDX 的 tag-value 格式，请导出为 JSON。',
    })
  return readSheetsAs('csv', [readCsv(text, countHeadings)], mapping, listing)
}

function readSheetsAs(format: Format, sheets: Sheet[], mapping: Mapping, listing: Listing): Read {
  const { tables, isNessus, isUsable } = readTables(sheets, mapping, listing)
  if (!isUsable && tables.length === 0) {
    throw notAnInventory({
      en: 'No header row was found. If this is a table, add one such as “host, ip, product, version”.',
      zh: '没有找到表头。若这是表格，请加一行表头，如“主机名、IP、软件名称、版本”。',
    })
  }
  return { format: isNessus ? 'nessus' : format, tables, problem: isUsable ? null : NO_COLUMNS }
}

function readJson(text: string, listing: Listing): Format {
  checkDepth(text)
  const value = parseJson(text, 'The file')
  // An attestation wraps the document, and so does GitHub's SBOM export.
  const root = objectOf(objectOf(value).predicate ?? objectOf(value).sbom ?? value)
  if (root.bomFormat === 'CycloneDX' || (root.specVersion && Array.isArray(root.components))) {
    readCycloneDx(root, listing)
    return 'cyclonedx'
  }
  if (root.spdxVersion && !('@graph' in root)) {
    readSpdx(root, listing)
    return 'spdx'
  }
  if (
    'matches' in root &&
    (root.descriptor || root.source || objectOf(objectOf((root.matches as unknown[])?.[0]).artifact).name)
  ) {
    readGrype(root, listing)
    return 'grype'
  }
  const isOldTrivy = Array.isArray(value) && value.every((result) => isObject(result) && 'Target' in result)
  if (
    isOldTrivy ||
    'ClusterName' in root ||
    [root.Resources, root.Findings].some((list) =>
      objectsOf(list).some(({ Kind, Results }) => Kind && Results),
    ) ||
    (root.SchemaVersion && ['ArtifactName', 'ArtifactType', 'Results'].some((key) => key in root))
  ) {
    readTrivy(isOldTrivy ? { Results: value } : root, listing)
    return 'trivy'
  }
  const reports = findOperatorReports(value)
  if (reports.length > 0) {
    readTrivyOperator(reports, listing)
    return 'trivy'
  }
  throw notAnInventory(
    '@graph' in root
      ? { en: 'SPDX 3 is not read; export SPDX 2.3.', zh: '不支持 SPDX 3，请导出为 SPDX 2.3。' }
      : { en: 'This JSON is of another kind.', zh: '该 JSON 不是资产台账。' },
  )
}

function checkDepth(json: string): void {
  let [depth, isQuoted] = [0, false]
  for (let at = 0; at < json.length; at++) {
    const character = json[at]
    if (character === '"') isQuoted = !isQuoted
    else if (isQuoted) at += character === '\\' ? 1 : 0
    else if (character === '}' || character === ']') depth--
    else if ((character === '{' || character === '[') && ++depth > MAX_DEPTH) throw tooDeep()
  }
}

function readMarkup(text: string, listing: Listing): Format {
  const root =
    /<(?:[\w-]+:)?([a-z][\w-]*)/i.exec(text.slice(0, 64_000).replace(/<!--.*?(-->|$)/gs, ''))?.[1] ?? ''
  // Many tools call their root "report".
  const isOther = root === 'report' && !/<(gmp|omp|nvt|scan_run_status)\b/.test(text)
  const known = Object.hasOwn(XML_READERS, root) && !isOther ? XML_READERS[root] : undefined
  if (!known) {
    throw notAnInventory(
      /^(html|table|meta|workbook)$/i.test(root)
        ? {
            en: 'This is a web page or an XML spreadsheet. If it opens in Excel, save it as .xlsx.',
            zh: '这是网页或 XML 表格。若能用 Excel 打开，请另存为 .xlsx。',
          }
        : { en: 'This XML is of another kind.', zh: '该 XML 不是资产台账。' },
    )
  }
  known[1](text, listing)
  return known[0]
}

function notAnInventory(cause: Phrase): AppError {
  return new AppError('not-an-inventory', sentences(cause, EXPECTED))
}
