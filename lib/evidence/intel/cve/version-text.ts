import type { VersionBound, VersionRange } from '@/lib/evidence/model/vulnerability'

const VERSION =
  /^[a-z]{0,3}\d[\w.+~:()-]*( (p|sp|u|su|sr|mr|ap|update|patch|build|hf|hotfix|cu|r|rc|beta|alpha|eap) ?\d[\w.]*)*$/i
const COMMIT = /^(?=.*[a-f])[0-9a-f]{7,64}$/
/** "1.0-1.4" may be a range or one package release. */
const TWO_JOINED = /^v?\d+(\.\d+)+-v?\d+(\.\d+)+$/i
const WILDCARD = /(\.[*x])+$/i
const PRE_RELEASE = /^(alpha|beta|rc|cr|m|milestone|pre|preview|dev|snapshot|eap)$/

const EVERY_VERSION: VersionRange = { kind: 'between', from: null, to: null }

export function isPlaceholder(text: string): boolean {
  return /^(n\/?a|unspecified|unknown|none|not applicable|[-_?]|)$/i.test(text)
}

export function isVersion(text: string): boolean {
  return VERSION.test(text) && !COMMIT.test(text) && !WILDCARD.test(text)
}

/** One of them must be long enough that no release is numbered so. */
export function areCommits(texts: string[]): boolean {
  return texts.every((text) => COMMIT.test(text)) && texts.some((text) => text.length >= 12)
}

function isBranch(text: string): boolean {
  return WILDCARD.test(text) && isVersion(text.replace(WILDCARD, ''))
}

/** Orders the versions of one product in one record. Too rough to decide whether a host is affected. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [splitRoughly(a), splitRoughly(b)]
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [x, y] = [left[index] ?? '0', right[index] ?? '0']
    // Beside a release candidate, Python's a and b are its alpha and beta.
    if (/^([ab]rc|rc[ab])$/.test(x + y)) return x === 'rc' ? 1 : -1
    const order =
      rankRoughly(x) - rankRoughly(y) || (/^\d/.test(y) || /^\d/.test(x) ? 0 : x.localeCompare(y, 'en'))
    if (order) return order
  }
  return 0
}

function splitRoughly(version: string): string[] {
  return (
    version
      .toLowerCase()
      .replace(/^v/, '')
      .match(/\d+|[a-z]+|\*/g) ?? []
  )
}

// 2.0-rc1 < 2.0 < 2.0-h1 < 2.0.1 < 2.0.*
function rankRoughly(part: string): number {
  if (part === '*') return Number.MAX_VALUE
  if (/^\d/.test(part)) return Number(part)
  return PRE_RELEASE.test(part) ? -1 : 0.5
}

/** `null` is unbounded and `undefined` is unreadable. */
export function lowerBound(text: string, inclusive = true): VersionBound | null | undefined {
  if (text === '*' || /^0(\.0)*$/.test(text)) return null
  if (isBranch(text) && inclusive) return { version: text.replace(WILDCARD, '.0'), inclusive }
  return isVersion(text) ? { version: text, inclusive } : undefined
}

/** As `lowerBound`. The end of a branch, `2.426.*`, is inclusive because no such release exists. */
export function upperBound(text: string, inclusive: boolean): VersionBound | null | undefined {
  if (isBranch(text)) return { version: text.replace(WILDCARD, '.*'), inclusive: true }
  if (text.endsWith('*')) return null
  return isVersion(text) ? { version: text, inclusive } : undefined
}

export function between(
  from: VersionBound | null | undefined,
  to: VersionBound | null | undefined,
): VersionRange | null {
  if (from === undefined || to === undefined) return null
  if (!from || !to) return { kind: 'between', from, to }
  const order = compareVersions(from.version, to.version)
  if (from.version === to.version) {
    return from.inclusive && to.inclusive ? { kind: 'exact', version: to.version } : null
  }
  return order > 0 ? null : { kind: 'between', from, to }
}

/** Reads a `version` that stands alone, where publishers write whole ranges and lists as text. */
export function readVersionText(written: string): VersionRange[] {
  const text = written.replace(/\s+/g, ' ').replace(/≤|=</g, '<=').replace(/≥|=>/g, '>=')
  const whole = readRange(text)
  if (whole) return [whole]
  const parts = text.split(/ ?(?:\|\||;|,) ?/)
  const ranges = parts.map(readRange).filter((range) => range !== null)
  // In ">= 1, < 2, >= 3" the parts are halves of ranges, not ranges.
  const isList = ranges.length === parts.length && !parts.some((part) => /^>[^<]*$/.test(part))
  return isList ? ranges : [{ kind: 'unreadable', text: written }]
}

function readRange(written: string): VersionRange | null {
  if (/^(\*|all|all versions?)$/i.test(written)) return EVERY_VERSION
  const text = written
    .replace(/^(all )?versions? /i, '')
    .replace(/^(?:prior to|before|earlier than|below) (?:version )?/i, '< ')
    .replace(/^(?:up to and including|through) (?:version )?/i, '<= ')
    .replace(/^(\S+) (?:and|or) (?:earlier|prior|below|before|older|lower)$/i, '<= $1')
    .replace(/^(\S+) (?:and|or) (?:later|above|newer|higher)$/i, '>= $1')
    .replace(/^([^\s<>]+) (?:-|–|~|to|through) (\S+)$/i, '>= $1, <= $2')
    .replace(/^([^\s<>]+) (?:before|prior to) (\S+)$/i, '>= $1, < $2')
    .replace(/^==? ?/, '')
  const bounds = /^(?:>(=?) ?([^<>,]*?[^<>, ]))?(?:(?:^|,? ?| and )<(=?) ?([^<>,]+))?$/.exec(text)
  if (bounds && text !== '') {
    const [, fromEqual, from, toEqual, to] = bounds
    return between(from ? lowerBound(from, !!fromEqual) : null, to ? upperBound(to, !!toEqual) : null)
  }
  if (isBranch(text)) return between(lowerBound(text), upperBound(text, true))
  return isVersion(text) && text !== '0' && !TWO_JOINED.test(text) ? { kind: 'exact', version: text } : null
}
