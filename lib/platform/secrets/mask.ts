import { unescape as percentDecode } from 'node:querystring'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { isObject } from '@/lib/base/json'
import { type Phrase, verbatim } from '@/lib/base/language'

interface Hidden {
  name: string
  value: string
  /** Leaves out the value, or a part of it, that is also ordinary text. */
  sparing?: boolean
}

/** A user name, an account number, an address, or the short password in a URL. */
const ORDINARY = /^(.{1,5}|\p{Lu}{1,11}|\p{L}[\p{Ll}\p{Lo}]{1,10}|\d{1,11}|\d{1,3}(\.\d{1,3}){3})$/u

/** Beside percent, `\u` and numeric HTML escapes. `-` and `_` are URL-safe base64. */
const OTHER_SPELLINGS: Record<string, string[]> = {
  ' ': ['\\+'],
  '+': ['-', ' '],
  '/': ['_'],
  '&': ['&amp;'],
  '<': ['&lt;'],
  '>': ['&gt;'],
  '"': ['&quot;'],
  "'": ['&apos;'],
  '\n': ['\\\\n'],
  '\r': ['\\\\r'],
  '\t': ['\\\\t'],
}
/** A shorter part of a value is a word such as “services”, and no token. */
const SHORTEST_TOKEN = 16
/** Longer values are matched piece by piece, as one expression would be too large to compile. */
const PIECE = /.{1,256}/gsu
const START_LENGTH = 6

/** Replaces secrets with `[secret NAME]`, in the spellings in which a server is likely to echo them. */
export class Mask {
  private readonly forms: { name: string; pieces: RegExp[] }[]
  private readonly anyStart: RegExp

  constructor(secrets: readonly Hidden[]) {
    const forms = secrets.flatMap(({ name, value, sparing }) => {
      const parts = [value, ...urlTokens(value), ...afterScheme(value)]
      const hidden = sparing ? parts.filter((part) => !ORDINARY.test(part)) : parts
      return [...new Set(hidden.flatMap(formsOf))].map((form) => ({ name, form }))
    })
    this.forms = forms.map(({ name, form }) => ({ name, pieces: compile(form) }))
    this.anyStart = new RegExp(
      forms.map(({ form }) => [...form].slice(0, START_LENGTH).map(spellings).join('')).join('|'),
      'i',
    )
  }

  get isEmpty(): boolean {
    return this.forms.length === 0
  }

  text(text: string): string {
    if (!this.finds(text)) return text
    // All are found before any is replaced, since one secret may hold or overlap another.
    const spans = this.forms.flatMap(({ name, pieces }) =>
      spansOf(pieces, text).map((span) => ({ name, ...span })),
    )
    let [masked, at] = ['', 0]
    for (const { name, start, end } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start >= at) masked += `${text.slice(at, start)}[secret ${name}]`
      at = Math.max(at, end)
    }
    return masked + text.slice(at)
  }

  finds(text: string): boolean {
    // A large reply has millions of strings, and one search clears nearly all of them.
    return this.anyStart.test(text) && this.forms.some(({ pieces }) => spansOf(pieces, text).length > 0)
  }

  json(value: unknown): unknown {
    if (this.isEmpty) return value
    if (typeof value === 'string') return this.text(value)
    if (typeof value === 'number') return this.finds(String(value)) ? this.text(String(value)) : value
    if (Array.isArray(value)) return value.map((item) => this.json(item))
    if (!isObject(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [this.text(key), this.json(each)]))
  }

  phrase({ en, zh }: Phrase): Phrase {
    return { en: this.text(en), zh: this.text(zh) }
  }

  /** A new error, without the cause and stack of the old one, which a log would print. */
  error(error: unknown): unknown {
    if (this.isEmpty) return error
    const { kind, code, phrase } = isAppError(error)
      ? error
      : ({ kind: 'unavailable', code: 'step-failed', phrase: verbatim(messageOf(error)) } as const)
    return new AppError(code, this.phrase(phrase), { kind })
  }
}

/** A server sees a secret URL, such as a chat webhook, only in parts. */
function urlTokens(value: string): string[] {
  const url = /^https?:\/\//i.test(value) ? URL.parse(value) : null
  if (!url) return []
  const parts = [url.pathname + url.search, ...url.pathname.split('/'), ...url.searchParams.values()]
  const tokens = parts.filter((part) => part.length >= SHORTEST_TOKEN)
  return [...tokens, ...(url.password ? [url.password] : [])].map((token) => percentDecode(token))
}

/** Of a whole header value, such as “Bearer abc…”, a server quotes only the credential. */
function afterScheme(value: string): string[] {
  const credential = /^[A-Za-z-]+ +(\S+)$/.exec(value)?.[1] ?? ''
  return credential.length >= SHORTEST_TOKEN ? [credential] : []
}

function formsOf(value: string): string[] {
  const bytes = Buffer.from(value)
  const asSent = [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1)]
  // Many servers read a header's bytes as Latin-1.
  return [...asSent, bytes.toString('latin1'), bytes.toString('hex'), ...asSent.flatMap(base64Forms)]
}

/** Inside longer base64, as in Basic auth, a value starts at one of three alignments. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value)
  const inside = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  )
  return [bytes.toString('base64'), ...inside].filter((form) => form.length >= 6)
}

function compile(form: string): RegExp[] {
  return (form.match(PIECE) ?? []).map(
    (piece, index) => new RegExp([...piece].map(spellings).join(''), index === 0 ? 'gi' : 'yi'),
  )
}

/** Encoders differ in which signs they escape, so each sign may come in any spelling. */
function spellings(sign: string): string {
  if (/[a-z\d]/i.test(sign)) return sign
  const units = sign.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))
  const literal = units.map((unit) => `\\u${unit}`).join('')
  const point = sign.codePointAt(0) ?? 0
  const all = [
    Buffer.from(sign).toString('hex').replace(/../g, '%(?:25)?$&'),
    units.map((unit) => `\\\\u${unit}`).join(''),
    `&#0*${point};|&#x0*${point.toString(16)};`,
    ...(OTHER_SPELLINGS[sign] ?? []),
    // An optional backslash before a backslash would make a run of them take exponential time.
    sign === '\\' ? literal : `\\\\?${literal}`,
  ]
  return `(?:${all.join('|')})`
}

function spansOf([first, ...rest]: RegExp[], text: string): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = []
  if (!first) return spans
  first.lastIndex = 0
  for (let match = first.exec(text); match; match = first.exec(text)) {
    let end = first.lastIndex
    const whole = rest.every((piece) => {
      piece.lastIndex = end
      const found = piece.test(text)
      end = piece.lastIndex
      return found
    })
    if (whole) spans.push({ start: match.index, end })
    first.lastIndex = whole ? end : match.index + 1
  }
  return spans
}
