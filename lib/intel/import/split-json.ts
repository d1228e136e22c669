import { AppError } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import type { Content } from './unpack'

/** The text of one top-level value, or of one item of a top-level array. It may not be valid JSON. */
export interface Piece {
  text: string
  line: number
}

/** By its byte-order mark, else by the zero bytes of UTF-16, else UTF-8 if it is valid, else GBK. */
export function encodingOf(head: Uint8Array): string {
  const [first, second] = head
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be'
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(head, { stream: true })
    return 'utf-8'
  } catch {
    return 'gb18030'
  }
}

/**
 * Cuts a stream into values without parsing them. A streaming parser stops at the first fault;
 * this way a broken record costs only itself.
 */
export async function* splitJson({ head, bytes }: Content): AsyncGenerator<Piece> {
  const decoder = new TextDecoder(encodingOf(head))
  const splitter = new Splitter()
  for await (const chunk of bytes) yield* splitter.push(decoder.decode(chunk, { stream: true }))
  yield* splitter.end()
}

class Splitter {
  private inArray = false
  private inString = false
  private escaped = false
  /** The brackets that are open within the current value. */
  private brackets: string[] = []
  private line = 1
  /** The last character that was not white space, outside strings. */
  private previous = ''
  private atLineStart = true
  private lastWasOneLine = false
  private open: Piece | null = null

  push(text: string): Piece[] {
    const pieces: Piece[] = []
    let start = 0
    const close = (end: number): void => {
      if (this.open) pieces.push({ ...this.open, text: this.open.text + text.slice(start, end) })
      this.lastWasOneLine = this.open?.line === this.line
      this.open = null
      this.brackets = []
    }
    for (let at = 0; at < text.length; at++) {
      const char = text[at] as string
      if (char === '\n') {
        // JSON has no line break inside a string, so the string was cut off.
        if (this.inString) this.previous = '"'
        if (this.open && this.brackets.length === 0) close(at)
        this.inString = this.escaped = false
        this.atLineStart = true
        this.line++
        continue
      }
      const startsLine = this.atLineStart
      this.atLineStart = false
      if (this.inString) {
        this.inString = this.escaped || char !== '"'
        this.escaped = !this.escaped && char === '\\'
        continue
      }
      if (char <= ' ' || char === '\uFEFF') {
        this.atLineStart = startsLine && char === '\uFEFF'
        continue
      }
      if (char === '{' && startsLine && this.isCutOff()) close(at)
      this.previous = char
      if (this.brackets.length === 0 && this.isPunctuation(char)) {
        if (this.open) close(at)
        if (char !== ',') this.inArray = char === '['
        continue
      }
      if (!this.open) {
        this.open = { text: '', line: this.line }
        start = at
      }
      if (char === '"') this.inString = true
      else if (char === '{' || char === '[') this.brackets.push(char)
      else if (char === '}' || char === ']') {
        this.brackets.pop()
        if (this.brackets.length === 0) close(at + 1)
      }
    }
    if (this.open) this.open.text += text.slice(start)
    if (this.open && this.open.text.length > LIMITS.uploadBytes) throw tooLarge(this.open.line)
    return pieces
  }

  end(): Piece[] {
    if (this.open) return [this.open]
    // An array that ends between two items has still lost the rest; an empty piece says so.
    return this.inArray ? [{ text: '', line: this.line }] : []
  }

  private isPunctuation(char: string): boolean {
    return this.inArray ? char === ',' || char === ']' : char === '[' && !this.open
  }

  /** Whether a "{" at the start of a line begins the next record and is no part of the open one. */
  private isCutOff(): boolean {
    if (!this.open) return false
    const expectsValue = (this.brackets.at(-1) === '[' ? '[,' : ':').includes(this.previous)
    return !expectsValue || (this.lastWasOneLine && this.open.line === this.line - 1)
  }
}

function tooLarge(line: number): AppError {
  const limit = formatBytes(LIMITS.uploadBytes)
  return new AppError('too-large', 'value-too-large', {
    en: `The value that starts on line ${line} is larger than ${limit}, the limit for one record.`,
    zh: `从第 ${line} 行开始的内容超过单条记录 ${limit} 的上限。`,
  })
}
