import { type JsonObject, jsonEqual } from '@/lib/base/json'
import type { WorkflowEdge } from '../definition'
import type { Vertex } from '../graph'
import { getPath, pathParts, withoutMark } from '../path'

/** One act of writing: the run's input, a step, or an edge's mapping. Later ones have higher serials. */
export interface Write {
  serial: number
  after: Write[]
  /** The node whose step or edge it is. */
  by?: Vertex
}

/** Independent writes of unequal values. */
export interface Conflict {
  key: string
  writers: Vertex[]
}

/** The values on their way along an edge. Each remembers who wrote it. */
export interface Payload {
  /** Has no prototype, so that any key is only a key. */
  values: JsonObject
  writers: Map<string, Write>
  latest: Write
}

export function emptyPayload(latest: Write): Payload {
  return { values: Object.create(null), writers: new Map(), latest }
}

export function writeInto(payload: Payload, values: JsonObject, write: Write): void {
  for (const [key, value] of Object.entries(values)) {
    payload.values[key] = value
    payload.writers.set(key, write)
  }
  payload.latest = write
}

export function copyPayload({ values, writers, latest }: Payload): Payload {
  return { values: Object.assign(Object.create(null), values), writers: new Map(writers), latest }
}

export function hasMapping(edge: WorkflowEdge): boolean {
  return Object.keys(edge.mapping ?? {}).length > 0
}

/** Keeps only the mapped keys. `fallback` is searched for a path that the payload does not have. */
export function mapPayload(
  payload: Payload,
  edge: WorkflowEdge,
  write: Write,
  fallback: JsonObject,
): Payload {
  const mapped = emptyPayload(write)
  const lookUp = (path: string): unknown => {
    const found = path === '$' ? { ...payload.values } : getPath(payload.values, path)
    return found === undefined ? getPath(fallback, path) : found
  }
  for (const [key, path] of Object.entries(edge.mapping ?? {})) {
    const exact = lookUp(path)
    const value = exact === undefined ? lookUp(withoutMark(path)) : exact
    // As in Flocks. The key is absent, not null, so a template or a list that needs it fails.
    if (value === undefined) continue
    const parts = pathParts(withoutMark(path))
    const passedOn = parts.length === 1 && parts[0] === key
    mapped.values[key] = value
    mapped.writers.set(key, (passedOn && payload.writers.get(key)) || write)
  }
  return mapped
}

/**
 * Joins payloads, given in the order of their source ids. A write beats any write upstream of it;
 * of independent writes the last wins, and the keys where they differ are the conflicts.
 */
export function mergePayloads(payloads: Payload[], write: Write): { merged: Payload; conflicts: Conflict[] } {
  const offers = new Map<string, Map<Write, unknown>>()
  for (const { values, writers } of payloads) {
    for (const [key, writer] of writers) {
      const offered = offers.get(key) ?? new Map<Write, unknown>()
      offered.delete(writer)
      offers.set(key, offered.set(writer, values[key]))
    }
  }
  const merged = emptyPayload(write)
  const conflicts: Conflict[] = []
  for (const [key, offered] of offers) {
    const stale = offered.size > 1 ? upstreamOf([...offered.keys()]) : null
    const fresh = [...offered].filter(([writer]) => !stale?.has(writer))
    for (const [writer, value] of fresh) {
      merged.values[key] = value
      merged.writers.set(key, writer)
    }
    if (fresh.some(([, value]) => !jsonEqual(value, merged.values[key])))
      conflicts.push({ key, writers: fresh.flatMap(([{ by }]) => by ?? []) })
  }
  return { merged, conflicts }
}

/** What lies upstream of any of the writes, back to the oldest of them. */
function upstreamOf(writes: Write[]): Set<Write> {
  const oldest = Math.min(...writes.map(({ serial }) => serial))
  const seen = new Set(writes.flatMap(({ after }) => after))
  for (const write of seen) {
    if (write.serial > oldest) for (const earlier of write.after) seen.add(earlier)
  }
  return seen
}
