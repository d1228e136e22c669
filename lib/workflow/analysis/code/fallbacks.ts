import { descendants, type Literal, methodCall, type Tree } from './tree'
import type { Uses } from './uses'

/** A fixed value that the code uses when an input is missing. */
export interface Fallback {
  key: string
  value: Literal
  /** It takes the input's place. Otherwise it is only stored somewhere when the input is missing. */
  replaces: boolean
  offset: number
}

export interface Fallbacks {
  found: Fallback[]
  /** Outputs that are an input as it came, or its fallback: output key to input key. */
  passedOn: Map<string, string>
  /** Outputs that are always the same literal. */
  constants: Map<string, Literal>
  raises: boolean
  /** It calls something other than what reads, tidies or stores a value. */
  callsOut: boolean
}

const TIDYING = new Set(['strip', 'lower', 'upper', 'trim', 'toLowerCase', 'toUpperCase'])
const CASTS = new Set<unknown>(['str', 'bool', 'String', 'Boolean'])
const PLAIN_CALLS = new Set<unknown>([...TIDYING, ...CASTS, 'get', 'get_path', 'update', 'print', 'log'])

export function findFallbacks(root: Tree, { reads, writes }: Uses): Fallbacks {
  const nodes = descendants(root)
  const keys = new Map(
    reads.filter(({ path }) => path.length === 1).map(({ tree, path }) => [tree, path[0] as string]),
  )
  const variables = new Map<unknown, string>()
  const fixed = new Map<unknown, Tree | null>()
  const computed = new Set<unknown>()
  const found: Fallback[] = []

  /** The input that an expression stands for. */
  const keyOf = (node: Tree | undefined): string | undefined => {
    if (!node || node.kind === 'compare') return undefined
    if (keys.has(node)) return keys.get(node)
    if (node.kind === 'name') return variables.get(node.value)
    if (node.kind === 'or') return keyOf(node.parts[0])
    if (node.kind === 'choice') {
      const test = presence(node.parts[0])
      return test && keyOf(node.parts[test.present ? 1 : 2])
    }
    const call = methodCall(node)
    if (call) return TIDYING.has(call.name) ? keyOf(call.object) : undefined
    return node.kind === 'call' && CASTS.has(node.parts[0]?.value) ? keyOf(node.parts[1]) : undefined
  }
  /** For a test of whether an input is there: which one, and whether the test holds if it is. */
  const presence = (test: Tree | undefined): { key: string; present: boolean } | undefined => {
    if (test?.kind === 'not' || test?.kind === 'or') {
      const inner = presence(test.parts[0])
      return inner && { key: inner.key, present: inner.present === (test.kind === 'or') }
    }
    const blank =
      test?.kind === 'compare' && test.value === '==' && ['', null].includes(test.parts[1]?.value as string)
    const key = blank ? keyOf(test.parts[0]) : test && (keys.get(test) ?? keyOf(test))
    return key === undefined ? undefined : { key, present: !blank }
  }
  const note = (key: string | undefined, given: Tree | undefined, replaces = true): void => {
    const node = given?.kind === 'name' ? fixed.get(given.value) : given
    if (key === undefined || node?.kind !== 'literal') return
    found.push({ key, value: node.value ?? null, replaces, offset: node.span?.start ?? -1 })
  }
  const noteStored = (key: string | undefined, arm: Tree | undefined): void => {
    // An `elif` is noted in its own turn, which keeps a long chain linear.
    for (const { kind, parts } of arm ? descendants(arm, (each) => each.kind !== 'choice') : []) {
      if (kind === 'assign' || kind === 'entry') note(key, parts[1], keyOf(parts[0]) === key)
    }
  }

  for (const node of nodes) {
    const [first, second] = node.parts
    if (keys.has(node) && node.kind === 'entry') {
      variables.set((second?.kind === 'assign' ? second.parts[0] : second)?.value, keys.get(node) as string)
    }
    if (node.kind !== 'assign' || first?.kind !== 'name') continue
    const key = keyOf(second)
    if (key !== undefined) variables.set(first.value, key)
    else if (second?.kind !== 'literal') computed.add(first.value)
    fixed.set(first.value, fixed.has(first.value) ? null : (second ?? null))
  }
  for (const node of nodes) {
    const [first, second, third] = node.parts
    if (keys.has(node) && methodCall(node)) note(keys.get(node), third)
    else if (node.kind === 'or') note(keyOf(first), node.parts.at(-1))
    else if (node.kind === 'assign' && ['default', '??=', '||='].includes(node.value as string))
      note(keyOf(first), second)
    else if (node.kind === 'choice') {
      const test = presence(first)
      const missing = test?.present ? third : second
      if (test) note(test.key, missing, keyOf(node) === test.key)
      if (test) noteStored(test.key, missing)
    } else if (node.kind === 'try' && first) {
      const read = descendants(first).find((each) => keys.has(each))
      if (read) noteStored(keys.get(read), second)
    }
  }

  const [passedOn, constants] = [new Map<string, string>(), new Map<string, Literal>()]
  for (const [output, [value, ...others]] of writes) {
    if (!value || others.length > 0 || (value.kind === 'name' && computed.has(value.value))) continue
    const key = keyOf(value)
    if (key !== undefined) passedOn.set(output, key)
    else if (value.kind === 'literal') constants.set(output, value.value ?? null)
  }
  const callsOut = nodes.some(
    (node) => node.kind === 'call' && !PLAIN_CALLS.has(methodCall(node)?.name ?? node.parts[0]?.value),
  )
  return { found, passedOn, constants, raises: nodes.some(({ kind }) => kind === 'raise'), callsOut }
}
