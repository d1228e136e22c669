import { headText, textChunks } from './decode'
import { causeOf, type Foreign, type Item } from './item'
import { isOsvYaml, readJson, readYaml } from './read-json'
import { findTextFormat, isNamedAsImportable, looksImportable, otherKind } from './recognise'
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
  const head = headText(content, HEAD_BYTES)
  const isExpected = !place.isInside || isNamedAsImportable(place.name)
  const isBlank = head.trim() === '' && content.head.length < HEAD_BYTES
  const items = isBlank ? null : readerOf(place, content, head, isExpected)
  if (!items) {
    const phrase = isBlank ? { en: 'The file is empty.', zh: '文件为空。' } : otherKind(head)
    yield { kind: isExpected ? 'problem' : 'skipped', phrase }
    return
  }
  for await (const item of items) {
    if (item.kind !== 'foreign') yield item
    // Other formats share these file names, so only damage makes them a problem.
    else if (item.damage && isExpected) yield item.damage
    else yield { kind: place.isInside ? 'skipped' : 'problem', phrase: otherKind(head) }
  }
}

function readerOf(
  place: Place,
  content: Content,
  head: string,
  isExpected: boolean,
): AsyncIterable<Item | Foreign> | null {
  const chunks = textChunks(content)
  if (/^\s*([[{]|$)/.test(head)) return readJson(chunks)
  const format = findTextFormat(head)
  if (format) return format.read(chunks, head, place.name)
  if (isOsvYaml(headText(content, content.head.length))) return readYaml(chunks)
  return isExpected && looksImportable(head) ? readJson(chunks) : null
}
