import { compareDigits, compareLists, compareText, isDigits, type Order } from './order'

export const rpm: Order = {
  reads: (version) => /^(\d+:)?\d[\w.+~^-]*$/.test(version),
  compare: (a, b) => compareLists(fieldsOf(a), fieldsOf(b), compareFields),
}

/** The epoch, the version and, if there is one, the release. */
function fieldsOf(text: string): string[] {
  const [, epoch = '0', version = '', release] = /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/s.exec(text) ?? []
  return release === undefined ? [epoch, version] : [epoch, version, release]
}

function compareFields(a: string | undefined, b: string | undefined): number {
  if (a === undefined || b === undefined) return a === undefined ? -1 : 1
  const partsOf = (field: string): string[] => field.match(/\d+|[a-z]+|[~^]/gi) ?? []
  return compareLists(
    partsOf(a),
    partsOf(b),
    (x = '', y = '') => rankOf(x) - rankOf(y) || (isDigits(x) ? compareDigits(x, y) : compareText(x, y)),
  )
}

// A tilde, then the end, then a caret, then words, then numbers.
function rankOf(part: string): number {
  const mark = ['~', '', '^'].indexOf(part)
  if (mark >= 0) return mark
  return isDigits(part) ? 4 : 3
}
