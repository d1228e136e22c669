import type { Cursor } from './cursor'
import { strings } from './expressions'

/** Checks the patterns of one `case`. They read no inputs, so no tree is built. */
export function casePatterns(c: Cursor): void {
  if (c.is('*') && c.peek(2).text !== ',') throw c.unexpected()
  do item(c)
  while (c.take(',') && !c.is(':') && !c.is('if'))
}

function item(c: Cursor): void {
  if (c.take('*')) c.name()
  else pattern(c)
}

function pattern(c: Cursor): void {
  do closedPattern(c)
  while (c.take('|'))
  if (c.take('as')) c.name()
}

function closedPattern(c: Cursor): void {
  if (c.take('(')) c.list(')', () => item(c))
  else if (c.take('[')) c.list(']', () => item(c))
  else if (c.take('{')) c.list('}', () => mappingItem(c))
  else valueOrClass(c)
}

function valueOrClass(c: Cursor): void {
  if (value(c) && c.take('(')) c.list(')', () => classArgument(c))
}

function mappingItem(c: Cursor): void {
  if (c.take('**')) {
    c.name()
    return
  }
  value(c)
  c.expect(':')
  pattern(c)
}

function classArgument(c: Cursor): void {
  if (c.peek().text === '=') {
    c.name()
    c.next()
  }
  pattern(c)
}

/** A literal or a dotted name; true for a name. */
function value(c: Cursor): boolean {
  if (c.has('name')) {
    do c.name()
    while (c.take('.'))
    return true
  }
  if (c.has('string')) strings(c)
  else if (!c.take('None') && !c.take('True') && !c.take('False')) {
    c.take('-')
    number(c)
    if (c.take('+') || c.take('-')) number(c)
  }
  return false
}

function number(c: Cursor): void {
  if (!c.has('number')) throw c.unexpected()
  c.next()
}
