import { compare, valid } from '@renovatebot/pep440'
import {
  compareDigits,
  compareLists,
  compareNumbers,
  compareText,
  compareWordsFirst,
  isDigits,
  type Order,
} from './order'
import { alpine, debian, rpm } from './system-packages'

/** npm, Go, crates.io, Hex and Pub. */
export const semver: Order = {
  reads: (version) => /^v?\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/.test(version),
  compare(a, b) {
    const [left, right] = [parseSemver(a), parseSemver(b)]
    return compareNumbers(left.numbers, right.numbers) || comparePreReleases(left.pre, right.pre)
  },
}

function parseSemver(version: string): { numbers: string[]; pre: string[] } {
  const [, numbers = '', pre] = /^v?([\d.]*)(?:-([^+]*))?/.exec(version) ?? []
  return { numbers: numbers.split('.'), pre: pre?.split('.') ?? [] }
}

function comparePreReleases(a: string[], b: string[]): number {
  if (a.length === 0 || b.length === 0) return b.length - a.length
  return compareLists(a, b, (x, y) => {
    if (x === undefined || y === undefined) return x === undefined ? -1 : 1
    if (isDigits(x) !== isDigits(y)) return isDigits(x) ? -1 : 1
    return isDigits(x) ? compareDigits(x, y) : compareText(x, y)
  })
}

/** Semantic versions with up to four numbers, whatever their case. */
export const nuget: Order = {
  reads: (version) => /^\d+(\.\d+){0,3}(-[\w.-]+)?(\+[\w.-]+)?$/.test(version),
  compare: (a, b) => semver.compare(a.toLowerCase(), b.toLowerCase()),
}

const isPep440 = (version: string): boolean => valid(version) !== null

/** PEP 440. Versions from before it sort below all others, as in pip. */
export const pypi: Order = {
  reads: isPep440,
  compare(a, b) {
    if (isPep440(a) !== isPep440(b)) return isPep440(a) ? 1 : -1
    if (isPep440(a)) return compare(a, b)
    return compareLists(splitLegacyPython(a), splitLegacyPython(b), (x = '', y = '') =>
      compareWordsFirst(x, y),
    )
  },
}

function splitLegacyPython(version: string): string[] {
  return version.toLowerCase().match(/\d+|[a-z]+/g) ?? []
}

/** Any word makes a pre-release. */
export const rubygems: Order = {
  reads: (version) => /^\d+(\.[0-9a-z]+)*$/i.test(version),
  compare: (a, b) =>
    compareLists(splitGemVersion(a), splitGemVersion(b), (x = '0', y = '0') => compareWordsFirst(x, y)),
}

function splitGemVersion(version: string): string[] {
  // Zeros before the first word do not count: 1.0.a is 1.a.
  return version.replace(/^([\d.]*?)(\.0+)+(?=\.?[a-z])/i, '$1').match(/\d+|[a-z]+/gi) ?? []
}

/** By their first letters, earliest first. `#` stands for any number, and other words come before them all. */
const STAGES = ['dev', 'a', 'b', 'rc', '#', 'p']

/** PHP's `version_compare`. */
export const packagist: Order = {
  reads: (version) => /^v?\d+(\.\d+)*([._-]?(dev|alpha|a|beta|b|rc|patch|pl|p)[.\d]*)?$/i.test(version),
  compare: (a, b) => compareLists(splitPhpVersion(a), splitPhpVersion(b), comparePhpParts),
}

function splitPhpVersion(version: string): string[] {
  return (
    version
      .toLowerCase()
      .replace(/^v/, '')
      .match(/\d+|[a-z]+|#/g) ?? []
  )
}

function rankPhpStage(part: string): number {
  return STAGES.findIndex((stage) => (isDigits(part) ? '#' : part).startsWith(stage))
}

function comparePhpParts(a: string | undefined, b: string | undefined): number {
  if (a === undefined) return -comparePhpParts(b ?? '#', undefined)
  if (b === undefined) return isDigits(a) ? 1 : rankPhpStage(a) - rankPhpStage('#')
  return isDigits(a) && isDigits(b) ? compareDigits(a, b) : rankPhpStage(a) - rankPhpStage(b)
}

/** Earliest first. The empty one is the release, and any other word comes after them all. */
const QUALIFIERS = ['alpha', 'beta', 'milestone', 'rc', 'snapshot', '', 'sp']
const SPELLINGS = new Map(Object.entries({ ga: '', final: '', release: '', cr: 'rc' }))
const BEFORE_A_NUMBER = new Map(Object.entries({ a: 'alpha', b: 'beta', m: 'milestone' }))

export const maven: Order = {
  reads: (version) => /^\d[\w.+-]*$/.test(version),
  compare: (a, b) =>
    compareLists(groupMavenItems(a), groupMavenItems(b), (x = [], y = []) =>
      compareLists(x, y, compareMavenItems),
    ),
}

/** A hyphen or a word starts a group, and so does a number that touches a word. Zeros at its end are dropped. */
function groupMavenItems(version: string): string[][] {
  const text = version.toLowerCase().replace(/(?<=^|[.-])(?=[.-])/g, '0')
  const groups: string[][] = [[]]
  for (const { 0: whole, 1: separator, 2: item = '', index } of text.matchAll(/([.-]?)(\d+|[^\d.-]+)/g)) {
    if (index > 0 && (separator !== '.' || !isDigits(item))) groups.push([])
    const short = isDigits(text.charAt(index + whole.length)) ? BEFORE_A_NUMBER.get(item) : undefined
    groups.at(-1)?.push(/^0+$/.test(item) ? '' : (short ?? SPELLINGS.get(item) ?? item))
  }
  return groups.filter((group, index) => index === 0 || group.some((item) => item !== ''))
}

function compareMavenItems(a = '', b = ''): number {
  if (isDigits(a) && isDigits(b)) return compareDigits(a, b)
  return rankMavenItem(a) - rankMavenItem(b) || compareText(a, b)
}

function rankMavenItem(item: string): number {
  if (isDigits(item)) return QUALIFIERS.length + 1
  return QUALIFIERS.includes(item) ? QUALIFIERS.indexOf(item) : QUALIFIERS.length
}

const FORM = /^(\d+\.\d+\.\d+)([a-z]{0,3})(?:-fips)?$/

/** Letters are patch releases: 1.0.2, 1.0.2a … 1.0.2z, 1.0.2za. */
export const openssl: Order = {
  reads: (version) => FORM.test(version),
  compare(a, b) {
    const [, aNumbers = '', aLetters = ''] = FORM.exec(a) ?? []
    const [, bNumbers = '', bLetters = ''] = FORM.exec(b) ?? []
    return compareNumbers(aNumbers.split('.'), bNumbers.split('.')) || compareText(aLetters, bLetters)
  },
}

/** By purl type. */
export const ORDERS: ReadonlyMap<string, Order> = new Map(
  Object.entries({
    npm: semver,
    golang: semver,
    cargo: semver,
    hex: semver,
    pub: semver,
    swift: semver,
    pypi,
    maven,
    nuget,
    composer: packagist,
    gem: rubygems,
    deb: debian,
    rpm,
    apk: alpine,
    openssl,
  }),
)
