import { decodeText } from '@/lib/base/decode-text'
import { isAppError, messageOf } from '@/lib/base/errors'
import { parseJson } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { listOf, objectOf } from '@/lib/base/loose-json'
import { isSigmaYaml } from '../sources/sigma'
import { decodeChunks, findEncoding } from './decode'
import { causeOf, type Foreign, type Item, problemAt, rowAt, splitBefore } from './item'
import {
  findJsonFormat,
  findTextFormat,
  isNamedAsImportable,
  looksImportable,
  otherKind,
  recordsOfList,
} from './recognise'
import { type Piece, splitJson, tooDeep } from './split-json'
import type { Content, Place, Unpacked } from './unpack'

const HEAD_BYTES = 8192

/** What one file holds. It never throws: a fault is one more item. */
export async function* readFile(file: Unpacked): AsyncGenerator<Item> {
  try {
    if ('error' in file) throw file.error
    if (file.content) yield* readContent(file, file.content)
    else yield { kind: 'skipped', phrase: otherKind('') }
  } catch (error) {
    yield { kind: 'problem', phrase: causeOf(error) }
  }
}

async function* readContent(place: Place, content: Content): AsyncGenerator<Item> {
  const encoding = findEncoding(content.head)
  const head = decodeText(content.head.subarray(0, HEAD_BYTES), encoding)
  const isExpected = !place.isInside || isNamedAsImportable(place.name)
  const isBlank = head.trim() === '' && content.head.length < HEAD_BYTES
  const items = isBlank ? null : chooseReader(place, content, encoding, head, isExpected)
  if (!items) {
    const phrase = isBlank ? { en: 'The file is empty.', zh: '文件为空。' } : otherKind(head)
    yield { kind: isExpected ? 'problem' : 'skipped', phrase }
    return
  }
  for await (const item of items) {
    // A file that was given by itself was meant to be imported.
    if (item.kind === 'skipped' && !place.isInside) yield { ...item, kind: 'problem' }
    else if (item.kind !== 'foreign') yield item
    // Other formats share these file names, so only damage makes them a problem.
    else if (item.damage && isExpected) yield item.damage
    else yield { kind: place.isInside ? 'skipped' : 'problem', phrase: otherKind(head) }
  }
}

function chooseReader(
  place: Place,
  content: Content,
  encoding: string,
  head: string,
  isExpected: boolean,
): AsyncIterable<Item | Foreign> | null {
  const chunks = decodeChunks(content, encoding)
  if (/^\s*([[{]|$)/.test(head)) return readJson(chunks)
  const format = findTextFormat(head)
  if (format) return format.read(chunks, head, place.name)
  const longHead = decodeText(content.head, encoding)
  if (isOsvYaml(longHead) || isSigmaYaml(longHead)) return readYaml(chunks)
  return isExpected && looksImportable(head) ? readJson(chunks) : null
}

/** After this many values of no known kind, and none of a known one, the file is something else. */
const MAX_STRAYS = 1_000

const STRAY: Phrase = {
  en: 'It has no "cveMetadata", and is no record of another source either.',
  zh: '缺少 cveMetadata，也不是其他情报源的记录。',
}

interface Read {
  items: Item[]
  isKnown: boolean
  isBroken?: boolean
}

export async function* readJson(chunks: AsyncIterable<string>): AsyncGenerator<Item | Foreign> {
  // Held back until a record shows that this is a file of records.
  const strays: Read[] = []
  let [count, isOurs] = [0, false]
  for await (const piece of splitJson(chunks)) {
    const read = readPiece(piece, ++count)
    isOurs ||= read.isKnown
    strays.push(read)
    if (isOurs) for (const { items } of strays.splice(0)) yield* items
    else if (strays.length > MAX_STRAYS) break
  }
  if (!isOurs) yield { kind: 'foreign', damage: strays[0]?.isBroken ? strays[0].items[0] : undefined }
}

function readPiece(piece: Piece, position: number): Read {
  const broken = (cause: Phrase): Read => ({
    items: [problemAt(position, piece.line, cause)],
    isKnown: looksImportable(piece.text),
    isBroken: true,
  })
  if (piece.isTooDeep) return broken(tooDeep().phrase)
  let json: unknown
  try {
    json = JSON.parse(piece.text)
  } catch {
    return broken(syntaxError(piece))
  }
  return readValue(json, position, piece.line)
}

export function readValue(json: unknown, position: number, line: number | null): Read {
  const format = findJsonFormat(json)
  if (format) return { items: [rowAt(position, line, () => format.read(objectOf(json)))], isKnown: true }
  const records = recordsOfList(json)
  if (!records) return { items: [problemAt(position, line, STRAY)], isKnown: false }
  const items = records.flatMap((record, index) => readValue(record, index + 1, null).items)
  return { items: [...items, { kind: 'list' }], isKnown: true }
}

function syntaxError({ text, line }: Piece): Phrase {
  if (text === '') return { en: 'The file ends before its list does.', zh: '列表尚未结束，文件已中断。' }
  try {
    // Padded, so that the line in the message is the file's.
    parseJson('\n'.repeat(line - 1) + text.trimEnd(), '')
  } catch (error) {
    const oneLine = (message: string): string => message.replace(/[\s\p{Cc}]+/gu, ' ').trim()
    if (isAppError(error)) return { en: `This ${oneLine(error.phrase.en)}`, zh: oneLine(error.phrase.zh) }
  }
  return { en: 'This is not valid JSON.', zh: '不是有效的 JSON。' }
}

const MAX_DOCUMENT = 4 * 1024 * 1024

export function isOsvYaml(head: string): boolean {
  return (
    /^(- | {2})?"?id"?: +["']?\w+-/m.test(head) &&
    /^(- | {2})?"?(modified|affected|schema_version)"?:/m.test(head)
  )
}

export async function* readYaml(chunks: AsyncIterable<string>): AsyncGenerator<Item | Foreign> {
  const { parse } = await import('yaml')
  const items: Item[] = []
  let [line, record, isOurs] = [1, 0, false]
  let damage: Item | undefined
  for await (const text of splitBefore(chunks, /\n---\s/, MAX_DOCUMENT)) {
    try {
      if (/[[{](?:[^[\]{}]{0,9}[[{]){100}|(?:- ){100}/.test(text)) throw tooDeep()
      // Every scalar stays text, or the version 2.10 would become 2.1.
      const value: unknown = parse(text, { schema: 'failsafe', customTags: ['null'], logLevel: 'error' })
      for (const each of listOf(value || null)) {
        const read = readValue(each, ++record, line)
        isOurs ||= read.isKnown
        items.push(...read.items)
      }
    } catch (error) {
      const [cause] = messageOf(error).split(/:?\n/)
      damage = problemAt(++record, line, {
        en: `This is not usable YAML: ${cause}`,
        zh: `不是可用的 YAML：${cause}`,
      })
      items.push(damage)
    }
    if (isOurs) yield* items.splice(0)
    line += text.split('\n').length - 1
  }
  if (!isOurs) yield { kind: 'foreign', damage }
}
