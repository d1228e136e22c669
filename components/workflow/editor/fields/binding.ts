import { readJson } from '@/components/ui/read-json'
import { isObject, type JsonObject } from '@/lib/base/json'

/** Sets the given keys of some object. `undefined` takes a key away. */
export type Patch = (values: JsonObject) => void

export interface Bound<Value = unknown> {
  /** Whatever the file holds, which may be of the wrong type. */
  value: unknown
  onChange: (value: Value | undefined) => void
}

export function bind(owner: JsonObject, patch: Patch): (key: string) => Bound {
  return (key) => ({
    value: Object.hasOwn(owner, key) ? owner[key] : undefined,
    onChange: (value) => patch({ [key]: value }),
  })
}

/** A patch as an edit operation has it. */
export function changeOf(values: JsonObject): { set: JsonObject; unset?: string[] } {
  const unset = Object.keys(values).filter((key) => values[key] === undefined)
  return { set: patched({}, values), ...(unset.length > 0 && { unset }) }
}

export function patched(owner: JsonObject, values: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries({ ...owner, ...values }).filter(([, value]) => value !== undefined),
  )
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value)
}

/** Text that is no JSON becomes a list's only item, so that it is not lost. Blank text is `undefined`. */
export function asJson(text: string): unknown {
  const read = readJson(text, '')
  return read.ok && typeof read.value !== 'string' ? read.value : [text]
}

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {})
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
