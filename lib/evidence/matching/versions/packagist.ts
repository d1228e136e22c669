import { compareDigits, compareLists, isDigits, type Order } from './order'

/** By their first letters, earliest first. `#` stands for any number, and other words come before them all. */
const STAGES = ['dev', 'a', 'b', 'rc', '#', 'p']

/** PHP's `version_compare`. */
export const packagist: Order = {
  reads: (version) => /^v?\d+(\.\d+)*([._-]?(dev|alpha|a|beta|b|rc|patch|pl|p)[.\d]*)?$/i.test(version),
  compare: (a, b) => compareLists(partsOf(a), partsOf(b), compareParts),
}

function partsOf(version: string): string[] {
  return (
    version
      .toLowerCase()
      .replace(/^v/, '')
      .match(/\d+|[a-z]+|#/g) ?? []
  )
}

function stageOf(part: string): number {
  return STAGES.findIndex((stage) => (isDigits(part) ? '#' : part).startsWith(stage))
}

function compareParts(a: string | undefined, b: string | undefined): number {
  if (a === undefined) return -compareParts(b ?? '#', undefined)
  if (b === undefined) return isDigits(a) ? 1 : stageOf(a) - stageOf('#')
  return isDigits(a) && isDigits(b) ? compareDigits(a, b) : stageOf(a) - stageOf(b)
}
