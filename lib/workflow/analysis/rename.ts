import { isObject } from '@/lib/base/json'
import type { Definition, WorkflowEdge, WorkflowNode } from '../definition'
import { isOptional } from '../path'
import { isPlainName, readTemplate, type TemplateRead, type Word } from '../template/read-template'
import { type Replacement, replaceSpans } from '../template/source-text'
import { WHOLE_PAYLOAD } from '../template/syntax'
import { quoteForTemplate } from '../template/tags'
import { findNodeType, findSetting } from '../vocabulary'
import type { Code } from './code/read-code'
import type { Span } from './code/tree'
import { codeOf, mapMembers, mapTemplates } from './node-texts'
import { DEFAULT_NAMESPACE_KEY, namespaceKeyOf } from './node-values'

/**
 * Updates what refers to a node's outputs: the key under which a question or a gate stores its result, and the
 * node's entry in a namespaced join. The node may have either id; its own id and edge ends are left alone.
 */
export function renameReferences(definition: Definition, from: string, to: string): Definition {
  const { nodes, edges } = definition
  const node = nodes.find(({ id }) => id === from) ?? nodes.find(({ id }) => id === to)
  if (!node || from === to) return definition
  const writesItsId = findNodeType(node)?.writes === 'own-id'
  const namespaces = new Set([DEFAULT_NAMESPACE_KEY, ...nodes.map(namespaceKeyOf)])
  const renaming: Renaming = {
    from,
    to,
    // In `__by_source__.source.key`, the second part is a node's id and the third a payload key.
    positionsIn: (path) =>
      namespaces.has(path[0] ?? '') ? (writesItsId ? [1, 2] : [1]) : writesItsId ? [0] : [],
  }
  const renamed = {
    nodes: mapMembers(nodes, (each) => renameInNode(each as WorkflowNode, renaming)),
    edges: mapMembers(edges, (each) => renameInEdge(each as WorkflowEdge, renaming, writesItsId)),
  }
  return renamed.nodes === nodes && renamed.edges === edges ? definition : { ...definition, ...renamed }
}

/** Gives a question's field another key. The conditions that name it, and whatever reads its answer, follow. */
export function renameAnswerField(definition: Definition, id: string, from: string, to: string): Definition {
  const renaming: Renaming = {
    from,
    to,
    positionsIn: (path) =>
      path.flatMap((_, at) => (path[at - 2] === id && path[at - 1] === 'values' ? at : [])),
  }
  const rekeyed = (item: unknown): unknown =>
    isObject(item) && item.key === from ? { ...item, key: to } : item
  const inField = (field: unknown): unknown =>
    rekeyed(
      mapMembers(field, (value, key) =>
        key === 'showWhen' || key === 'requiredWhen' ? rekeyed(value) : value,
      ),
    )
  const inNode = (node: WorkflowNode): WorkflowNode =>
    node.id === id && Array.isArray(node.fields) ? { ...node, fields: node.fields.map(inField) } : node
  return {
    ...definition,
    nodes: definition.nodes.map((node) => renameInNode(inNode(node), renaming)),
    edges: definition.edges.map((edge) => renameInEdge(edge, renaming, false)),
  }
}

/** The node with its reads renamed; the same object if it has none. */
export function renameInNode(node: WorkflowNode, renaming: Renaming): WorkflowNode {
  const code = codeOf(node)
  const inPath = (path: unknown): unknown => (typeof path === 'string' ? renameInPath(path, renaming) : path)
  const templated = mapTemplates(node, (text) => renameInTemplate(text, renaming))
  return mapMembers(templated, (value, key) => {
    const kind = findSetting(node, key)?.kind
    if (key === 'code' && code) return renameInCode(code, renaming)
    if (kind === 'path' || kind === 'selector') return inPath(value)
    return kind === 'paths' && isObject(value) ? mapMembers(value, inPath) : value
  })
}

/** Reads after the edge now use the new key, so a mapping or constant that supplies it must too. */
function renameInEdge(edge: WorkflowEdge, renaming: Renaming, writesItsId: boolean): WorkflowEdge {
  const { from, to } = renaming
  return mapMembers(edge, (value, setting) => {
    if (!isObject(value) || (setting !== 'mapping' && setting !== 'const')) return value
    const entries =
      setting === 'const' ? value : mapMembers(value, (path) => renameInPath(path as string, renaming))
    if (!writesItsId || !Object.hasOwn(entries, from) || Object.hasOwn(entries, to)) return entries
    return Object.fromEntries(Object.entries(entries).map(([key, each]) => [key === from ? to : key, each]))
  })
}

export interface Renaming {
  from: string
  to: string
  /** The positions in a path at which a part that equals `from` is the thing being renamed. */
  positionsIn(path: string[]): number[]
}

const JAVASCRIPT_NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u

/** Goes by the text, since a name may itself hold dots. */
function renameInPath(path: string, { from, to, positionsIn }: Renaming): string {
  const root = path.startsWith('$.') ? '$.' : ''
  const mark = isOptional(path) && !isOptional(from) ? '?' : ''
  const parts = path.slice(root.length, path.length - mark.length).split('.')
  const length = from.split('.').length
  for (let at = parts.length - length; at >= 0; at--) {
    const joined = parts.toSpliced(at, length, parts.slice(at, at + length).join('.'))
    if (joined[at] === from && positionsIn(joined).includes(at)) parts.splice(at, length, to)
  }
  return root + parts.join('.') + mark
}

function renamedAt(path: string[], { from, positionsIn }: Renaming): number[] {
  return path.includes(from) ? positionsIn(path).filter((at) => path[at] === from) : []
}

/** A name that cannot stand bare goes in brackets, and comes out of them when it can again. */
function renameInTemplate(text: string, renaming: Renaming): string {
  const { from, to } = renaming
  const bracketed = (name: string): string => `[${quoteForTemplate(name)}]`
  const rename = (read: TemplateRead, at: number): Replacement => {
    const { start, end } = read.words[at] as Word
    const isKey = at === 0
    const through = isKey ? read.through : null
    const standsBare = (name: string): boolean =>
      isPlainName(name) &&
      !(isKey && (read.hides(name) || [WHOLE_PAYLOAD, 'range', 'namespace'].includes(name)))
    const quote = /["']/.exec(text[start] as string)?.[0]
    if (!quote && standsBare(to)) return { start, end, replacement: to }
    if (!quote && isKey && !through) return { start, end, replacement: WHOLE_PAYLOAD + bracketed(to) }
    if (!quote) return { start: text.lastIndexOf('.', start), end, replacement: bracketed(to) }
    if (!standsBare(from) && standsBare(to) && text.startsWith(bracketed(from), start - 1)) {
      return { start: through?.start ?? start - 1, end: end + 1, replacement: through ? to : `.${to}` }
    }
    return { start, end, replacement: quoteForTemplate(to, quote) }
  }
  const replacements = readTemplate(text).reads.flatMap((read) => {
    const path = read.words.map((word) => word.text)
    return renamedAt(path, renaming).map((at) => rename(read, at))
  })
  return replaceSpans(text, replacements)
}

function renameInCode({ source, reads }: Code, renaming: Renaming): string {
  const replacements = reads.flatMap(({ path, spans, dotted }): Replacement[] => {
    if (!dotted)
      return renamedAt(path, renaming).flatMap((at) =>
        spans[at] ? renameKey(source, spans[at], renaming) : [],
      )
    const [span, written] = [spans[0], path.join('.')]
    const renamed = renameInPath(written, renaming)
    if (!span || renamed === written) return []
    return [
      requote(
        source,
        span,
        /^\w*["'`]+\$\./.test(source.slice(span.start, span.end)) ? `$.${renamed}` : renamed,
      ),
    ]
  })
  return replaceSpans(source, replacements)
}

/** In JavaScript, backticks mark a key that was bare until its new name needed quotes. */
function renameKey(source: string, span: Span, { from, to }: Renaming): Replacement {
  const { start, end, form } = span
  const quoted = `[${quote(to, '`')}]`
  const bare = JAVASCRIPT_NAME.test(to)
  const unwrapped = (key: Replacement): Replacement => {
    const repeats =
      source.startsWith(`: ${to}`, key.end) &&
      !/[\p{ID_Continue}$]/u.test(source[key.end + to.length + 2] ?? '')
    return repeats ? { ...key, end: key.end + to.length + 2, replacement: to } : key
  }
  if (form === 'shorthand') return { start, end, replacement: `${bare ? to : quoted}: ${from}` }
  if (form === 'property') return unwrapped({ start, end, replacement: bare ? to : quoted })
  if (form !== 'quoted') {
    if (bare || form === 'optional-dot') return { start, end, replacement: bare ? to : quoted }
    return { start: source.lastIndexOf('.', start), end, replacement: quoted }
  }
  const wasBare = !JAVASCRIPT_NAME.test(from) && source.startsWith('[`', start - 1) && source[end] === ']'
  if (!bare || !wasBare) return requote(source, span, to)
  const before = source.slice(Math.max(0, start - 200), start - 1).trimEnd()
  const key = { start: start - 1, end: end + 1, replacement: to }
  if (/[{,]$/.test(before)) return unwrapped(key)
  return before.endsWith('?.') ? key : { ...key, replacement: `.${to}` }
}

/** Another string in the same quotes. */
function requote(source: string, { start, end }: Span, text: string): Replacement {
  const [, prefix = '', mark = '"'] = /^(\w*)("""|'''|["'`])/.exec(source.slice(start, end)) ?? []
  return { start, end, replacement: (/^[^\\"'{}]*$/.test(text) ? prefix : '') + quote(text, mark) }
}

function quote(text: string, mark: string): string {
  const special = mark === '`' ? /[\\`$]/g : new RegExp(`[\\\\${mark[0]}]`, 'g')
  return mark + text.replace(special, '\\$&') + mark
}
