import { pathParts } from '../../path'
import { type Place, placeInside, TOP_LEVEL, WATCHED } from './place'
import { descendants, isName, methodCall, type Span, type Tree, textOf } from './tree'

export interface CodeRead {
  path: string[]
  /** Where each part is written. Under `get_path` they share one string. */
  spans: (Span | undefined)[]
  dotted: boolean
  /** A missing value would not stop the code. */
  guarded: boolean
  /** The code may finish without making this read. */
  conditional: boolean
  /** The expression that reads the first part. */
  tree: Tree
}

export interface Uses {
  reads: CodeRead[]
  /** Each key, with the expressions that are stored under it. */
  writes: Map<string, Tree[]>
  /** It may also write keys that cannot be told without running it. */
  open: boolean
  tools: { name: string; offset: number }[]
  asksModel: boolean
}

const HARMLESS = new Set(['get', 'keys', 'values', 'items', 'copy', 'pop', 'clear'])

/** The plain reads of `inputs` and writes of `outputs`: those whose key is written out. */
export function findUses(root: Tree): Uses {
  return new Finder(root).uses
}

class Finder {
  readonly uses: Uses = { reads: [], writes: new Map(), open: false, tools: [], asksModel: false }
  private readonly places = new Map<Tree, Place>()
  /** Keys that the code puts into `inputs` itself. */
  private readonly stored = new Set<string>()
  private inputsReplaced = false
  private readonly replacing = new Set<Tree>()

  constructor(root: Tree) {
    const nodes = descendants(root)
    this.places.set(root, { parent: root, ...TOP_LEVEL })
    for (const node of nodes) {
      if (node.parts.length === 0) continue
      const inside = placeInside(node, this.place(node))
      for (const part of node.parts) this.places.set(part, inside)
    }
    for (const node of nodes) {
      // Whether a returned object counts as output is up to the engine, so it only might.
      if (node.kind === 'return' && node.parts[0] && !this.place(node).inFunction) this.uses.open = true
      const name = node.value as string
      if (node.kind !== 'name' || !WATCHED.has(name) || this.place(node).hidden.includes(name)) continue
      if (name === 'inputs') this.input(node)
      else if (name === 'outputs') this.output(node)
      else this.helper(node, name)
    }
  }

  private place(node: Tree): Place {
    return this.places.get(node) as Place
  }

  private parent(node: Tree): Tree {
    return this.place(node).parent
  }

  /** The assignment that stores into `node`, also as one of several targets. */
  private assignmentTo(node: Tree): Tree | null {
    const parent = this.parent(node)
    if (parent.kind === 'assign' && parent.parts[0] === node) return parent
    return ['list', 'spread', 'entry', 'dict'].includes(parent.kind) ? this.assignmentTo(parent) : null
  }

  private callOn(node: Tree): (NonNullable<ReturnType<typeof methodCall>> & { tree: Tree }) | null {
    const tree = this.parent(this.parent(node))
    const call = methodCall(tree)
    return call?.object === node ? { ...call, tree } : null
  }

  /** One step down from `node`: `node["k"]` or `node.get("k")`. */
  private step(node: Tree): { key: Tree; tree: Tree; guarded: boolean } | null {
    const call = this.callOn(node)
    if (call) {
      const reads = (call.name === 'get' || call.name === 'pop') && this.parent(node).kind === 'attribute'
      const key = reads || call.name === 'hasOwnProperty' ? call.args[0] : undefined
      return key && textOf(key) !== null ? { key, tree: call.tree, guarded: true } : null
    }
    const tree = this.parent(node)
    const [left, right] = tree.parts as [Tree, Tree]
    if (tree.kind === 'compare' && tree.value === 'in' && right === node && textOf(left) !== null) {
      return { key: left, tree, guarded: true }
    }
    if (tree.kind !== 'index' || left !== node || textOf(right) === null) return null
    return { key: right, tree, guarded: this.parent(tree).kind === 'or' && right.span?.form !== 'quoted' }
  }

  private input(node: Tree): void {
    const assignment = this.assignmentTo(node)
    const call = this.callOn(node)
    if (assignment || call?.name === 'update') {
      const value = assignment?.parts[1]
      // What the new value is made from is still read from the real inputs.
      if (value && !this.inputsReplaced) for (const each of descendants(value)) this.replacing.add(each)
      this.inputsReplaced ||= !value || !isCopyOfInputs(value)
      return
    }
    if (this.inputsReplaced && !this.replacing.has(node)) return
    if (call?.name === 'setdefault') this.stored.add(textOf(call.args[0]) ?? '')
    const first = this.step(node)
    if (first && this.assignmentTo(first.tree)?.value === '=') this.stored.add(first.key.value as string)
    else this.follow(node, [], null)
  }

  private follow(start: Tree, outer: Tree[], head: { tree: Tree; guarded: boolean } | null): void {
    const keys = [...outer]
    let [node, first] = [start, head]
    for (let step = this.step(node); step; step = this.step(node)) {
      keys.push(step.key)
      first ??= step
      node = step.tree
      // `(inputs.get("a") or {}).get("b")`
      const parent = this.parent(node)
      if (parent.kind === 'or' && parent.parts[0] === node && parent.parts[1]?.kind === 'dict') node = parent
    }
    const parent = this.parent(node)
    const [pattern, value] = parent.parts
    if (parent.kind === 'assign' && value === node && pattern?.kind === 'dict')
      this.unpack(pattern, keys, first)
    else if (first) this.read(keys, first)
  }

  /** JavaScript's `const {a, b: {c}} = inputs`. */
  private unpack(pattern: Tree, outer: Tree[], head: { tree: Tree; guarded: boolean } | null): void {
    const entries = pattern.parts.filter(({ kind, parts }) => kind === 'entry' && textOf(parts[0]) !== null)
    if (entries.length === 0 && head) this.read(outer, head)
    for (const entry of entries) {
      const [key, value] = entry.parts as [Tree, Tree]
      const first = head ?? { tree: entry, guarded: value.kind === 'assign' }
      if (value.kind === 'dict') this.unpack(value, [...outer, key], first)
      else this.read([...outer, key], first)
    }
  }

  private read(keys: Tree[], { tree, guarded }: { tree: Tree; guarded: boolean }): void {
    const path = keys.map(({ value }) => value as string)
    if (this.stored.has(path[0] ?? '')) return
    const { conditional, caught } = this.place(tree)
    const spans = keys.map(({ span }) => span)
    this.uses.reads.push({ path, spans, dotted: false, guarded: guarded || caught, conditional, tree })
  }

  private output(node: Tree): void {
    const parent = this.parent(node)
    const call = this.callOn(node)
    const merge = methodCall(parent)
    if (call) {
      if (call.name === 'update') this.writeAll(call.args)
      else if (call.name === 'setdefault') this.write(call.args[0], call.tree)
      else if (!HARMLESS.has(call.name)) this.uses.open = true
    } else if (parent.kind === 'index' && parent.parts[0] === node) {
      const assignment = this.assignmentTo(parent)
      const whole = assignment?.parts[0] === parent && assignment.value === '='
      if (assignment && assignment.value !== 'del')
        this.write(parent.parts[1], whole ? (assignment.parts[1] as Tree) : assignment)
    } else if (parent.kind === 'assign' && parent.parts[0] === node) this.writeAll(parent.parts.slice(1))
    else if (merge?.name === 'assign' && merge.args[0] === node) this.writeAll(merge.args.slice(1))
    else if (!isOnlyLookedAt(parent)) this.uses.open = true
  }

  private writeAll(sources: Tree[]): void {
    for (const source of sources) {
      if (source.kind === 'entry') this.write(source.parts[0], source.parts[1] as Tree)
      else if (source.kind === 'dict' || source.kind === 'spread') this.writeAll(source.parts)
      else if (source.kind === 'call' && isName(source.parts[0], 'dict')) this.writeAll(source.parts.slice(1))
      else if (!isCopyOfInputs(source) && source.kind !== 'literal') this.uses.open = true
    }
  }

  private write(key: Tree | undefined, value: Tree): void {
    const name = textOf(key)
    if (name === null) this.uses.open = true
    else if (!this.uses.writes.get(name)?.push(value)) this.uses.writes.set(name, [value])
  }

  private helper(node: Tree, name: string): void {
    const parent = this.parent(node)
    const called = parent.kind === 'call' && parent.parts[0] === node
    const call = this.callOn(node)
    if (name === 'llm') this.uses.asksModel ||= call?.name === 'ask'
    else if (name === 'tool') {
      const first = call?.name.startsWith('run') ? call.args[0] : undefined
      const tool = textOf(first)
      if (tool !== null) this.uses.tools.push({ name: tool, offset: first?.span?.start ?? 0 })
    } else if (name !== 'get_path') this.uses.open ||= called || name === 'globalThis'
    else if (called) {
      const [, key, data] = parent.parts
      const path = pathParts(textOf(key) ?? '$')
      const ofInputs = !data || isName(data.kind === 'entry' ? data.parts[1] : data, 'inputs')
      if (path.length === 0 || !ofInputs) return
      const spans = path.map(() => key?.span)
      this.uses.reads.push({ path, spans, dotted: true, guarded: true, conditional: false, tree: parent })
    }
  }
}

function isCopyOfInputs(node: Tree | undefined): boolean {
  if (!node) return false
  if (node.kind === 'or' || node.kind === 'spread') return isCopyOfInputs(node.parts[0])
  if (node.kind === 'dict') return node.parts.length === 1 && isCopyOfInputs(node.parts[0])
  const call = methodCall(node)
  if (call) return call.name === 'copy' && isName(call.object, 'inputs')
  const copied = node.kind === 'call' && node.parts.length === 2 && isName(node.parts[0], 'dict')
  return isName(copied ? node.parts[1] : node, 'inputs')
}

function isOnlyLookedAt(parent: Tree): boolean {
  if (parent.kind === 'compare' || parent.kind === 'not' || parent.kind === 'spread') return true
  const name = parent.kind === 'call' ? (methodCall(parent)?.name ?? parent.parts[0]?.value) : null
  return ['print', 'len', 'str', 'dumps', 'log', 'stringify', 'keys'].includes(name as string)
}
