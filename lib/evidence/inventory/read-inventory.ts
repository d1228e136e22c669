import { AppError } from '@/lib/base/errors'
import { parseJson } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { objectOf } from '@/lib/base/loose-json'
import { andMore } from '@/lib/base/problems'
import { findRootName, openFile } from '@/lib/base/tables/read-file'
import { readCsv } from '@/lib/base/tables/read-text'
import type { Sheet } from '@/lib/base/tables/sheet'
import { sentences } from '@/lib/base/text'
import { MAX_DEPTH, tooDeep } from '@/lib/base/xml'
import { isDistribution } from '@/lib/evidence/matching/contained/flawed-library'
import { findProducts } from '@/lib/evidence/matching/contained/names'
import type { Component } from '@/lib/evidence/model/component'
import { unitKey } from '@/lib/evidence/model/unit-names'
import { findReader } from './formats/list'
import { Listing } from './listing'
import {
  type Corrections,
  FORMATS,
  type Format,
  type InventoryPreview,
  isSbom,
  type Mapping,
  type TablePreview,
} from './model'
import { packComponents, storedInventory } from './packed-rows'
import { countHeadings } from './table/headings'
import { type Choices, readTables } from './table/read-tables'

export interface InventoryFile {
  fileName: string
  bytes: Uint8Array
  mapping?: Mapping
  /** Those of the inventory that it replaces. `mapping` goes before them. */
  corrections?: Corrections
  /** The unit that has all its hosts. */
  unit?: string | null
}

export interface Reading {
  format: Format
  listing: Listing
  tables: TablePreview[]
  /** Why it cannot be imported until the mapping is corrected. */
  problem: Phrase | null
}

const FILES = Object.values(FORMATS).flatMap(({ files }) => files ?? [])
const EXPECTED: Phrase = {
  en: `An inventory is one of these: ${FILES.join(', ')}.`,
  zh: `资产台账可以是以下格式之一：${FILES.join('、')}。`,
}
const NO_COLUMNS: Phrase = {
  en: 'No column for hosts or software was found. Name the columns in a header such as “host, ip, product, version”, or map them in the preview.',
  zh: '没有找到主机列或软件列。请在表头中写明列名（如“主机名、IP、软件名称、版本”），或在预览中指定。',
}
const EMPTY: Phrase = {
  en: 'The file lists no hosts or software. That does not show that nothing is affected.',
  zh: '文件中没有列出任何主机或软件，这不能说明不受影响。',
}
/** Room for several spellings of each unit. */
const MOST_UNIT_NAMES = 4 * LIMITS.units
const TOO_MANY_UNITS: Phrase = {
  en: `The column of units holds over ${MOST_UNIT_NAMES} names. Map another column as the unit, or leave it out.`,
  zh: `单位列中的名称超过 ${MOST_UNIT_NAMES} 个。请改选其他列作为单位，或不读取该列。`,
}
const OTHER_SPDX: Phrase = {
  en: 'This is SPDX as YAML, XML or RDF. Export it as JSON or tag-value.',
  zh: '这是 YAML、XML 或 RDF 形式的 SPDX，请导出为 JSON 或 tag-value。',
}
const UNDECODED: Phrase = {
  en: 'Some characters could not be decoded and appear as �. Save the file as UTF-8.',
  zh: '部分字符无法解码，显示为 �。请将文件另存为 UTF-8。',
}
/** Also after a comment, which the JSON parser then points at. Not a title such as "[2026] Assets". */
const JSON_START = /^((\/\/|#).*[\r\n]\s*)?(\{|\[\s*([[{\]"]|$))/

/** The format is told from the content; the name only stands in for a missing host. */
export async function readInventory(file: InventoryFile): Promise<Reading> {
  const { fileName, bytes, unit } = file
  const choices = { mapping: file.mapping ?? {}, corrections: file.corrections ?? [] }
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
      ? readText(content, choices, listing)
      : readSheetsAs(bytes[0] === 0x50 ? 'xlsx' : 'xls', content, choices, listing)
  if (listing.components.length === 0 && !read.problem) listing.warn(EMPTY)
  if (isSbom(read.format)) markDistribution(listing.components)
  if (unit) giveToUnit(unit, listing)
  if (!read.problem) warnOfUnkeptIds(content, listing)
  return { tables: [], problem: null, ...read, listing }
}

export function giveToUnit(unit: string, listing: Listing): void {
  const others = listing.units.filter(({ name }) => unitKey(name) !== unitKey(unit)).map(({ name }) => name)
  for (const component of listing.components) component.unit = unit
  if (others.length === 0) return
  const named = others.slice(0, MOST_NAMED)
  const more = others.length > named.length ? '…' : ''
  listing.warn({
    en: `All hosts go to “${unit}”, which will see them, although the file names other units: ${named.join(', ')}${more || '.'}`,
    zh: `全部主机均记在“${unit}”名下，该单位将能看到它们，但文件中还写有其他单位：${named.join('、')}${more || '。'}`,
  })
}

function markDistribution(components: Component[]): void {
  if (!components.some(({ purl }) => /^pkg:(deb|rpm|apk)\//.test(purl ?? ''))) return
  for (const component of components)
    if (!component.purl && isDistribution(findProducts(component, null))) component.listsPackages = true
}

type Read = Pick<Reading, 'format'> & Partial<Pick<Reading, 'tables' | 'problem'>>

function readText(text: string, choices: Choices, listing: Listing): Read {
  const body = text.trimStart()
  if (body === '') throw notAnInventory({ en: 'The file is empty.', zh: '文件为空。' })
  if (text.includes('\uFFFD')) listing.warn(UNDECODED)
  if (JSON_START.test(body)) return { format: readJson(body, listing) }
  if (/^<[?!a-z]/i.test(body)) return { format: readMarkup(body, listing) }
  const reader = findReader((each) => each.text?.recognises(text))
  reader?.text?.read(text, listing)
  if (reader) return { format: reader.format }
  if (/^"?spdxVersion"?: *["']?SPDX-/m.test(body)) throw notAnInventory(OTHER_SPDX)
  return readSheetsAs('csv', [readCsv(text, countHeadings)], choices, listing)
}

function readSheetsAs(format: Format, sheets: Sheet[], choices: Choices, listing: Listing): Read {
  const { tables, exportOf, isUsable } = readTables(sheets, choices, listing)
  if (!isUsable && tables.length === 0) {
    throw notAnInventory({
      en: 'No header row was found. If this is a table, add one such as “host, ip, product, version”.',
      zh: '没有找到表头。若这是表格，请加一行表头，如“主机名、IP、软件名称、版本”。',
    })
  }
  return { format: exportOf ?? format, tables, problem: isUsable ? null : NO_COLUMNS }
}

function readJson(text: string, listing: Listing): Format {
  checkDepth(text)
  const isLines = /^\{.*\}[ \t]*[\r\n]\s*\{/.test(text)
  const value = isLines ? parseJsonLines(text) : parseJson(text, 'The file')
  // An attestation wraps the document, and so does GitHub's SBOM export.
  const { predicate, sbom } = objectOf(value)
  const root = Array.isArray(value) ? { list: value } : objectOf(predicate ?? sbom ?? value)
  const reader = findReader(({ json }) => json?.recognises(root))
  reader?.json?.read(root, listing)
  if (reader) return reader.format
  throw notAnInventory(
    isLines
      ? { en: 'These JSON lines are of another kind.', zh: '该 JSON Lines 文件不是资产台账。' }
      : { en: 'This JSON is of another kind.', zh: '该 JSON 不是资产台账。' },
  )
}

function parseJsonLines(text: string): unknown[] {
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    try {
      return line.trim() ? [JSON.parse(line)] : []
    } catch {
      throw new AppError('invalid-json', {
        en: `The file has one JSON object on each line, but line ${at + 1} is cut off or is none.`,
        zh: `文件每行应为一个 JSON 对象，但第 ${at + 1} 行不完整或不是 JSON。`,
      })
    }
  })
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
  const root = findRootName(text)
  const reader = findReader(({ xml }) => xml?.recognises(root, text))
  reader?.xml?.read(text, listing)
  if (reader) return reader.format
  if (/<spdxVersion>|spdx\.org\/rdf/.test(text)) throw notAnInventory(OTHER_SPDX)
  throw notAnInventory({ en: 'This XML is of another kind.', zh: '该 XML 不是资产台账。' })
}

function notAnInventory(cause: Phrase): AppError {
  return new AppError('not-an-inventory', sentences(cause, EXPECTED))
}

const ID = /\b(?:(?:CVE|CNVD)-\d{4}|CNNVD-\d{6})-\d{3,19}/gi
const MOST_NAMED = 20

/** Whatever the format, an id that the file holds and no component carries is told to the user. */
export function warnOfUnkeptIds(content: string | Sheet[], listing: Listing): void {
  const texts =
    typeof content === 'string'
      ? [content]
      : content.flatMap(({ rows }) => rows.map(({ cells }) => cells.join('\n')))
  const unkept = new Set<string>()
  for (const text of texts) for (const [id] of text.matchAll(ID)) unkept.add(id.toUpperCase())
  if (unkept.size === 0) return
  for (const { findings } of listing.components) for (const id of findings) unkept.delete(id)
  if (unkept.size === 0) return
  const named = [...unkept].slice(0, MOST_NAMED)
  const more = unkept.size > named.length ? '…' : ''
  listing.warn({
    en: `Vulnerability ids in the file that were not kept as findings, because they stand in a description or a column that is not read, or are marked as not affected (${unkept.size}): ${named.join(', ')}${more || '.'}`,
    zh: `文件中有 ${unkept.size} 个漏洞编号未记为扫描结果（位于描述文字或未读取的列中，或已标为不受影响）：${named.join('、')}${more || '。'}`,
  })
}

const SAMPLE_SIZE = 8

export interface Digest {
  preview: InventoryPreview
  /** The file's name, for an inventory that is given none. */
  label: string
  unreadJson: string
  batches: Uint8Array[]
}

/** All that the server needs of a file, so that it never holds the components as objects. */
export async function digestInventory(file: InventoryFile, use: 'preview' | 'import'): Promise<Digest> {
  return digestReading(await readInventory(file), use)
}

export function digestReading(
  { format, listing, tables, problem: unusable }: Reading,
  use: 'preview' | 'import',
): Digest {
  const { components, hosts, units, unreadCount: unread, warnings, takenAt, label } = listing
  const problem = unusable ?? (units.length > MOST_UNIT_NAMES ? TOO_MANY_UNITS : null)
  const more = warnings.length - LIMITS.rowsListed
  const isStored = use === 'import' && !problem
  return {
    preview: {
      format,
      components: components.length,
      hosts,
      units: problem ? [] : units,
      unread,
      warnings: more > 0 ? [...warnings.slice(0, LIMITS.rowsListed), andMore(more)] : warnings,
      takenAt,
      tables,
      sample: components.slice(0, SAMPLE_SIZE),
      problem,
    },
    label,
    unreadJson: storedInventory.unread.write(isStored ? listing.unreadRows : []),
    batches: isStored ? packComponents(components) : [],
  }
}
