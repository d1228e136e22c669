import { isUtf8 } from 'node:buffer'
import { StringDecoder } from 'node:string_decoder'
import type { Content } from './unpack'

/** By its byte-order mark, else by the zero bytes of UTF-16, else UTF-8 if it is valid, else GBK. */
function encodingOf(head: Uint8Array): string {
  const [first, second] = head
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be'
  if (isUtf8(head)) return 'utf-8'
  try {
    // The head may end inside a character.
    new TextDecoder('utf-8', { fatal: true }).decode(head, { stream: true })
    return 'utf-8'
  } catch {
    return 'gb18030'
  }
}

export function headText({ head }: Content, bytes: number): string {
  const encoding = encodingOf(head)
  if (encoding === 'utf-8') return head.toString('utf8', 0, bytes).replace(/^\uFEFF/, '')
  return new TextDecoder(encoding).decode(head.subarray(0, bytes))
}

/** May start with a byte-order mark. */
export async function* textChunks({ head, bytes }: Content): AsyncGenerator<string> {
  const encoding = encodingOf(head)
  // Several times faster than a TextDecoder that streams.
  const decoder = encoding === 'utf-8' ? new StringDecoder('utf8') : new TextDecoder(encoding)
  for await (const chunk of bytes) {
    yield decoder instanceof StringDecoder ? decoder.write(chunk) : decoder.decode(chunk, { stream: true })
  }
}
