import { isObject } from '@/lib/base/json'
import { isErrorEdge, isRouter, typeOf, type WorkflowNode } from '../definition'
import type { Vertex } from '../graph'
import { cachedByNode } from './node-cache'
import { codeOf, languageOf, templatesOf } from './node-texts'
import {
  isCall,
  mappedRead,
  namespaceKeyOf,
  OUTPUT_KEYS,
  readsOf,
  selectKeyOf,
  takesList,
  writesOf,
} from './node-values'

/** The uses of `inputs` whose key is written out. Any other may read every key. */
const PLAIN_READ =
  /\binputs(?:(?:\[|\.get\()\s*(['"])[^'"]*\1\s*[\]),]|\.\w+\b(?!\s*\())|\bget_path\(\s*(['"])\w[^'"]*\2\s*[),]|\{[\w\s,]*\}\s*=\s*inputs\b/g
/** No built-in tool has an argument of these names. */
const USUAL_OUTPUTS = new Set([...OUTPUT_KEYS.values(), 'response', 'status_code', 'error'])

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
  if (typeOf(node) !== 'tool') return typeOf(node) === 'report' && key === 'lang'
  if (isObject(node.args) && Object.hasOwn(node.args, key)) return false
  return !USUAL_OUTPUTS.has(key) || String(node.tool_name).startsWith('mcp.')
}

const keysRead = cachedByNode((node) => {
  const code = codeOf(node)
  const texts = [...templatesOf(node).map(({ text }) => text), code?.source ?? '']
  const mapped = isObject(node.inputs_mapping) ? Object.values(node.inputs_mapping).map(String) : []
  const paths = [
    ...(isCall(node) ? (mapped.length > 0 ? mapped : ['$']) : []),
    ...(isRouter(node) ? [selectKeyOf(node)] : []),
    ...(takesList(node) ? [String(node.over)] : []),
  ]
  const roots = [...readsOf(node), ...paths.map((path) => mappedRead(path, ''))].map(({ path }) => path[0])
  const all =
    roots.includes(undefined) ||
    namespaceKeyOf(node) !== null ||
    (languageOf(node) !== null && (!code || code.tooDeep)) ||
    texts.some((text) => /\b(inputs|get_path)\b/.test(text.replace(PLAIN_READ, '')))
  return { keys: new Set(roots), all }
})
