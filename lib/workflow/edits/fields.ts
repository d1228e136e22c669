import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import type { Definition, WorkflowEdge } from '../definition'

// Through Map and fromEntries, never by assignment, so that `__proto__` is a key like any other.

export interface FieldEdit {
  set: JsonObject
  unset?: string[]
}

/** A side is `undefined` where the field is absent. */
export const fieldChangeSchema = z.object({
  key: z.string(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
})
export type FieldChange = z.infer<typeof fieldChangeSchema>

export function withFields<Item extends object>(item: Item, { set, unset = [] }: FieldEdit): Item {
  const fields = new Map<string, unknown>(Object.entries(item))
  for (const key of unset) fields.delete(key)
  for (const [key, value] of Object.entries(set)) {
    if (value === undefined) fields.delete(key)
    else fields.set(key, value)
  }
  return Object.fromEntries(fields) as Item
}

export function keysOf({ set, unset = [] }: FieldEdit): string[] {
  return [...Object.keys(set), ...unset]
}

export function ownValue(item: object, key: string): unknown {
  return Object.hasOwn(item, key) ? (item as JsonObject)[key] : undefined
}

/** The order of keys inside a value counts: it is the order of a form's rows. */
export function changedFields(a: object, b: object): FieldChange[] {
  if (a === b) return []
  return [...new Set([...Object.keys(b), ...Object.keys(a)])]
    .map((key) => ({ key, before: ownValue(a, key), after: ownValue(b, key) }))
    .filter(({ before, after }) => before !== after && JSON.stringify(before) !== JSON.stringify(after))
}

export function editFor(changes: FieldChange[]): FieldEdit {
  const unset = changes.filter(({ after }) => after === undefined).map(({ key }) => key)
  const set = changes.filter(({ after }) => after !== undefined).map(({ key, after }) => [key, after])
  return { set: Object.fromEntries(set), ...(unset.length > 0 && { unset }) }
}

/** Everything but the graph. */
export function settingsOf({ nodes: _nodes, edges: _edges, ...settings }: Definition): JsonObject {
  return settings
}

// An id holds no control character, and JSON escapes a label's, so a tab can separate them.

export function pairKey({ from, to }: Pick<WorkflowEdge, 'from' | 'to'>): string {
  return `${from}\t${to}`
}

/** What tells one edge from another: its ends and its label. */
export function edgeKey(edge: Pick<WorkflowEdge, 'from' | 'to' | 'label'>): string {
  return `${pairKey(edge)}\t${JSON.stringify(edge.label ?? null)}`
}
