import { type Tree, tree } from '../code/tree'
import { Cursor, newScope, type Scope } from './cursor'
import { callArguments, expression, named, sequence, starredOrNamed, target } from './expressions'
import { casePatterns } from './patterns'
import { simpleStatements, typeParameters } from './simple-statements'
import { assignment, readParameters } from './targets'
import { tokenize } from './tokens'

/**
 * Reads Python up to 3.13, or throws a `SyntaxFault`. It follows CPython's grammar, because the error-tolerant
 * parsers made for editors refuse some valid code and pass everyday mistakes such as bad indentation.
 */
export function parsePython(source: string): Tree {
  const c = new Cursor(tokenize(source), newScope(false))
  const statements: Tree[] = []
  while (!c.has('end')) statements.push(statement(c))
  return tree('block', statements)
}

function statement(c: Cursor): Tree {
  if (c.is('@')) return decorated(c)
  if (c.take('async') && !c.is('def') && !c.is('for') && !c.is('with')) throw c.unexpected()
  if (c.take('if')) return ifStatement(c)
  if (c.take('while')) return loop(c, condition(c))
  if (c.take('for')) {
    const variable = sequence(c, target)
    c.expect('in')
    return loop(c, assignment(c, variable, tree('other', [sequence(c)])))
  }
  if (c.take('try')) return tryStatement(c)
  if (c.take('with')) return withStatement(c)
  if (c.take('def')) return functionDefinition(c)
  if (c.take('class')) return classDefinition(c)
  return (c.is('match') && matchStatement(c)) || simpleStatements(c)
}

function block(c: Cursor): Tree {
  c.expect(':')
  return c.has('newline') ? indented(c, statement) : tree('block', [simpleStatements(c)])
}

function indented(c: Cursor, item: (c: Cursor) => Tree): Tree {
  c.next()
  if (!c.has('indent'))
    throw c.fault({ en: 'an indented block must follow “:”', zh: '“:”之后需要缩进的代码块' })
  c.next()
  const items: Tree[] = []
  while (!c.has('dedent')) items.push(item(c))
  c.next()
  return tree('block', items)
}

function condition(c: Cursor): Tree {
  const test = named(c)
  if (c.is('='))
    throw c.fault({ en: 'a comparison is written “==”, not “=”', zh: '比较应写作“==”，而不是“=”' })
  return test
}

function ifStatement(c: Cursor): Tree {
  const arms: Tree[][] = []
  do arms.push([condition(c), block(c)])
  while (c.take('elif'))
  const otherwise = c.take('else') ? block(c) : tree('block')
  return arms.reduceRight((rest, arm) => tree('choice', [...arm, rest]), otherwise)
}

function loop(c: Cursor, head: Tree): Tree {
  c.scope.loops++
  const body = block(c)
  c.scope.loops--
  return tree('conditional', c.take('else') ? [head, body, block(c)] : [head, body])
}

function tryStatement(c: Cursor): Tree {
  const parts = [block(c)]
  let grouped: boolean | undefined
  while (c.take('except')) {
    grouped ??= c.is('*')
    if (grouped) c.expect('*')
    if (grouped || !c.is(':')) {
      expression(c)
      if (c.take('as')) c.name()
    }
    parts.push(block(c))
  }
  const whole = [tree('try', parts)]
  if (parts.length > 1 && c.take('else')) whole.push(block(c))
  if (c.take('finally')) whole.push(block(c))
  if (parts.length + whole.length > 2) return tree('block', whole)
  throw c.fault({ en: '“try” needs an “except” or a “finally”', zh: '“try”之后需要“except”或“finally”' })
}

function withStatement(c: Cursor): Tree {
  const item = (): Tree => {
    const value = expression(c)
    return c.take('as') ? assignment(c, target(c), tree('other', [value])) : value
  }
  // A bracket may hold the items, or only begin the first expression.
  const bracketed = (): Tree[] | null => {
    c.next()
    const items = c.list(')', item)
    if (!c.is(':')) throw c.unexpected()
    return items
  }
  let items = c.is('(') ? c.attempt(bracketed) : null
  if (!items) for (items = [item()]; c.take(','); ) items.push(item())
  return tree('other', [...items, block(c)])
}

function decorated(c: Cursor): Tree {
  const decorators: Tree[] = []
  while (c.take('@')) {
    decorators.push(named(c))
    if (!c.has('newline')) throw c.unexpected()
    c.next()
  }
  if (!c.is('class') && c.peek(c.is('async') ? 1 : 0).text !== 'def') throw c.unexpected()
  return tree('other', [...decorators, statement(c)])
}

function functionDefinition(c: Cursor): Tree {
  const name = assignment(c, tree('name', [], c.name()))
  typeParameters(c)
  c.expect('(')
  const { names, parts } = readParameters(c, ')', expression)
  if (c.take('->')) parts.push(expression(c))
  return tree('other', [name, ...parts, body(c, newScope(true, names))])
}

function classDefinition(c: Cursor): Tree {
  const name = assignment(c, tree('name', [], c.name()))
  typeParameters(c)
  return tree('other', [name, ...(c.take('(') ? callArguments(c) : []), body(c, newScope(false))])
}

function body(c: Cursor, scope: Scope): Tree {
  const outer = c.scope
  c.scope = scope
  const statements = block(c)
  c.scope = outer
  const names = new Set([...scope.bound].filter((name) => !scope.globals.has(name)))
  return { ...tree('scope', [statements]), names }
}

/** `match` is a keyword only at the head of such a statement; elsewhere it is a name. */
function matchStatement(c: Cursor): Tree | null {
  const subject = c.attempt(() => {
    c.next()
    const value = sequence(c, starredOrNamed)
    c.expect(':')
    if (!c.has('newline')) throw c.unexpected()
    return value
  })
  return subject && tree('conditional', [subject, indented(c, caseBlock)])
}

function caseBlock(c: Cursor): Tree {
  c.expect('case')
  casePatterns(c)
  return tree('other', c.take('if') ? [named(c), block(c)] : [block(c)])
}
