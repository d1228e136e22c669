import { compareDigits, compareLists, compareText, type Order } from './order'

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
  reads: (version) => /^\d/.test(version) && partsOf(version).rest === '',
  compare(a, b) {
    const [x, y] = [partsOf(a), partsOf(b)]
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

function partsOf(version: string): Parts {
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
