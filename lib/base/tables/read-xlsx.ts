import { posix } from 'node:path'
import { crc32 } from 'node:zlib'
import { type Entry, fromBufferPromise } from 'yauzl'
import { AppError, isAppError, messageOf } from '../errors'
import { formatBytes } from '../limits'
import { type Consumers, childOf, damaged, elementsAt, type XmlElement, xmlReader } from '../xml'
import { type Merge, RowFiller } from './fill-rows'
import type { Sheet, SheetRow } from './sheet'
import { builtInFormat, readStoredDate, readStoredNumber, type StoredNumber } from './stored-number'

// Read from its parts, because spreadsheet libraries drop merges, hidden rows and number formats.

const WORKBOOK = 'xl/workbook.xml'
const LAST_ROW = 1_048_576

interface Workbook {
  parts: Parts
  strings: string[]
  /** By style. */
  formats: string[]
  from1904: boolean
  filler: RowFiller
}

/** `null` for an archive that is no workbook. */
export async function readXlsx(buffer: Buffer): Promise<Sheet[] | null> {
  const parts = await openParts(buffer)
  if (!parts.has(WORKBOOK)) return null
  const root = await parts.read(WORKBOOK)
  const links = (await parts.read('xl/_rels/workbook.xml.rels')).children.map(({ attributes }) => ({
    id: attributes.Id,
    kind: posix.basename(attributes.Type ?? ''),
    part: posix.resolve('/xl', attributes.Target ?? '').slice(1),
  }))
  const [stringsPart, stylesPart] = ['sharedStrings', 'styles'].map(
    (wanted) => links.find(({ kind, part }) => kind === wanted && parts.has(part))?.part,
  )
  const strings: string[] = []
  if (stringsPart) await parts.read(stringsPart, { si: (item) => strings.push(richText(item)) })
  const workbook: Workbook = {
    parts,
    strings,
    formats: stylesPart ? formatsOf(await parts.read(stylesPart)) : [],
    from1904: isOn(childOf(root, 'workbookPr')?.attributes.date1904),
    filler: new RowFiller(),
  }
  const sheets: Sheet[] = []
  for (const { attributes } of elementsAt(root, 'sheets', 'sheet')) {
    const { name = '', state = 'visible' } = attributes
    const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]
    const link = links.find((each) => each.id === id)
    if (!link) throw damaged(`sheet ${name} is missing`)
    sheets.push({ name, separator: null, rows: await readRows(workbook, link.part, state !== 'visible') })
  }
  return sheets
}

function formatsOf(styles: XmlElement): string[] {
  const own = new Map(
    elementsAt(styles, 'numFmts', 'numFmt').map(({ attributes }) => [
      attributes.numFmtId,
      attributes.formatCode,
    ]),
  )
  return elementsAt(styles, 'cellXfs', 'xf').map(
    ({ attributes: { numFmtId } }) => own.get(numFmtId) ?? builtInFormat(Number(numFmtId)),
  )
}

async function readRows(workbook: Workbook, part: string, isHidden: boolean): Promise<SheetRow[]> {
  const rows: SheetRow[] = []
  const merges: Merge[] = []
  let line = 0
  await workbook.parts.read(part, {
    mergeCell: ({ attributes }) => merges.push(mergeOf(attributes.ref ?? '')),
    row({ attributes, children }) {
      line = Number(attributes.r ?? line + 1)
      if (!(line >= 1 && line <= LAST_ROW)) throw damaged(`a row number in ${part}`)
      const row: SheetRow = { line, cells: [], hidden: isHidden || isOn(attributes.hidden) }
      let column = -1
      for (const cell of children) {
        column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1
        workbook.filler.put(row, column, readCell(workbook, cell))
        // A result that is an empty text has the type `str`.
        if (!row.cells[column] && childOf(cell, 'f') && cell.attributes.t !== 'str')
          row.uncalculated = [...(row.uncalculated ?? []), column]
      }
      workbook.filler.keep(row, rows)
    },
  })
  workbook.filler.fillMerges(rows, merges)
  return rows
}

function readCell({ strings, formats, from1904 }: Workbook, cell: XmlElement): StoredNumber {
  const { t: type = 'n', s: style = '0' } = cell.attributes
  if (type === 'inlineStr') return { text: richText(childOf(cell, 'is') ?? cell) }
  const value = childOf(cell, 'v')?.text ?? ''
  // A formula that was never calculated still shows a text such as ="2.10".
  if (value === '') return { text: /^"([^"]*)"$/.exec(childOf(cell, 'f')?.text ?? '')?.[1] ?? '' }
  if (type === 's') {
    const text = strings[Number(value)]
    if (text === undefined) throw damaged(`the text of cell ${cell.attributes.r} is missing`)
    return { text }
  }
  if (type === 'b') return { text: value === '1' ? 'TRUE' : 'FALSE' }
  if (type === 'd') return { ...readStoredDate(value), ...(value.includes('T') && { moment: value }) }
  // Excel keeps 15 digits, but a program that exports a sheet writes an id whole.
  if (type !== 'n' || !Number.isFinite(Number(value)) || /^-?\d{16,}$/.test(value)) return { text: value }
  return readStoredNumber(Number(value), formats[Number(style)] ?? 'General', from1904)
}

function mergeOf(reference: string): Merge {
  const [first = 0, last = 0] = reference.match(/\d+/g)?.map(Number) ?? []
  return { column: columnOf(reference), first, last }
}

/** Leaves out phonetic guides, and undoes the escapes of control characters. */
function richText(item: XmlElement): string {
  return item.children
    .map((child) => (child.name === 'r' ? childOf(child, 't') : child))
    .map((child) => (child?.name === 't' ? child.text : ''))
    .join('')
    .replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
}

function columnOf(reference: string): number {
  let column = 0
  for (let at = 0; reference.charCodeAt(at) > 64; at++) column = column * 26 + (reference.charCodeAt(at) % 32)
  return column - 1
}

function isOn(flag: string | undefined): boolean {
  return flag === '1' || flag === 'true'
}

const MAX_UNPACKED_BYTES = 400 * 1024 ** 2
const MAX_PARTS = 10_000
/** Real sheets shrink about twentyfold. Small parts are let through whatever their ratio. */
const BOMB = { ratio: 200, bytes: 8 * 1024 ** 2 }

export interface Parts {
  has(name: string): boolean
  read(name: string, consumers?: Consumers): Promise<XmlElement>
}

/** The XML files inside a workbook. The zip reader holds each to the size that it declares. */
async function openParts(buffer: Buffer): Promise<Parts> {
  const entries = new Map<string, Entry>()
  const zip = await orDamaged(async () => {
    const opened = await fromBufferPromise(buffer)
    if (opened.entryCount > MAX_PARTS) throw unpacksTooLarge()
    for await (const entry of opened.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry)
    return opened
  })
  let unpacked = 0

  async function read(name: string, consumers?: Consumers): Promise<XmlElement> {
    const entry = entries.get(name.toLowerCase())
    if (!entry) throw damaged(`${name} is missing`)
    const size = entry.uncompressedSize
    unpacked += size
    const isBomb = size > BOMB.bytes && size > entry.compressedSize * BOMB.ratio
    if (isBomb || unpacked > MAX_UNPACKED_BYTES) throw unpacksTooLarge()
    const [reader, decoder] = [xmlReader(consumers), new TextDecoder()]
    let checksum = 0
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum)
      reader.write(decoder.decode(chunk, { stream: true }))
    }
    if (checksum !== entry.crc32) throw damaged(`wrong checksum of ${name}`)
    return reader.end()
  }

  return {
    has: (name) => entries.has(name.toLowerCase()),
    read: (name, consumers) => orDamaged(() => read(name, consumers)),
  }
}

function orDamaged<Value>(work: () => Promise<Value>): Promise<Value> {
  return work().catch((error: unknown) => {
    throw isAppError(error) ? error : damaged(messageOf(error).replace(/\. .*/s, ''))
  })
}

function unpacksTooLarge(): AppError {
  const limit = formatBytes(MAX_UNPACKED_BYTES)
  return new AppError('archive-too-large', {
    en: `A workbook may unpack to ${limit}, ${BOMB.ratio} times its size and ${MAX_PARTS} parts, and this one exceeds that. Save the sheet as CSV.`,
    zh: `工作簿解压后不得超过 ${limit}、原大小的 ${BOMB.ratio} 倍或 ${MAX_PARTS} 个部件，该文件已超出。请将工作表另存为 CSV。`,
  })
}
