import type { Phrase } from '@/lib/base/language'
import { SyntaxFault } from '../code/tree'
import type { Token } from './tokens'

/** The function, class or module being read. */
export interface Scope {
  isFunction: boolean
  loops: number
  bound: Set<string>
  globals: Set<string>
}

export function newScope(isFunction: boolean, bound: string[] = []): Scope {
  return { isFunction, loops: 0, bound: new Set(bound), globals: new Set() }
}

const UNEXPECTED: Partial<Record<Token['type'], Phrase>> = {
  newline: { en: 'the line ends too early', zh: '此行不完整' },
  end: { en: 'the code ends too early', zh: '代码不完整' },
  dedent: { en: 'the block ends too early', zh: '代码块不完整' },
  indent: { en: 'the line is indented, but no block starts here', zh: '此行有多余的缩进' },
  string: { en: 'a string is not expected here', zh: '此处不应出现字符串' },
}

export class Cursor {
  private readonly tokens: Token[]
  private position = 0
  token: Token
  scope: Scope

  /** The last token must be an `end`. */
  constructor(tokens: Token[], scope: Scope) {
    this.tokens = tokens
    this.token = tokens[0] as Token
    this.scope = scope
  }

  peek(ahead = 1): Token {
    return this.tokens[this.position + ahead] ?? this.token
  }

  next(): Token {
    const { token } = this
    if (token.type !== 'end') this.token = this.tokens[++this.position] as Token
    return token
  }

  is(text: string): boolean {
    return this.token.text === text
  }

  has(type: Token['type']): boolean {
    return this.token.type === type
  }

  take(text: string): boolean {
    return this.is(text) && Boolean(this.next())
  }

  expect(text: string): void {
    if (this.take(text)) return
    const found = this.token.text
    throw found
      ? this.fault({ en: `“${text}” is expected, not “${found}”`, zh: `此处应为“${text}”，而不是“${found}”` })
      : this.fault({ en: `“${text}” is missing`, zh: `缺少“${text}”` })
  }

  name(): string {
    if (!this.has('name')) throw this.unexpected()
    return this.next().text
  }

  /** Reads items with commas between them, and one allowed after the last, through `closer`. */
  list<Item>(closer: string, item: () => Item): Item[] {
    const items: Item[] = []
    while (!this.is(closer)) {
      items.push(item())
      if (!this.take(',')) break
    }
    if (this.take(closer)) return items
    if (this.is('=')) throw this.unexpected()
    throw this.fault({ en: `“,” or “${closer}” is missing`, zh: `缺少“,”或“${closer}”` })
  }

  /** Tries one reading, and goes back if it fails. */
  attempt<Result>(read: () => Result): Result | null {
    const { position, token, scope } = this
    try {
      return read()
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error
      Object.assign(this, { position, token, scope })
      return null
    }
  }

  fault({ en, zh }: Phrase): SyntaxFault {
    return new SyntaxFault(this.token.start, { en, zh })
  }

  unexpected(): SyntaxFault {
    const { type, text } = this.token
    const general = text ? undefined : UNEXPECTED[type]
    return this.fault(general ?? { en: `“${text}” is not expected here`, zh: `此处不应出现“${text}”` })
  }
}
