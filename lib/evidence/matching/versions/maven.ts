import { compareDigits, compareLists, compareText, isDigits, type Order } from './order'

/** Earliest first. The empty one is the release, and any other word comes after them all. */
const QUALIFIERS = ['alpha', 'beta', 'milestone', 'rc', 'snapshot', '', 'sp']
const SPELLINGS = new Map(Object.entries({ ga: '', final: '', release: '', cr: 'rc' }))
const BEFORE_A_NUMBER = new Map(Object.entries({ a: 'alpha', b: 'beta', m: 'milestone' }))

export const maven: Order = {
  reads: (version) => /^\d[\w.+-]*$/.test(version),
  compare: (a, b) =>
    compareLists(groupsOf(a), groupsOf(b), (x = [], y = []) => compareLists(x, y, compareItems)),
}

/** A hyphen or a word starts a group, and so does a number that touches a word. Zeros at its end are dropped. */
function groupsOf(version: string): string[][] {
  const text = version.toLowerCase().replace(/(?<=^|[.-])(?=[.-])/g, '0')
  const groups: string[][] = [[]]
  for (const { 0: whole, 1: separator, 2: item = '', index } of text.matchAll(/([.-]?)(\d+|[^\d.-]+)/g)) {
    if (index > 0 && (separator !== '.' || !isDigits(item))) groups.push([])
    const short = isDigits(text.charAt(index + whole.length)) ? BEFORE_A_NUMBER.get(item) : undefined
    groups.at(-1)?.push(/^0+$/.test(item) ? '' : (short ?? SPELLINGS.get(item) ?? item))
  }
  return groups.filter((group, index) => index === 0 || group.some((item) => item !== ''))
}

function compareItems(a = '', b = ''): number {
  if (isDigits(a) && isDigits(b)) return compareDigits(a, b)
  return rankOf(a) - rankOf(b) || compareText(a, b)
}

function rankOf(item: string): number {
  if (isDigits(item)) return QUALIFIERS.length + 1
  return QUALIFIERS.includes(item) ? QUALIFIERS.indexOf(item) : QUALIFIERS.length
}
