import { literal, type Tree, tree } from '../code/tree'
import { Cursor, newScope } from './cursor'
import { assignment, boundNames, readParameters } from './targets'

const words = (text: string): Set<string> => new Set(text.split(' '))
const BINARY = words('| ^ & << >> + - * / // % @ **')
const UNARY = words('+ - ~')
const COMPARISONS = words('== != < <= > >= in is')
const STARTERS = words('( [ { + - ~ * ... not lambda await None True False')
const CONSTANTS = new Map([
  ['None', null],
  ['True', true],
  ['False', false],
])

export function startsExpression(c: Cursor): boolean {
  return c.has('name') || c.has('number') || c.has('string') || STARTERS.has(c.token.text)
}

/** One item, or several with commas, which make a tuple. */
export function sequence(c: Cursor, item: (c: Cursor) => Tree = starred): Tree {
  const items = [item(c)]
  if (!c.is(',')) return items[0] as Tree
  while (c.take(',') && startsExpression(c)) items.push(item(c))
  return tree('list', items)
}

export function yieldOrSequence(c: Cursor): Tree {
  if (!c.is('yield')) return sequence(c)
  if (!c.scope.isFunction) throw c.fault({ en: '“yield” is outside a function', zh: '“yield”不在函数内' })
  c.next()
  if (c.take('from')) return tree('other', [expression(c)])
  return tree('other', startsExpression(c) ? [sequence(c)] : [])
}

function starred(c: Cursor): Tree {
  return c.take('*') ? tree('spread', [arithmetic(c)]) : expression(c)
}

export function starredOrNamed(c: Cursor): Tree {
  return c.is('*') ? starred(c) : named(c)
}

/** Stops short of `in`, as the target of a `for` must. */
export function target(c: Cursor): Tree {
  return c.take('*') ? tree('spread', [primary(c)]) : primary(c)
}

export function named(c: Cursor): Tree {
  if (!c.has('name') || c.peek().text !== ':=') return expression(c)
  const name = tree('name', [], c.next().text)
  c.next()
  return assignment(c, name, expression(c))
}

export function expression(c: Cursor): Tree {
  if (c.take('lambda')) return lambda(c)
  const value = disjunction(c)
  if (!c.take('if')) return value
  const test = disjunction(c)
  c.expect('else')
  return tree('choice', [test, value, expression(c)])
}

function lambda(c: Cursor): Tree {
  const { names, parts } = readParameters(c, ':', expression)
  const outer = c.scope
  c.scope = newScope(true)
  const body = expression(c)
  c.scope = outer
  return tree('other', [...parts, { ...tree('scope', [body]), names: new Set(names) }])
}

function disjunction(c: Cursor): Tree {
  const parts = [conjunction(c)]
  while (c.take('or')) parts.push(conjunction(c))
  return parts.length > 1 ? tree('or', parts) : (parts[0] as Tree)
}

function conjunction(c: Cursor): Tree {
  const parts = [comparison(c)]
  while (c.take('and')) parts.push(comparison(c))
  return parts.length > 1 ? tree('conditional', parts) : (parts[0] as Tree)
}

function comparison(c: Cursor): Tree {
  if (c.take('not')) return tree('not', [comparison(c)])
  let left = arithmetic(c)
  while (COMPARISONS.has(c.token.text) || (c.is('not') && c.peek().text === 'in')) {
    const inverted = c.take('not')
    const operator = c.next().text
    const negated = inverted || operator === '!=' || (operator === 'is' && c.take('not'))
    left = tree('compare', [left, arithmetic(c)], operator === 'is' || operator === '!=' ? '==' : operator)
    if (negated) left = tree('not', [left])
  }
  return left
}

/** Precedence makes no difference to what is valid or what is read, so the operands stay in one row. */
function arithmetic(c: Cursor): Tree {
  const parts: Tree[] = []
  let plain = true
  do {
    for (; UNARY.has(c.token.text); c.next()) plain = false
    if (c.take('await')) plain = false
    parts.push(primary(c))
  } while (BINARY.has(c.token.text) && c.next())
  return plain && parts.length === 1 ? (parts[0] as Tree) : tree('other', parts)
}

function primary(c: Cursor): Tree {
  for (let value = atom(c); ; ) {
    if (c.take('.')) value = tree('attribute', [value], c.name())
    else if (c.take('(')) value = tree('call', [value, ...callArguments(c)])
    else if (c.take('[')) {
      if (c.is(']')) throw c.unexpected()
      const keys = c.list(']', () => slice(c))
      value = tree('index', [value, keys.length === 1 ? (keys[0] as Tree) : tree('list', keys)])
    } else return value
  }
}

function slice(c: Cursor): Tree {
  if (c.take('*')) return tree('spread', [expression(c)])
  const parts = c.is(':') ? [] : [named(c)]
  if (!c.is(':')) return parts[0] as Tree
  for (let colons = 0; colons < 2 && c.take(':'); colons++) if (startsExpression(c)) parts.push(expression(c))
  return tree('other', parts)
}

/** After the opening bracket. */
export function callArguments(c: Cursor): Tree[] {
  let [count, keywords, unpacked] = [0, false, false]
  return c.list(')', () => {
    count++
    if (c.take('**')) {
      keywords = unpacked = true
      return tree('spread', [expression(c)])
    }
    if (c.has('name') && c.peek().text === '=') {
      keywords = true
      const key = literal(c.next().text)
      c.next()
      return tree('entry', [key, expression(c)])
    }
    if (c.is('*') ? unpacked : keywords) {
      throw c.fault({
        en: 'a positional argument follows a keyword argument',
        zh: '位置参数不能放在关键字参数之后',
      })
    }
    if (c.take('*')) return tree('spread', [expression(c)])
    const value = named(c)
    if (!startsComprehension(c)) return value
    const generator = comprehension(c, value)
    if (count === 1 && c.is(')')) return generator
    throw c.fault({
      en: 'a generator needs brackets of its own here',
      zh: '此处的生成器表达式需要单独加括号',
    })
  })
}

function atom(c: Cursor): Tree {
  const { type, text } = c.token
  if (type === 'string') return strings(c)
  if (type === 'name') return tree('name', [], c.next().text)
  if (type === 'number') return literal(Number(c.next().text.replaceAll('_', '')))
  if (CONSTANTS.has(text)) return literal(CONSTANTS.get(c.next().text) ?? null)
  if (c.take('...')) return tree('other')
  if (c.take('(')) return parenthesized(c)
  if (c.take('[')) return c.take(']') ? tree('list') : display(c, ']', starredOrNamed(c), starredOrNamed)
  if (c.take('{')) return braced(c)
  throw c.unexpected()
}

function parenthesized(c: Cursor): Tree {
  if (c.take(')')) return tree('list')
  if (c.is('yield')) {
    const value = yieldOrSequence(c)
    c.expect(')')
    return value
  }
  const first = starredOrNamed(c)
  if (first.kind === 'spread' && c.is(')')) throw c.unexpected()
  return c.take(')') ? first : display(c, ')', first, starredOrNamed)
}

function braced(c: Cursor): Tree {
  if (c.take('}')) return tree('dict')
  if (c.is('**')) return { ...display(c, '}', entry(c), entry), kind: 'dict' }
  const first = starredOrNamed(c)
  if (first.kind === 'spread' || !c.take(':'))
    return { ...display(c, '}', first, starredOrNamed), kind: 'other' }
  const whole = display(c, '}', tree('entry', [first, expression(c)]), entry)
  return whole.kind === 'list' ? { ...whole, kind: 'dict' } : whole
}

function entry(c: Cursor): Tree {
  if (c.take('**')) return tree('spread', [arithmetic(c)])
  const key = expression(c)
  c.expect(':')
  return tree('entry', [key, expression(c)])
}

/** What follows the first item in brackets: more items, or a comprehension. */
function display(c: Cursor, closer: string, first: Tree, item: (c: Cursor) => Tree): Tree {
  if (first.kind !== 'spread' && startsComprehension(c)) {
    const whole = comprehension(c, first)
    c.expect(closer)
    return whole
  }
  if (!c.take(',') && !c.is(closer))
    throw c.fault({ en: `“,” or “${closer}” is missing`, zh: `缺少“,”或“${closer}”` })
  return tree('list', [first, ...c.list(closer, () => item(c))])
}

function startsComprehension(c: Cursor): boolean {
  return c.is('for') || (c.is('async') && c.peek().text === 'for')
}

function comprehension(c: Cursor, element: Tree): Tree {
  const [names, parts]: [string[], Tree[]] = [[], [element]]
  while (startsComprehension(c)) {
    c.take('async')
    c.next()
    names.push(...boundNames(c, sequence(c, target)))
    c.expect('in')
    do parts.push(disjunction(c))
    while (c.take('if'))
  }
  return { ...tree('scope', parts), names: new Set(names) }
}

export function strings(c: Cursor): Tree {
  const { start, string: first } = c.token
  const fields: Tree[] = []
  let [text, end] = ['', start]
  for (let string = first; string; string = c.token.string) {
    if (string.prefix.includes('b') !== first?.prefix.includes('b')) {
      throw c.fault({ en: 'bytes and text cannot be joined', zh: '字节串不能与字符串连写' })
    }
    for (const tokens of string.fields) {
      const inner = new Cursor(tokens, c.scope)
      fields.push(yieldOrSequence(inner))
      if (!inner.has('end')) throw inner.unexpected()
    }
    text += string.prefix.includes('r') ? string.body : unescaped(string.body)
    end = c.next().end
  }
  if (fields.length > 0 || first?.prefix.includes('b')) return tree('other', fields)
  return literal(text, { start, end, form: 'quoted' })
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' }

function unescaped(body: string): string {
  return body.replace(/\\(x\w{2}|u\w{4}|U\w{8}|[ntr\n\\'"])/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  )
}
