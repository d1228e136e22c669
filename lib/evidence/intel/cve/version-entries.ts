import type { JsonObject } from '@/lib/base/json'
import { listOf, objectOf, textOf } from '@/lib/base/loose-json'
import { areCommits, compareVersions, isPlaceholder, isVersion } from './version-text'

/** One item of a `versions` list, with its publisher's habits evened out. */
export interface Entry {
  start: string
  end: string | null
  inclusive: boolean
  status: string
  isGit: boolean
  changes: Change[]
}

export interface Change {
  at: string
  status: string
}

export function readEntries(list: unknown): Entry[] {
  return joinHalves(listOf(list).map(entryOf))
}

function entryOf(item: unknown): Entry {
  const json: JsonObject = typeof item === 'string' ? { version: item } : objectOf(item)
  const read = (value: unknown): string | null =>
    textOf(typeof value === 'number' ? String(value) : value)
      ?.normalize('NFKC')
      .replace(/\\(?=\W)|[.。]$| \(?(x64|win64|64-?bit)\)?$/gi, '') ?? null
  const statusOf = (value: unknown): string => read(value)?.toLowerCase() ?? 'unknown'
  const below = read(json.lessThan)
  const bound = below ?? read(json.lessThanOrEqual)
  // Some publishers repeat the operator in the bound.
  const [, operator, end = null] = bound === null ? [] : (/^(<=? ?(?=v?\d))?(.*)/is.exec(bound) ?? [])
  const written = read(json.version) ?? ''
  const start = end !== null && json.status === 'affected' ? findStart(written, end) : written
  // With this type the bound is a build of the release in `version`: 13.1, below 49.15.
  const isBuild = json.versionType === 'patch' && end !== null && isVersion(start) && /^\d+\.\d+$/.test(end)
  const isPatch = isVersion(start) && /^p\d+$/.test(end ?? '') && !/^p/.test(start)
  const named = [start, end ?? ''].filter((part) => !isPlaceholder(part) && !/^[0*]$/.test(part))
  return {
    start,
    end: isPatch || (isBuild && end.split('.')[0] !== start.split('.')[0]) ? `${start}-${end}` : end,
    inclusive: below === null || operator?.includes('=') === true,
    status: statusOf(json.status),
    isGit: json.versionType === 'git' || areCommits(named),
    changes: listOf(json.changes)
      .map(objectOf)
      .map((change) => ({ at: read(change.at) ?? '', status: statusOf(change.status) })),
  }
}

/** A range may start at words: "earlier", "next of 1.3", "Acme Server 9.x", "2019 (14.0)". */
function findStart(written: string, end: string): string {
  const major = /^v?(\d+)\./i.exec(end)?.[1]
  // The edition of 2020 is numbered 20.x.
  if (major && written === `20${major}`) return `${major}.0`
  // With three numbers the x would be one of OpenSSL's letters.
  if (/^\d+\.\d+x$/i.test(written)) return written.slice(0, -1)
  if (isVersion(written) || isPlaceholder(written)) return written
  // Some publishers repeat the range, or an operator, in its start.
  const [, operator, bound = ''] = /^([<>])=? ?(\S+)$/.exec(written) ?? []
  if (operator === '>' && isVersion(bound)) return bound
  if (operator === '<' && bound === end) return '0'
  const series = /^(\d+)[.-](\d+) series$/i.exec(written)
  if (series) return series.slice(1).join('.')
  if (/^\p{L}[\p{L} /()-]*$/u.test(written) && isVersion(end)) return '0'
  if (/\b(before|prior|below|to|than)\b/i.test(written)) return written
  const [, inWords, inBrackets] =
    /^[a-z][a-z -]+ (\d+(?:\.[\dx]+)*)$|^\d{4} \((\d+\.\d+)\)$/i.exec(written) ?? []
  return inWords ?? inBrackets ?? written
}

/** Records converted from the older format split one range into "from 1.2" and "below 1.5". */
function joinHalves(entries: Entry[]): Entry[] {
  const join = (low: Entry | undefined, high: Entry | undefined): Entry | null => {
    if (!low || !high || low.end === null || high.end === null || low.status !== high.status) return null
    const areHalves = isPlaceholder(low.end) && isPlaceholder(high.start)
    const fit = isVersion(low.start) && isVersion(high.end) && compareVersions(low.start, high.end) < 0
    return areHalves && fit ? { ...high, start: low.start, changes: [...low.changes, ...high.changes] } : null
  }
  const reversed = entries.length === 2 && join(entries[1], entries[0])
  if (reversed) return [reversed]
  const joined: Entry[] = []
  for (const entry of entries) {
    const whole = join(joined.at(-1), entry)
    if (whole) joined.pop()
    joined.push(whole ?? entry)
  }
  return joined
}
