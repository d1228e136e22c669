import { compareDigits, compareLists, type Order } from './order'

/** Debian Policy 5.6.12. */
export const debian: Order = {
  reads: (version) => /^(\d+:)?\d[\w.+~:-]*$/.test(version),
  compare: (a, b) => compareLists(fieldsOf(a), fieldsOf(b), compareFields),
}

/** The epoch, the upstream version and the revision. */
function fieldsOf(version: string): string[] {
  const [, epoch = '0', upstream = '', revision = ''] = /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/s.exec(version) ?? []
  return [epoch, upstream, revision]
}

function compareFields(a = '', b = ''): number {
  const runsOf = (field: string): string[][] => [...field.matchAll(/(\D*)(\d*)/g)].map((run) => run.slice(1))
  return compareLists<string[]>(
    runsOf(a),
    runsOf(b),
    ([xText = '', xNumber = ''] = [], [yText = '', yNumber = ''] = []) =>
      compareLists([...xText], [...yText], (x, y) => weightOf(x) - weightOf(y)) ||
      compareDigits(xNumber, yNumber),
  )
}

// A tilde, then the end, then letters, then everything else.
function weightOf(character: string | undefined): number {
  if (character === undefined) return 0
  if (character === '~') return -1
  return character.charCodeAt(0) + (/[a-z]/i.test(character) ? 0 : 256)
}
