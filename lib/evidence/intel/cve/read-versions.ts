import type { JsonObject } from '@/lib/base/json'
import { listOf, objectOf, textOf } from '@/lib/base/loose-json'
import { branchOf, readVersion } from '@/lib/evidence/matching/versions/generic'
import type { VersionBound, VersionRange } from '@/lib/evidence/model/vulnerability'
import {
  areCommits,
  between,
  compareVersions,
  isPlaceholder,
  isVersion,
  lowerBound,
  readVersionText,
  upperBound,
} from './version-text'

export interface Versions {
  affected: VersionRange[]
  unaffected: VersionRange[]
  /** Affected ranges of commits, which say nothing about release numbers. */
  commits: VersionRange[]
  fixedIn: string[]
  /** Ranges that the record leaves open. `text` is how `affected` shows each, if it does. */
  undecided: { range: VersionRange; text: string | null }[]
}

/** Reads the `versions` list of one product in a CVE record. */
export function readVersions(list: unknown): Versions {
  const versions: Versions = { affected: [], unaffected: [], commits: [], fixedIn: [], undecided: [] }
  const entries = readEntries(list)
  const steps = openEndedSteps(entries)
  const [first, ...later] = [...steps.values()].sort(byVersion)
  if (first) walk({ version: first.at, inclusive: true }, null, first.status, later, versions)
  for (const entry of entries) if (!steps.has(entry)) readEntry(entry, versions)
  return versions
}

/** A list of overlapping ">= x" entries is a list of the points where the status changes. */
function openEndedSteps(entries: Entry[]): Map<Entry, Change> {
  const steps = new Map<Entry, Change>()
  for (const entry of entries) {
    const at = /^>= ?(.+)/.exec(entry.start)?.[1]
    const isPlain = entry.end === null && entry.changes.length === 0 && entry.status !== 'unknown'
    if (at && isVersion(at) && isPlain) steps.set(entry, { at, status: entry.status })
  }
  return [...steps.values()].some((step) => step.status === 'affected') ? steps : new Map()
}

function readEntry(entry: Entry, versions: Versions): void {
  const { start, end, status, changes } = entry
  const saysNothing = isPlaceholder(start) && isPlaceholder(end ?? '') && changes.length === 0
  if (saysNothing) return
  if (entry.isGit && !/\d\.\d/.test(`${start} ${end}`)) {
    if (status !== 'unaffected')
      versions.commits.push({ kind: 'unreadable', text: `git ${asText(entry)}`, isCommits: true })
    return
  }
  const ranges = readEntryRanges(entry)
  const [only] = ranges.length === 1 ? ranges : []
  if (changes.length === 0) {
    for (const range of ranges) add(range, status, versions, asText(entry))
    // "From 1.2 through 1.2" is one version as written, and is how some publishers say "up to 1.2".
    if (status === 'affected' && start === end && only?.kind === 'exact') {
      const range: VersionRange = { kind: 'between', from: null, to: { version: start, inclusive: false } }
      versions.undecided.push({ range, text: null })
    }
    // A "<" in place of the bound leaves it open whether the version is the fix or the first to be affected.
    if (status === 'affected' && end === '<' && isVersion(start))
      versions.undecided.push({ range: { kind: 'exact', version: start }, text: null })
    const several = status === 'affected' && !entry.inclusive && only?.kind === 'between'
    if (several && end?.includes(',')) versions.fixedIn.push(...endsOf(end))
  } else if (only && only.kind !== 'unreadable' && changes.every((change) => isVersion(change.at))) {
    const from = only.kind === 'exact' ? { version: only.version, inclusive: true } : only.from
    walk(from, only.kind === 'exact' ? null : only.to, status, changes.toSorted(byVersion), versions)
  } else {
    const steps = changes.map((change) => `${change.at}: ${change.status}`).join(', ')
    versions.affected.push(...listCertain({ ...entry, end: null }), {
      kind: 'unreadable',
      text: `${asText(entry)} (${status}; ${steps})`,
    })
  }
}

function readEntryRanges(entry: Entry): VersionRange[] {
  const { start, end, inclusive } = entry
  if (end === null) return isPlaceholder(start) ? [] : readVersionText(start)
  // Some publishers put the operator in the bound and the bound in `version`.
  if (/^<=?$/.test(end)) return readVersionText(`${end} ${start}`)
  // "From 1.2, below 1.2" is empty as written, and is how many publishers say "below 1.2".
  const isOpen = isPlaceholder(start) || (isVersion(start) && compareVersions(start, end) === 0 && !inclusive)
  const from = isOpen ? null : lowerBound(start)
  const to = isPlaceholder(end) ? null : upperBound(endsOf(end).at(-1) ?? end, inclusive)
  // A bound that is missing may widen what is affected, but never what is safe.
  const overreaches = entry.status === 'unaffected' && (isPlaceholder(start) || isPlaceholder(end))
  const range = !overreaches && between(from, to)
  return range ? [range] : [...listCertain(entry), { kind: 'unreadable', text: asText(entry) }]
}

/** The ends of an affected range are affected, even if the range as a whole makes no sense. */
function listCertain({ start, end, inclusive, status }: Entry): VersionRange[] {
  const ends = status === 'affected' ? [start, inclusive ? (end ?? '') : ''] : []
  return ends
    .filter((version) => isVersion(version) && lowerBound(version))
    .map((version) => ({ kind: 'exact', version }))
}

/** The versions of a bound that holds several, lowest first. */
function endsOf(end: string): string[] {
  const ends = end.split(/ ?, ?/)
  return ends.every(isVersion) ? ends.sort(compareVersions) : []
}

function walk(
  start: VersionBound | null,
  end: VersionBound | null,
  firstStatus: string,
  changes: Change[],
  versions: Versions,
): void {
  let [from, status, wasAffected] = [start, firstStatus, firstStatus === 'affected']
  const close = (to: VersionBound | null): void => {
    const range = between(from, to)
    if (range) add(range, status, versions, `${from?.version ?? '0'} – ${to?.version ?? '*'}`)
    // The record calls its first version affected, and puts the fix no later.
    else if (from && from === start && status === 'affected')
      versions.undecided.push({ range: { kind: 'exact', version: from.version }, text: null })
  }
  for (const [index, change] of changes.entries()) {
    if (change.status === 'unaffected' && wasAffected) versions.fixedIn.push(change.at)
    if (change.status === status) {
      if (status === 'unaffected' && wasAffected) leaveOpen(changes[index - 1]?.at ?? '', change.at, versions)
      continue
    }
    close({ version: change.at, inclusive: false })
    from = { version: change.at, inclusive: true }
    status = change.status
    wasAffected ||= status === 'affected'
  }
  close(end)
}

/**
 * Two fixes in a row are fixes on two branches. The record cannot say where the second branch starts,
 * so its earlier releases stay in doubt.
 */
function leaveOpen(earlier: string, fix: string, versions: Versions): void {
  const [, branch, separator, last] = /^(.*?\d)(\D+)(\d+)$/.exec(fix) ?? []
  const text = last === '0' ? null : `${branch ?? ''}${separator === '.' ? '.x' : ''} < ${fix}`.trim()
  if (text !== null) versions.affected.push({ kind: 'unreadable', text })
  const fixed = readVersion(earlier)
  const { series = '', numbers = [] } = fixed ? branchOf(fixed) : {}
  const version = fixed ? `${series}${numbers.join('.')}.*` : earlier
  const isSameBranch = fix.toLowerCase().startsWith(version.slice(0, -1))
  const from = { version: isSameBranch ? earlier : version, inclusive: false }
  versions.undecided.push({ range: { kind: 'between', from, to: { version: fix, inclusive: false } }, text })
}

function add(range: VersionRange, status: string, versions: Versions, text: string): void {
  if (status === 'unaffected') versions.unaffected.push(range)
  else if (status !== 'affected') {
    versions.affected.push({ kind: 'unreadable', text: `${text} (?)` })
    if (range.kind !== 'unreadable') versions.undecided.push({ range, text: `${text} (?)` })
  } else {
    versions.affected.push(range)
    if (range.kind === 'between' && range.to?.inclusive === false) versions.fixedIn.push(range.to.version)
  }
}

function asText({ start, end, inclusive }: Entry): string {
  if (end === null) return start
  return `${isPlaceholder(start) ? '' : `${start} `}${inclusive ? '<=' : '<'} ${end}`
}

/** Where a version is listed both ways, "affected" comes last and so holds. */
function byVersion(a: Change, b: Change): number {
  return compareVersions(a.at, b.at) || Number(a.status === 'affected') - Number(b.status === 'affected')
}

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

function readEntries(list: unknown): Entry[] {
  return joinHalves(listOf(list).map(readVersionEntry))
}

function readVersionEntry(item: unknown): Entry {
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
