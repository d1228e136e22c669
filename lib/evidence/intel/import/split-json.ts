import { AppError } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { opensRecordList } from './recognise'

/**
 * The text of one top-level value, or of one item of a top-level array or a feed. It may not be valid JSON.
 * A feed itself follows its records, with an empty list.
 */
export interface Piece {
  text: string
  line: number
  isTooDeep?: boolean
}

const MAX_DEPTH = 100
/** Past this there is no point in looking for the value's end. */
const HOPELESS_DEPTH = 100_000
/** A feed's list of records starts within this many characters. */
const ENVELOPE_LENGTH = 2_000
const STRING_END = /["\\\n]/g
const INDENT = /[ \t\r]+/y

/**
 * Cuts a stream into values without parsing them. A streaming parser stops at the first fault;
 * this way a broken record costs only itself.
 */
export async function* splitJson(chunks: AsyncIterable<string> | string[]): AsyncGenerator<Piece> {
  const splitter = new Splitter()
  for await (const chunk of chunks) yield* splitter.push(chunk)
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
  /** The feed whose records are being cut out, so that its size does not matter. */
  private envelope: { piece: Piece; inArray: boolean } | null = null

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
      if (this.inString && !this.escaped) {
        // Most of a record is strings, so they are passed in one step.
        STRING_END.lastIndex = at
        if (!STRING_END.test(text)) break
        at = STRING_END.lastIndex - 1
      }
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
        INDENT.lastIndex = at + 1
        if (startsLine && char === ' ' && INDENT.test(text)) at = INDENT.lastIndex - 1
        continue
      }
      if (char === '{' && startsLine && this.isCutOff()) close(at)
      this.previous = char
      if (this.brackets.length === 0 && this.isPunctuation(char)) {
        if (this.open) close(at)
        if (char !== ',') this.inArray = char === '['
        if (char === ']' && this.envelope) {
          this.leaveFeed(this.envelope)
          start = at
        }
        continue
      }
      if (!this.open) {
        this.open = { text: '', line: this.line }
        start = at
      }
      if (char === '[' && this.brackets.length === 1 && this.enterFeed(this.open, text, start, at)) continue
      if (char === '"') this.inString = true
      else if (char === '{' || char === '[') this.descend(this.open, char)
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

  private descend(piece: Piece, bracket: string): void {
    const depth = this.brackets.push(bracket)
    if (depth > MAX_DEPTH) piece.isTooDeep = true
    if (depth > HOPELESS_DEPTH) throw tooDeep()
  }

  /** At a "[" that is a member of the open value. */
  private enterFeed(piece: Piece, text: string, start: number, at: number): boolean {
    if (this.envelope || piece.text.length + at - start > ENVELOPE_LENGTH) return false
    const opening = piece.text + text.slice(start, at + 1)
    if (!opensRecordList(opening)) return false
    this.envelope = { piece: { ...piece, text: opening }, inArray: this.inArray }
    this.open = null
    this.brackets = []
    this.inArray = true
    return true
  }

  private leaveFeed({ piece, inArray }: { piece: Piece; inArray: boolean }): void {
    this.envelope = null
    this.open = piece
    this.brackets = ['{']
    this.inArray = inArray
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
  return new AppError('value-too-large', {
    en: `The value that starts on line ${line} is larger than ${limit}, the limit for one record.`,
    zh: `从第 ${line} 行开始的内容超过单条记录 ${limit} 的上限。`,
  })
}

export function tooDeep(): AppError {
  return new AppError('value-too-deep', {
    en: `The value is nested more than ${MAX_DEPTH} deep, the limit for one record.`,
    zh: `内容嵌套超过单条记录 ${MAX_DEPTH} 层的上限。`,
  })
}
