import type { Phrase } from '@/lib/base/language'
import { db } from '@/lib/platform/db/client'
import { buildGraph, type Graph } from '@/lib/workflow/graph'
import { nameOf } from '@/lib/workflow/translations'
import { loadRevision } from './revisions'

/** In characters of stored JSON. */
const MOST_KEPT = 4_000_000

// By client, since a process may open one database after another.
const caches = new WeakMap<object, { graphs: Map<string, Graph>; length: number }>()

/** A committed revision, which never changes, so its runs share one frozen copy. */
export async function runnableAt(workflowId: string, revision: number): Promise<Graph> {
  const cache = caches.get(db()) ?? { graphs: new Map(), length: 0 }
  caches.set(db(), cache)
  const key = `${revision}:${workflowId}`
  const kept = cache.graphs.get(key)
  if (kept) return kept
  const { definition, replayed } = await loadRevision(workflowId, revision)
  const graph = buildGraph(frozen(definition))
  if (cache.length > MOST_KEPT) Object.assign(cache, { graphs: new Map(), length: 0 })
  cache.graphs.set(key, graph)
  cache.length += replayed.snapshotLength + replayed.length
  return graph
}

export async function runnableName(workflowId: string, revision: number): Promise<Phrase> {
  return nameOf((await runnableAt(workflowId, revision)).definition)
}

function frozen<Value extends object>(root: Value): Value {
  const parts: unknown[] = [root]
  for (const part of parts) {
    if (typeof part !== 'object' || part === null) continue
    for (const inner of Object.values(Object.freeze(part))) parts.push(inner)
  }
  return root
}
