import { SyntaxFault } from '../code/tree'

export interface Token {
  type: 'name' | 'keyword' | 'number' | 'string' | 'operator' | 'newline' | 'indent' | 'dedent' | 'end'
  /** Empty for a string, so that its content is never taken for a keyword or an operator. */
  text: string
  start: number
  end: number
  /** For a string: its prefix in lower case, what is between the quotes, and an f-string's expressions. */
  string?: { prefix: string; body: string; fields: Token[][] }
}

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from
  global if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
)
const DIGITS = String.raw`\d(?:_?\d)*`
const NUMBER = new RegExp(
  String.raw`0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?j?`,
  'iy',
)
/** `1if x else 2` is allowed. */
const BAD_AFTER_NUMBER = /(?!and|else|for|if|in|is|not|or)\w/y
const ASCII_NAME = /[A-Za-z_]\w*(?![\w\u0080-\uffff])/y
const NAME = /[\p{XID_Start}_]\p{XID_Continue}*/uy
const OPERATOR = /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|[~()[\]{},;.]/y
const STRING_START = /(?:r[bf]?|[bf]r?|u)?(?:"""|'''|"|')/iy
const LINE_BREAK = /\r\n?|\n/y
const COMMENT = /#[^\r\n]*/y
const BAD_ESCAPE =
  /x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|U(?!00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|N(?!\{[^}]+\})/y
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' }

/** Python 3.12's tokens. Throws a `SyntaxFault`. */
export function tokenize(source: string): Token[] {
  return new Scanner(source).module()
}

class Scanner {
  private readonly source: string
  private at: number

  constructor(source: string) {
    this.source = source
    this.at = source.startsWith('\uFEFF') ? 1 : 0
  }

  module(): Token[] {
    const tokens: Token[] = []
    const levels: Indent[] = [{ wide: 0, narrow: 0 }]
    while (this.at < this.source.length) {
      const indent = this.indentation()
      this.take(COMMENT)
      if (this.take(LINE_BREAK) || this.at >= this.source.length) continue
      this.changeLevel(levels, indent, tokens)
      this.line(tokens, false)
      tokens.push(this.marker('newline'))
      this.take(LINE_BREAK)
    }
    this.at = this.source.trimEnd().length
    return [...tokens, ...levels.slice(1).map(() => this.marker('dedent')), this.marker('end')]
  }

  private indentation(): Indent {
    let [wide, narrow, continued] = [0, 0, 0]
    for (; ; this.at++) {
      const char = this.source[this.at]
      if (char === '\\') {
        continued ||= wide
        this.continuation()
        this.at--
      } else if (char === ' ' || char === '\t') {
        wide += char === ' ' ? 1 : 8 - (wide % 8)
        narrow++
      } else if (char === '\f') wide = narrow = 0
      else return { wide: continued || wide, narrow: continued || narrow }
    }
  }

  private changeLevel(levels: Indent[], indent: Indent, tokens: Token[]): void {
    const top = (): Indent => levels.at(-1) as Indent
    const deeper = indent.wide > top().wide
    while (indent.wide < top().wide) {
      levels.pop()
      tokens.push(this.marker('dedent'))
    }
    if (!deeper && indent.wide !== top().wide) {
      throw new SyntaxFault(this.at, {
        en: 'the indentation matches no outer block',
        zh: '缩进与任何外层代码块都不对齐',
      })
    }
    if (deeper ? indent.narrow <= top().narrow : indent.narrow !== top().narrow) {
      throw new SyntaxFault(this.at, {
        en: 'the indentation mixes tabs and spaces',
        zh: '缩进混用了制表符和空格',
      })
    }
    if (!deeper) return
    levels.push(indent)
    tokens.push(this.marker('indent'))
  }

  /** Reads to the end of a logical line, or of the expression in an f-string's field. */
  private line(tokens: Token[], inField: boolean): void {
    const open: Token[] = []
    for (let char = this.source[this.at]; char !== undefined; char = this.source[this.at]) {
      if (char === ' ' || char === '\t' || char === '\f') this.at++
      else if (char === '#') this.take(COMMENT)
      else if (char === '\\') this.continuation()
      else if (char === '\n' || char === '\r') {
        if (open.length === 0 && !inField) return
        this.at++
      } else if (inField && open.length === 0 && this.endsField(char)) return
      else {
        const token = this.token()
        tokens.push(token)
        if (token.type === 'operator') balance(open, token)
      }
    }
    const last = open.at(-1)
    if (last)
      throw new SyntaxFault(last.start, {
        en: `“${last.text}” is never closed`,
        zh: `“${last.text}”没有闭合`,
      })
  }

  private endsField(char: string): boolean {
    return char === '}' || char === ':' || (char === '!' && this.source[this.at + 1] !== '=')
  }

  private continuation(): void {
    const start = this.at++
    // CPython adds a line break after a final CRLF, so only there may the text end.
    const lineBreak = this.take(LINE_BREAK)
    if (lineBreak && (this.at < this.source.length || lineBreak === '\r\n')) return
    throw new SyntaxFault(start, {
      en: '“\\” must end its line, and another must follow',
      zh: '续行符“\\”必须位于行尾，且后面还有一行',
    })
  }

  private token(): Token {
    const start = this.at
    const opening = this.take(STRING_START)
    if (opening) return this.string(start, opening)
    const made = (type: Token['type'], text: string): Token => ({ type, text, start, end: this.at })
    const word = this.take(ASCII_NAME)
    if (word) return made(KEYWORDS.has(word) ? 'keyword' : 'name', word)
    const number = this.take(NUMBER)
    if (number) {
      const octal = /^0[\d_]*[1-9][\d_]*$/.test(number) && !this.source.startsWith('else', this.at)
      if (octal || this.take(BAD_AFTER_NUMBER))
        throw new SyntaxFault(start, { en: 'a number is malformed', zh: '数字的写法有误' })
      return made('number', number)
    }
    const operator = this.take(OPERATOR)
    if (operator) return made('operator', operator)
    const name = this.take(NAME)
    if (name) return made('name', name.normalize('NFKC'))
    const point = this.source.codePointAt(start) ?? 0
    const shown = `“${String.fromCodePoint(point)}” (U+${point.toString(16).toUpperCase().padStart(4, '0')})`
    throw new SyntaxFault(start, {
      en: `the character ${shown} cannot be used here`,
      zh: `此处不能使用字符${shown}`,
    })
  }

  private string(start: number, opening: string): Token {
    const quote = opening.replace(/^\w+/, '')
    const prefix = opening.slice(0, -quote.length).toLowerCase()
    const fields: Token[][] = []
    this.content({ start, quote, prefix, fields }, false)
    const body = this.source.slice(start + opening.length, this.at)
    this.at += quote.length
    if (prefix.includes('b') && /\P{ASCII}/u.test(body)) {
      throw new SyntaxFault(start, {
        en: 'bytes can hold only ASCII characters',
        zh: '字节串只能包含 ASCII 字符',
      })
    }
    return { type: 'string', text: '', start, end: this.at, string: { prefix, body, fields } }
  }

  /** Reads up to the closing quote, or in a format specification up to its `}`. */
  private content(open: OpenString, inFormat: boolean): void {
    const { source } = this
    const formatted = open.prefix.includes('f')
    while (!source.startsWith(open.quote, this.at)) {
      const char = source[this.at]
      const broken = (char === '\n' || char === '\r') && open.quote.length === 1
      if (broken && inFormat) {
        this.take(/(?:\s|#[^\r\n]*)+/y)
        if (source[this.at] !== '{') return
      } else if (broken || char === undefined) {
        throw new SyntaxFault(open.start, { en: 'a string is never closed', zh: '字符串缺少结束引号' })
      } else if (char === '\\') this.escape(open.prefix)
      else if (!formatted || (char !== '{' && char !== '}')) this.at++
      else if (inFormat && char === '}') return
      else if (!inFormat && source[this.at + 1] === char) this.at += 2
      else if (char === '{') this.field(open)
      else
        throw new SyntaxFault(this.at, {
          en: 'a single “}” in an f-string must be “}}”',
          zh: 'f 字符串中单独的“}”须写作“}}”',
        })
    }
  }

  private escape(prefix: string): void {
    const start = this.at++
    const char = this.source[this.at] ?? ''
    if (prefix.includes('f') && (char === '{' || char === '}')) return
    const decoded = !prefix.includes('r') && (!prefix.includes('b') || char === 'x')
    if (decoded && this.take(BAD_ESCAPE)) {
      throw new SyntaxFault(start, {
        en: `the escape “\\${char}” is incomplete; write “\\\\” for a backslash`,
        zh: `转义“\\${char}”不完整；反斜杠请写作“\\\\”`,
      })
    }
    if (!this.take(LINE_BREAK) && !(decoded && this.take(/N\{[\w -]+\}/y))) this.at++
  }

  private field(open: OpenString): void {
    const start = this.at++
    const tokens: Token[] = []
    this.line(tokens, true)
    if (tokens.at(-1)?.text === '=') tokens.pop()
    open.fields.push([...tokens, { ...this.marker('end'), text: '}' }])
    this.take(/![rsa](?:\s|\\[\r\n]|#[^\r\n]*)*/y)
    if (this.take(/:/y)) this.content(open, true)
    if (!this.take(/\}/y))
      throw new SyntaxFault(start, {
        en: 'a field of an f-string needs its “}”',
        zh: 'f 字符串中的字段缺少“}”',
      })
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at
    if (!pattern.test(this.source)) return ''
    const start = this.at
    this.at = pattern.lastIndex
    return this.source.slice(start, this.at)
  }

  private marker(type: Token['type']): Token {
    return { type, text: '', start: this.at, end: this.at }
  }
}

/** Measured with a tab as eight columns and as one: a block must be consistent both ways. */
interface Indent {
  wide: number
  narrow: number
}

interface OpenString {
  start: number
  quote: string
  prefix: string
  fields: Token[][]
}

function balance(open: Token[], token: Token): void {
  const { text, start } = token
  if (CLOSERS[text]) open.push(token)
  if (text !== ')' && text !== ']' && text !== '}') return
  const opener = open.pop()?.text
  if (!opener)
    throw new SyntaxFault(start, { en: `“${text}” closes nothing`, zh: `“${text}”没有对应的左括号` })
  if (CLOSERS[opener] === text) return
  throw new SyntaxFault(start, {
    en: `“${text}” does not match “${opener}”`,
    zh: `“${text}”与“${opener}”不匹配`,
  })
}
