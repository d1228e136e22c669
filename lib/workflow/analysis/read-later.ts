import { isObject } from '@/lib/base/json'
import { typeOf, type WorkflowNode } from '../definition'
import type { Vertex } from '../graph'
import { findNodeType, isCall, isErrorEdge, vocabulary } from '../vocabulary'
import { cachedByNode } from './node-cache'
import { codeOf, languageOf, templatesOf } from './node-texts'
import { listPathReads, mappedRead, mapsInputs, namespaceKeyOf, readsOf, writesOf } from './node-values'

/** The uses of `inputs` whose key is written out. Any other may read every key. */
const PLAIN_READ =
  /\binputs(?:(?:\[|\.get\()\s*(['"])[^'"]*\1\s*[\]),]|\.\w+\b(?!\s*\())|\bget_path\(\s*(['"])\w[^'"]*\2\s*[),]|\{[\w\s,]*\}\s*=\s*inputs\b/g

/** Whether the value that `key` has in a node's input may be read, there or further on. In doubt it may. */
export function isReadFrom(start: Vertex, key: string): boolean {
  const reached = new Set([start])
  for (const { node, outgoing } of reached) {
    if (mayRead(node, key)) return true
    // Code may leave out a write that it spells out.
    const isReplaced = !languageOf(node) && writesOf(node).keys.has(key)
    for (const { edge, to } of outgoing) {
      if (isErrorEdge(edge, node) ? key === 'error' : isReplaced) continue
      const roots = Object.values(edge.mapping ?? {}).map((path) => mappedRead(path, '').path[0] ?? key)
      if (roots.includes(key)) return true
      if (roots.length === 0 && !Object.hasOwn(edge.const ?? {}, key)) reached.add(to)
    }
  }
  return false
}

function mayRead(node: WorkflowNode, key: string): boolean {
  const { keys, all } = keysRead(node)
  if (all || keys.has(key)) return true
  if (typeOf(node) !== 'tool') return findNodeType(node)?.reads.includes(key) ?? false
  if (isObject(node.args) && Object.hasOwn(node.args, key)) return false
  return !isUsualOutput(key) || String(node.tool_name).startsWith('mcp.')
}

/** No built-in tool has an argument of such a name. */
function isUsualOutput(key: string): boolean {
  const usual = Object.values(vocabulary.nodeTypes).flatMap(({ settings, writes }) => [
    ...Object.values(settings).map(({ kind, usual }) => kind === 'output-key' && usual),
    ...(Array.isArray(writes) ? writes : []),
  ])
  return key === 'error' || usual.includes(key)
}

const keysRead = cachedByNode((node) => {
  const code = codeOf(node)
  const texts = [...templatesOf(node).map(({ text }) => text), code?.source ?? '']
  const roots = [...readsOf(node), ...listPathReads(node)].map(({ path }) => path[0])
  const all =
    roots.includes(undefined) ||
    (isCall(node) && !mapsInputs(node)) ||
    namespaceKeyOf(node) !== null ||
    (languageOf(node) !== null && (!code || code.tooDeep)) ||
    texts.some((text) => /\b(inputs|get_path)\b/.test(text.replace(PLAIN_READ, '')))
  return { keys: new Set(roots), all }
})
