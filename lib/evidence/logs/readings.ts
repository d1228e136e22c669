import { decodeText } from '@/lib/base/decode-text'

/** Bytes past ASCII are taken in runs, which spell characters in UTF-8 or GBK. */
const LOGGED = /(?:\\x[89a-f][\da-f])+|\\(?:x[0-7][\da-f]|["\\])/gi
const PERCENT = /(?:%[89a-f][\da-f])+|%[0-7][\da-f]|%u[\da-f]{4}/gi
const ROUNDS = 3

/** The text as logged, without the server's `\xHH`, and after each round of percent-decoding. */
export function listReadings(text: string): string[] {
  const readings = [text]
  let last = text
  const add = (next: string): boolean => {
    if (next === last) return false
    last = next
    return readings.push(next) > 0
  }
  if (last.includes('\\')) add(last.replace(LOGGED, decodeEscape))
  for (let round = 0; round < ROUNDS && last.includes('%'); round++) {
    if (!add(last.replace(PERCENT, decodeEscape))) break
  }
  return readings
}

/** The same, and each again with `+` as a space, as a query and IIS write it. */
export function listSpacedReadings(text: string): string[] {
  const readings = listReadings(text)
  return [
    ...readings,
    ...readings.filter((each) => each.includes('+')).map((each) => each.replaceAll('+', ' ')),
  ]
}

function decodeEscape(written: string): string {
  if (written.length === 2) return written.charAt(1)
  const digits = written.slice(written[1] === 'x' || written[1] === 'X' || /^%u/i.test(written) ? 2 : 1)
  const code = Number.parseInt(digits, 16)
  const isCharacter = /^%u/i.test(written) || (digits.length === 2 && code < 0x80)
  return isCharacter
    ? String.fromCharCode(code)
    : decodeText(Buffer.from(written.replace(/%|\\x/gi, ''), 'hex'))
}
