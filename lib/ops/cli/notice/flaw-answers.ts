import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { type Flaw, labelOf } from '@/lib/triage/notices/confirmation'

/** A flaw goes by any of its ids, its name, or its number in the list that was printed. */
export function goesBy(flaw: Flaw, index: number, key: string): boolean {
  const plain = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s/g, '')
  return [...flaw.ids, flaw.name, String(index + 1)].some(
    (name) => name !== null && plain(name) === plain(key),
  )
}

export interface FlawAnswers {
  /** In the order of the flaws. */
  answers: JsonObject[]
  /** The questions whose answer named no flaw, and was not used. */
  withheld: string[]
}

/** A finding is about one flaw, so with several triages it counts only under that flaw's key. */
export function answersByFlaw(file: JsonObject, flaws: Flaw[]): FlawAnswers {
  const several = flaws.filter(({ start }) => start).length > 1
  const own: JsonObject[] = flaws.map(() => ({}))
  const shared: JsonObject = {}
  const withheld: string[] = []
  for (const [key, values] of Object.entries(file)) {
    const places = flaws.flatMap((flaw, index) => (goesBy(flaw, index, key) ? [index] : []))
    const [place] = places
    if (places.length > 1) {
      const ids = flaws.filter((_, index) => places.includes(index)).map(labelOf)
      throw new AppError(
        'unknown-question',
        `The answers under “${key}” could be for ${ids.join(' or ')}. Use the id.`,
      )
    }
    if (place !== undefined && isObject(values)) own[place] = { ...own[place], ...values }
    else if (
      several &&
      isObject(values) &&
      Object.values(values).some((value) => value === 'yes' || value === 'no')
    )
      withheld.push(key)
    else shared[key] = values
  }
  return { answers: own.map((each) => ({ ...shared, ...each })), withheld }
}
