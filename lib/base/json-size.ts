import { AppError } from './errors'
import { LIMITS } from './limits'

/** Counts before anything is parsed: as a value, `[{},{},…]` takes twenty times the room of its text. */
export function checkJsonSize(
  text: string,
  source: string,
  most: { values: number; members: number } = { values: LIMITS.jsonValues, members: LIMITS.jsonValues },
): void {
  const signs = /["[\]{},:]/g
  /** Of each object or list that is open. */
  const members: number[] = []
  let values = 1
  // `test` makes no object for each match.
  while (signs.test(text)) {
    const sign = text[signs.lastIndex - 1]
    if (sign === '"') signs.lastIndex = endOfString(text, signs.lastIndex)
    else if (sign === ':') {
      const count = (members.pop() ?? 0) + 1
      if (count > most.members) throw tooManyMembers(source, most.members)
      members.push(count)
    } else if (sign === '}' || sign === ']') {
      members.pop()
      // The parser reads no further than the end of the first value.
      if (members.length === 0) return
    } else if (sign !== ',' && members.push(0) > LIMITS.jsonLevels) throw tooDeep(source)
    else if ((sign === ',' || !isEmpty(text, signs.lastIndex)) && ++values > most.values) {
      throw tooManyValues(source, most.values)
    }
  }
}

function isEmpty(text: string, at: number): boolean {
  return text[at] === '}' || text[at] === ']'
}

/** Past the closing quote of the string whose content starts at `from`. */
export function endOfString(text: string, from: number): number {
  let at = from
  while (at < text.length && text.charCodeAt(at) !== 34) at += text.charCodeAt(at) === 92 ? 2 : 1
  return Math.min(at + 1, text.length)
}

export function tooManyValues(source: string, most: number): AppError {
  const limit = most.toLocaleString('en')
  return new AppError('too-many-values', {
    en: `${source} holds more than the limit of ${limit} values.`,
    zh: `${source} 所含的值超过 ${limit} 个的上限。`,
  })
}

function tooManyMembers(source: string, most: number): AppError {
  const limit = most.toLocaleString('en')
  return new AppError('too-many-values', {
    en: `${source} has an object with more than the limit of ${limit} members.`,
    zh: `${source} 中某个对象的成员超过 ${limit} 个的上限。`,
  })
}

function tooDeep(source: string): AppError {
  return new AppError('too-deep', {
    en: `${source} is nested deeper than the limit of ${LIMITS.jsonLevels} levels.`,
    zh: `${source} 的嵌套超过 ${LIMITS.jsonLevels} 层的上限。`,
  })
}
