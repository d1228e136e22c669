import { isUtf8 } from 'node:buffer'

/**
 * The `declared` charset if there is one by that name; else UTF-16 by its mark, UTF-8 if it is valid, or GBK.
 * No library does this: the statistical ones (chardet, jschardet) misread many a two-line GBK file.
 */
export function chooseDecoder(bytes: Uint8Array, declared?: string): TextDecoder {
  try {
    // Servers say GB2312 or GBK and send the larger set.
    if (declared) return new TextDecoder(/^gb/i.test(declared) ? 'gb18030' : declared)
  } catch {
    // No such charset, so the bytes decide.
  }
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le')
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be')
  return new TextDecoder(isUtf8(bytes) ? 'utf-8' : 'gb18030')
}

export function decodeText(bytes: Uint8Array, declared?: string): string {
  return chooseDecoder(bytes, declared).decode(bytes)
}
