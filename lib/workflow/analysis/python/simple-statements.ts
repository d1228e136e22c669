import { type Tree, tree } from '../code/tree'
import type { Cursor } from './cursor'
import { expression, sequence, startsExpression, target, yieldOrSequence } from './expressions'
import { assignment } from './targets'

const AUGMENTED = new Set('+= -= *= /= //= %= @= &= |= ^= <<= >>= **='.split(' '))

/** One line of statements that hold no block. */
export function simpleStatements(c: Cursor): Tree {
  const opening = c.token.text
  const statements = [simpleStatement(c)]
  while (c.take(';') && !c.has('newline')) statements.push(simpleStatement(c))
  if (!c.has('newline')) {
    const bare = opening === 'print' && statements[0]?.kind === 'name'
    throw bare
      ? c.fault({ en: '“print” needs brackets: print(…)', zh: '“print”需要括号：print(…)' })
      : c.unexpected()
  }
  c.next()
  return statements.length === 1 ? (statements[0] as Tree) : tree('block', statements)
}

function simpleStatement(c: Cursor): Tree {
  const word = c.token.text
  if (word === 'return' && !c.scope.isFunction) {
    throw c.fault({
      en: '“return” is outside a function; put results in outputs',
      zh: '“return”不在函数内；请把结果写入 outputs',
    })
  }
  if ((word === 'break' || word === 'continue') && c.scope.loops === 0) {
    throw c.fault({ en: `“${word}” is outside a loop`, zh: `“${word}”不在循环内` })
  }
  if (c.take('pass') || c.take('break') || c.take('continue')) return tree('other')
  if (c.take('return')) return tree('return', startsExpression(c) ? [sequence(c)] : [])
  if (c.take('raise')) return tree('raise', startsExpression(c) ? pair(c, 'from') : [])
  if (c.take('assert')) return tree('raise', pair(c, ','))
  if (c.take('del')) return assignment(c, sequence(c, target), tree('other'), 'del')
  if (c.take('global') || c.take('nonlocal')) {
    do c.scope.globals.add(c.name())
    while (c.take(','))
    return tree('other')
  }
  if (c.take('import')) return imported(c, true)
  if (c.take('from')) return importFrom(c)
  if (word !== 'type' || c.peek().type !== 'name') return expressionStatement(c)
  c.next()
  c.name()
  typeParameters(c)
  c.expect('=')
  return tree('other', [expression(c)])
}

function pair(c: Cursor, separator: string): Tree[] {
  const first = expression(c)
  return c.take(separator) ? [first, expression(c)] : [first]
}

function expressionStatement(c: Cursor): Tree {
  const first = yieldOrSequence(c)
  const augmented = AUGMENTED.has(c.token.text)
  if (augmented || c.is(':')) {
    if (!['name', 'attribute', 'index'].includes(first.kind)) throw c.unexpected()
    const operator = c.next().text
    if (augmented) return assignment(c, first, yieldOrSequence(c), operator)
    const annotation = expression(c)
    return c.take('=') ? assignment(c, first, yieldOrSequence(c)) : annotation
  }
  const chain = [first]
  while (c.take('=')) chain.push(yieldOrSequence(c))
  return chain.reduceRight((value, left) => assignment(c, left, value))
}

function importFrom(c: Cursor): Tree {
  let relative = false
  while (c.take('.') || c.take('...')) relative = true
  if (!relative || !c.is('import')) dottedName(c)
  c.expect('import')
  if (c.take('*')) return tree('other')
  if (!c.take('(')) return imported(c, false)
  if (c.is(')')) throw c.unexpected()
  return tree(
    'block',
    c.list(')', () => alias(c, false)),
  )
}

function imported(c: Cursor, dotted: boolean): Tree {
  const names = [alias(c, dotted)]
  while (c.take(',')) names.push(alias(c, dotted))
  return tree('block', names)
}

function alias(c: Cursor, dotted: boolean): Tree {
  const name = dotted ? dottedName(c) : c.name()
  return assignment(c, tree('name', [], c.take('as') ? c.name() : name))
}

function dottedName(c: Cursor): string {
  const first = c.name()
  while (c.take('.')) c.name()
  return first
}

export function typeParameters(c: Cursor): void {
  if (!c.take('[')) return
  if (c.is(']')) throw c.unexpected()
  c.list(']', () => {
    const starred = c.take('*') || c.take('**')
    c.name()
    if (!starred && c.take(':')) expression(c)
    if (!c.take('=')) return
    if (starred) c.take('*')
    expression(c)
  })
}
