import { isAppError } from '@/lib/base/errors'
import { parseJson } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { objectOf } from '@/lib/base/loose-json'
import { cveRowOf } from '../cve/store'
import { epssRowOf } from '../epss/read-score'
import { readKevCatalog } from '../kev/read-catalog'
import { fromLegacyFeed } from '../nvd/legacy-feed'
import { nvdRowOf } from '../nvd/read-record'
import { osvRowOf } from '../osv/read-record'
import type { Row } from '../store'
import { causeOf, type Foreign, type Item, problemAt, rowAt } from './item'
import { formatOf, looksImportable, type RecordFormat, recordsOfList } from './recognise'
import { type Piece, splitJson, tooDeep } from './split-json'

/** After this many values of no known kind, and none of a known one, the file is something else. */
const MAX_STRAYS = 1_000

const ROW_OF: Record<RecordFormat, (json: unknown) => Row> = {
  cve: cveRowOf,
  nvd: nvdRowOf,
  'nvd-1.1': (json) => nvdRowOf(fromLegacyFeed(objectOf(json))),
  osv: osvRowOf,
  epss: epssRowOf,
}

const STRAY: Phrase = {
  en: 'It has no "cveMetadata", and is no NVD, OSV or EPSS record either.',
  zh: '缺少 cveMetadata，也不是 NVD、OSV 或 EPSS 记录。',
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
  const format = formatOf(json)
  if (format === 'kev') return { items: [catalogOf(json)], isKnown: true }
  if (format) return { items: [rowAt(position, line, () => ROW_OF[format](json))], isKnown: true }
  const records = recordsOfList(json)
  if (!records) return { items: [problemAt(position, line, STRAY)], isKnown: false }
  const items = records.flatMap((record, index) => readValue(record, index + 1, null).items)
  return { items: [...items, { kind: 'list' }], isKnown: true }
}

function catalogOf(json: unknown): Item {
  try {
    return { kind: 'kev', catalog: readKevCatalog(json) }
  } catch (error) {
    return { kind: 'problem', phrase: causeOf(error) }
  }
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
