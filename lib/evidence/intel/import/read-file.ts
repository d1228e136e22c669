import { StringDecoder } from 'node:string_decoder'
import { chooseDecoder, decodeText } from '@/lib/base/decode-text'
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
    if (item.kind !== 'foreign') yield item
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
  if (isOsvYaml(decodeText(content.head, encoding))) return readYaml(chunks)
  return isExpected && looksImportable(head) ? readJson(chunks) : null
}

function findEncoding(head: Buffer): string {
  // Every format starts with an ASCII character, whose zero byte shows UTF-16 that has no mark.
  if (head.length > 1 && (head[0] === 0) !== (head[1] === 0)) return head[0] ? 'utf-16le' : 'utf-16be'
  // The head may end inside a character.
  return chooseDecoder(head.subarray(0, head.findLastIndex((byte) => byte < 0x80) + 1)).encoding
}

/** May start with a byte-order mark. */
async function* decodeChunks({ bytes }: Content, encoding: string): AsyncGenerator<string> {
  // Several times faster than a TextDecoder that streams.
  const decoder = encoding === 'utf-8' ? new StringDecoder('utf8') : new TextDecoder(encoding)
  for await (const chunk of bytes) {
    yield decoder instanceof StringDecoder ? decoder.write(chunk) : decoder.decode(chunk, { stream: true })
  }
}
