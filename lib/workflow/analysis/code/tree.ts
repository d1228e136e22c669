import type { Phrase } from '@/lib/base/language'

/** What Python and JavaScript have in common, as far as reads and writes go. Beside each kind, its parts. */
export type Kind =
  | 'name'
  | 'literal'
  | 'index' // object, key
  | 'attribute' // object; Python only, since `a.b` in JavaScript is an index
  | 'call' // callee, …arguments
  | 'entry' // key, value
  | 'spread'
  | 'dict'
  | 'list'
  | 'or'
  | 'not'
  | 'compare' // left, right
  | 'choice' // test, then, else
  | 'conditional' // anything else whose parts may not all run
  | 'assign' // target, value
  | 'scope'
  | 'block'
  | 'try' // body, …handlers
  | 'raise'
  | 'return'
  | 'other'

export type Literal = string | number | boolean | null

export interface Tree {
  kind: Kind
  parts: Tree[]
  /** A name, an operator or a literal's value. */
  value?: Literal
  /** For a literal, where it is written. */
  span?: Span
  /** For a scope, the names that are its own. */
  names?: Set<string>
}

export interface Span {
  start: number
  end: number
  /** How a key is written: `["k"]`, `.k`, `?.k`, `{k: v}` or `{k}`. */
  form: 'quoted' | 'dot' | 'optional-dot' | 'property' | 'shorthand'
}

export function tree(kind: Kind, parts: Tree[] = [], value?: Literal): Tree {
  return { kind, parts, value }
}

export function literal(value: Literal, span?: Span): Tree {
  return { kind: 'literal', parts: [], value, span }
}

export function isName(node: Tree | undefined, name: string): boolean {
  return node?.kind === 'name' && node.value === name
}

export function textOf(node: Tree | undefined): string | null {
  return node?.kind === 'literal' && typeof node.value === 'string' ? node.value : null
}

/** `object.name(…)` in either language. */
export function methodCall(node: Tree | undefined): { object: Tree; name: string; args: Tree[] } | null {
  const callee = node?.kind === 'call' ? node.parts[0] : undefined
  if (!node || !callee?.parts[0]) return null
  const name = callee.kind === 'index' ? textOf(callee.parts[1]) : callee.kind === 'attribute' && callee.value
  return typeof name === 'string' ? { object: callee.parts[0], name, args: node.parts.slice(1) } : null
}

/** The node and all below it, in source order. */
export function descendants(root: Tree, enters: (node: Tree) => boolean = () => true): Tree[] {
  const found: Tree[] = []
  const stack = [root]
  for (let node = stack.pop(); node; node = stack.pop()) {
    found.push(node)
    if (!enters(node)) continue
    for (let index = node.parts.length - 1; index >= 0; index--) stack.push(node.parts[index] as Tree)
  }
  return found
}

export class SyntaxFault extends Error {
  readonly offset: number
  readonly phrase: Phrase

  constructor(offset: number, { en, zh }: Phrase) {
    super(en)
    this.offset = offset
    this.phrase = { en, zh }
  }
}
