import { StringDecoder } from 'node:string_decoder'
import { chooseDecoder } from '@/lib/base/decode-text'
import type { Content } from './unpack'

export function findEncoding(head: Buffer): string {
  // Every format starts with an ASCII character, whose zero byte shows UTF-16 that has no mark.
  if (head.length > 1 && (head[0] === 0) !== (head[1] === 0)) return head[0] ? 'utf-16le' : 'utf-16be'
  // The head may end inside a character.
  return chooseDecoder(head.subarray(0, head.findLastIndex((byte) => byte < 0x80) + 1)).encoding
}

/** May start with a byte-order mark. */
export async function* decodeChunks({ bytes }: Content, encoding: string): AsyncGenerator<string> {
  // Several times faster than a TextDecoder that streams.
  const decoder =
    encoding === 'utf-8' || encoding === 'latin1' ? new StringDecoder(encoding) : new TextDecoder(encoding)
  for await (const chunk of bytes) {
    yield decoder instanceof StringDecoder ? decoder.write(chunk) : decoder.decode(chunk, { stream: true })
  }
}
