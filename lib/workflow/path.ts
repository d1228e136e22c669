import { isObject } from '@/lib/base/json'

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
