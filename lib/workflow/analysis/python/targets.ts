import { type Tree, tree } from '../code/tree'
import type { Cursor } from './cursor'

/** The names that assigning to `target` binds. Throws if it cannot be assigned to. */
export function boundNames(c: Cursor, target: Tree): string[] {
  if (target.kind === 'name') return [target.value as string]
  if (target.kind === 'index' || target.kind === 'attribute') return []
  if (target.kind === 'list' || target.kind === 'spread')
    return target.parts.flatMap((part) => boundNames(c, part))
  throw c.fault({
    en: 'only a name, an attribute or an item can be assigned to',
    zh: '只能给名称、属性或元素赋值',
  })
}

export function assignment(c: Cursor, target: Tree, value: Tree = tree('other'), operator = '='): Tree {
  for (const name of boundNames(c, target)) c.scope.bound.add(name)
  return tree('assign', [target, value], operator)
}

/** The parameters of a `def`, through `)`, or of a `lambda`, through `:`. `parts` are defaults and annotations. */
export function readParameters(
  c: Cursor,
  closer: ')' | ':',
  expression: (c: Cursor) => Tree,
): { names: string[]; parts: Tree[] } {
  const [names, parts]: [string[], Tree[]] = [[], []]
  const seen = new Set<string>()
  c.list(closer, () => {
    const mark = ['/', '*', '**'].find((each) => c.is(each)) ?? ''
    const misplaced = mark === '/' && (seen.has('*') || names.length === 0)
    if (seen.has('**') || seen.has(mark) || misplaced) throw c.unexpected()
    if (mark) seen.add(c.next().text)
    if (mark === '/') return
    if (mark === '*' && c.is(',') && c.peek().type === 'name') return
    names.push(c.name())
    if (closer === ')' && c.take(':')) {
      if (mark === '*') c.take('*')
      parts.push(expression(c))
    }
    if (mark) return
    if (c.take('=')) {
      seen.add('=')
      parts.push(expression(c))
    } else if (seen.has('=') && !seen.has('*')) {
      throw c.fault({
        en: 'a parameter without a default follows one with a default',
        zh: '无默认值的参数不能放在有默认值的参数之后',
      })
    }
  })
  return { names, parts }
}
