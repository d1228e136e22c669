import { isObject } from '@/lib/base/json'
import type { Definition, WorkflowEdge, WorkflowNode } from '../definition'
import { findNodeType, findSetting } from '../vocabulary'
import { codeOf, mapMembers, mapTemplates } from './node-texts'
import { DEFAULT_NAMESPACE_KEY, namespaceKeyOf } from './node-values'
import { type Renaming, renameInCode, renameInPath, renameInTemplate } from './rename-in-text'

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
