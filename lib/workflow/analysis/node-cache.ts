import type { WorkflowNode } from '../definition'

/** An edit replaces the nodes that it changes and shares the rest, so what was read from a node stays true. */
export function cachedByNode<Result extends object>(
  read: (node: WorkflowNode) => Result,
): (node: WorkflowNode) => Result {
  const cache = new WeakMap<WorkflowNode, Result>()
  return (node) => {
    const cached = cache.get(node)
    if (cached) return cached
    const result = read(node)
    cache.set(node, result)
    return result
  }
}
