import { compareDigits, compareLists, compareText, isDigits, type Order } from './order'

/** Debian Policy 5.6.12. */
export const debian: Order = {
  reads: (version) => /^(\d+:)?\d[\w.+~:-]*$/.test(version),
  compare: (a, b) => compareLists(splitEpochAndRelease(a), splitEpochAndRelease(b), compareDebianFields),
}

function compareDebianFields(a = '', b = ''): number {
  const runsOf = (field: string): string[][] => [...field.matchAll(/(\D*)(\d*)/g)].map((run) => run.slice(1))
  return compareLists<string[]>(
    runsOf(a),
    runsOf(b),
    ([xText = '', xNumber = ''] = [], [yText = '', yNumber = ''] = []) =>
      compareLists([...xText], [...yText], (x, y) => weighDebianCharacter(x) - weighDebianCharacter(y)) ||
      compareDigits(xNumber, yNumber),
  )
}

// A tilde, then the end, then letters, then everything else.
function weighDebianCharacter(character: string | undefined): number {
  if (character === undefined) return 0
  if (character === '~') return -1
  return character.charCodeAt(0) + (/[a-z]/i.test(character) ? 0 : 256)
}

export const rpm: Order = {
  reads: (version) => /^(\d+:)?\d[\w.+~^-]*$/.test(version),
  compare: (a, b) => compareLists(splitEpochAndRelease(a), splitEpochAndRelease(b), compareRpmFields),
}

/** The epoch, the version and, if there is one, the release. */
function splitEpochAndRelease(text: string): string[] {
  const [, epoch = '0', version = '', release] = /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/s.exec(text) ?? []
  return release === undefined ? [epoch, version] : [epoch, version, release]
}

function compareRpmFields(a: string | undefined, b: string | undefined): number {
  if (a === undefined || b === undefined) return a === undefined ? -1 : 1
  const partsOf = (field: string): string[] => field.match(/\d+|[a-z]+|[~^]/gi) ?? []
  return compareLists(
    partsOf(a),
    partsOf(b),
    (x = '', y = '') =>
      rankRpmPart(x) - rankRpmPart(y) || (isDigits(x) ? compareDigits(x, y) : compareText(x, y)),
  )
}

// A tilde, then the end, then a caret, then words, then numbers.
function rankRpmPart(part: string): number {
  const mark = ['~', '', '^'].indexOf(part)
  if (mark >= 0) return mark
  return isDigits(part) ? 4 : 3
}

/** Earliest first. The empty one is the release. */
const SUFFIXES = ['alpha', 'beta', 'pre', 'rc', '', 'cvs', 'svn', 'git', 'hg', 'p']
const SUFFIX = `_(?:${SUFFIXES.filter(Boolean).join('|')})\\d*`
const FORM = new RegExp(`^((?:\\d+\\.)*\\d*)([a-z]?)((?:${SUFFIX})*)(?:~[0-9a-f]+)?(?:-r(\\d*))?(.*)$`, 's')

interface Parts {
  numbers: string[]
  letter: string
  suffixes: string[][]
  build: string | undefined
  rest: string
}

export const alpine: Order = {
  reads: (version) => /^\d/.test(version) && parseApkVersion(version).rest === '',
  compare(a, b) {
    const [x, y] = [parseApkVersion(a), parseApkVersion(b)]
    // apk orders two versions that it cannot read as text.
    if ([x, y].every((each) => each.rest !== '' && each.build === undefined)) return compareText(a, b)
    return (
      compareDigits(x.numbers[0] ?? '', y.numbers[0] ?? '') ||
      compareLists(x.numbers.slice(1), y.numbers.slice(1), compareLaterNumbers) ||
      compareText(x.letter, y.letter) ||
      compareLists(x.suffixes, y.suffixes, compareSuffixes) ||
      compareDigits(x.build ?? '', y.build ?? '') ||
      Number(x.rest === '') - Number(y.rest === '')
    )
  },
}

function parseApkVersion(version: string): Parts {
  const [, numbers = '', letter = '', suffixes = '', build, rest = ''] = FORM.exec(version) ?? []
  return {
    numbers: numbers.split('.').filter(Boolean),
    letter,
    suffixes: [...suffixes.matchAll(/([a-z]+)(\d*)/g)].map((suffix) => suffix.slice(1)),
    build,
    rest,
  }
}

/** With a leading zero a number is a decimal fraction. */
function compareLaterNumbers(a = '0', b = '0'): number {
  return a.startsWith('0') || b.startsWith('0') ? compareText(a, b) : compareDigits(a, b)
}

function compareSuffixes([aWord = '', a = '']: string[] = [], [bWord = '', b = '']: string[] = []): number {
  return SUFFIXES.indexOf(aWord) - SUFFIXES.indexOf(bWord) || compareDigits(a, b)
}
