import { isAppError, messageOf } from '@/lib/base/errors'
import { parseJson } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { type CveRow, cveRowOf } from '../cve/store'
import { type KevCatalog, readKevCatalog } from '../kev/read-catalog'
import { formatOf, isNamedAsImportable, looksImportable, otherKind } from './recognise'
import { encodingOf, type Piece, splitJson } from './split-json'
import type { Content, Place, Unpacked } from './unpack'

export type Item =
  | { kind: 'cve'; row: CveRow }
  | { kind: 'kev'; catalog: KevCatalog }
  | { kind: 'problem' | 'skipped'; phrase: Phrase }

/** After this many values of no known kind, and none of a known one, the file is something else. */
const MAX_STRAYS = 1_000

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
  const head = new TextDecoder(encodingOf(content.head)).decode(content.head.subarray(0, 8192))
  const isExpected = !place.isInside || isNamedAsImportable(place.name)
  const refuse = (phrase: Phrase): Item => ({ kind: isExpected ? 'problem' : 'skipped', phrase })
  if (head.trim() === '' && content.head.length < 8192) {
    yield refuse({ en: 'The file is empty.', zh: '文件为空。' })
    return
  }
  if (!/^\s*([[{]|$)/.test(head) && !(isExpected && looksImportable(head))) {
    yield refuse(otherKind(head))
    return
  }
  // Held back until a record shows that this is a file of records.
  const strays: { item: Item; isBroken: boolean }[] = []
  let [count, isOurs] = [0, false]
  for await (const piece of splitJson(content)) {
    const { item, isKnown, isBroken } = readPiece(piece, ++count)
    isOurs ||= isKnown
    strays.push({ item, isBroken })
    if (isOurs) yield* strays.splice(0).map((stray) => stray.item)
    else if (strays.length > MAX_STRAYS) break
  }
  if (isOurs) return
  // Records of other sources share these file names, so only damage makes them a problem.
  if (strays[0]?.isBroken && isExpected) yield strays[0].item
  else yield { kind: place.isInside ? 'skipped' : 'problem', phrase: otherKind(head) }
}

function readPiece(piece: Piece, position: number): { item: Item; isKnown: boolean; isBroken: boolean } {
  const problem = ({ en, zh }: Phrase): Item => ({
    kind: 'problem',
    phrase: {
      en: `Record ${position}, from line ${piece.line}: ${en}`,
      zh: `第 ${position} 条记录（自第 ${piece.line} 行起）：${zh}`,
    },
  })
  let json: unknown
  try {
    json = JSON.parse(piece.text)
  } catch {
    return { item: problem(syntaxError(piece)), isKnown: looksImportable(piece.text), isBroken: true }
  }
  const format = formatOf(json)
  const read = (item: Item): ReturnType<typeof readPiece> => ({ item, isKnown: !!format, isBroken: false })
  try {
    return read(
      format === 'kev'
        ? { kind: 'kev', catalog: readKevCatalog(json) }
        : { kind: 'cve', row: cveRowOf(json) },
    )
  } catch (error) {
    return read(format === 'kev' ? { kind: 'problem', phrase: causeOf(error) } : problem(causeOf(error)))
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

function causeOf(error: unknown): Phrase {
  if (isAppError(error)) return error.phrase
  const cause = messageOf(error)
  return error instanceof Error && 'syscall' in error
    ? { en: `The file could not be read: ${cause}`, zh: `无法读取文件：${cause}` }
    : { en: `The file is damaged or cut off: ${cause}`, zh: `文件已损坏或不完整：${cause}` }
}
