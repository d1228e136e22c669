import { DAY_MS } from '@/lib/base/time'
import type { SearchHost } from '@/lib/evidence/searches/model'
import type { FileFacts } from './scan'

export type Span = Pick<FileFacts, 'from' | 'to'>

export function spanOf(files: Span[]): Span {
  return files.reduce((all, { from, to }) => ({ from: Math.min(all.from, from), to: Math.max(all.to, to) }))
}

/** The first stretch of a day or more in `whole` that no file has, as when a rotated log was left out. */
export function findGap(files: Span[], whole: Span): Span | null {
  let reached = whole.from
  for (const { from, to } of [...files.toSorted((a, b) => a.from - b.from), { ...whole, from: whole.to }]) {
    if (from - reached >= DAY_MS) return { from: reached, to: from }
    reached = Math.max(reached, to)
  }
  return null
}

/**
 * Those that the uploader named, and those that the records name. A host whose own files span less than the
 * upload does is left out, or another's longer log would vouch for it.
 */
export function listCoveredHosts(
  files: FileFacts[],
  requested: SearchHost[],
  declared: SearchHost[],
): SearchHost[] {
  const whole = spanOf(files)
  const isDeclared = new Set(declared.map(({ name }) => name))
  const hosts = new Map([...declared, ...requested].map((host) => [host.name, host]))
  return [...hosts.values()].filter(({ name }) => {
    const own = files.filter(({ hosts }) => hosts.has(name) || (hosts.size === 0 && isDeclared.has(name)))
    return own.length === 0 ? isDeclared.has(name) : own.length === files.length || !findGap(own, whole)
  })
}
