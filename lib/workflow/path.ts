import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'

/** `hosts.0.ip` or `$.hosts.0.ip` as its parts; `$` alone has none and means the whole payload. */
export function pathParts(path: string): string[] {
  return path === '$' ? [] : path.replace(/^\$\./, '').split('.')
}

/** The value at a path, or `undefined`. A stored `null` is a value. */
export function getPath(data: unknown, path: string): unknown {
  return pathParts(path).reduce((value, part) => {
    if (Array.isArray(value)) return /^\d+$/.test(part) ? value[Number(part)] : undefined
    return isObject(value) && Object.hasOwn(value, part) ? value[part] : undefined
  }, data)
}

// A mapping is `{name: path}`. A path that ends in `?` is optional: where it has no value, it gives `null`.

export function isOptional(path: string): boolean {
  return path.endsWith('?')
}

export function withoutMark(path: string): string {
  return isOptional(path) ? path.slice(0, -1) : path
}

type LookUp = (path: string) => unknown

/** `undefined` if a required path has no value. A key may itself end in `?`, as a form's questions do. */
export function mappedValue(path: string, lookUp: LookUp): unknown {
  const value = lookUp(path)
  return value === undefined && isOptional(path) ? (lookUp(withoutMark(path)) ?? null) : value
}

/** Refuses a required path with no value: as `null`, a typing slip would read as "nothing found". */
export function mappedValues(mapping: [name: string, path: string][], lookUp: LookUp): JsonObject {
  const entries = mapping.map(([name, path]) => ({ name, path, value: mappedValue(path, lookUp) }))
  const [first, ...others] = entries.filter(({ value }) => value === undefined)
  if (!first) return Object.fromEntries(entries.map(({ name, value }) => [name, value]))
  const { name, path } = first
  const more = others.slice(0, 10).map((each) => `“${each.path}”`)
  throw new AppError('missing-value', {
    en: `The mapping takes “${name}” from “${path}”, which has no value here.${more.length > 0 ? ` Nor has ${more.join(', ')}.` : ''} Correct the path or, if the value may be absent, write “${path}?” to pass null.`,
    zh: `映射中的“${name}”取自“${path}”，但该路径在此处没有值。${more.length > 0 ? `${more.join('、')}也没有值。` : ''}请更正路径；如果该值可以缺失，请写作“${path}?”，缺失时传递 null。`,
  })
}
