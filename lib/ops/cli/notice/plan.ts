import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import { type Flaw, findUnread, flawOf, labelOf, proposalOf } from '@/lib/triage/notices/confirmation'
import type { Notice } from '@/lib/triage/rules/case'
import { readNotice } from '@/lib/triage/rules/entered'

export interface Plan {
  notice: Notice
  flaws: Flaw[]
}

/** What was read, with the corrections of `--notice` and the choice of `--id`. */
export function planOf(reading: NoticeReading, corrections: JsonObject, chosen: string | undefined): Plan {
  const notice = readNotice({ ...proposalOf(reading).notice, ...corrections })
  const all = reading.flaws.map(flawOf).map((flaw) => ({
    ...flaw,
    ...('rating' in corrections && { rating: notice.rating }),
    ...('exploited' in corrections && { exploited: notice.exploited }),
  }))
  if (chosen === undefined) return { notice, flaws: all.filter(({ start }) => start) }
  const place = all.findIndex((flaw, index) => goesBy(flaw, index, chosen))
  if (place < 0)
    throw new AppError(
      'id-not-in-text',
      `The text does not name ${chosen}. It names ${all.map(labelOf).join(', ') || 'nothing'}.`,
    )
  const isChosen = (id: string): number => Number(id.toLowerCase() === chosen.toLowerCase())
  const flaws = all.flatMap((flaw, index) => {
    if (index === place)
      return [{ ...flaw, ids: flaw.ids.toSorted((a, b) => isChosen(b) - isChosen(a)), start: true }]
    return flaw.start ? [{ ...flaw, start: false }] : []
  })
  return { notice, flaws }
}

export function describePlan({ notice, flaws }: Plan, reading: NoticeReading): string[] {
  const labelled = (indent: string, values: Record<string, string | null | false>): string[] =>
    Object.entries(values).flatMap(([label, value]) =>
      value ? [`${indent}${label}: ${value.replaceAll('\n', '; ')}`] : [],
    )
  const { title, issuer, number, deadline } = notice
  const cited = reading.flaws.filter(({ background }) => background).map((flaw) => labelOf(flawOf(flaw)))
  return [
    ...labelled('  ', { Title: title, Issuer: issuer, Number: number, Deadline: deadline }),
    ...flaws.flatMap((flaw, index) => [
      `  ${index + 1}. ${[flaw.ids.join(' = '), flaw.name, !flaw.start && '(not triaged)'].filter(Boolean).join(' ')}`,
      ...labelled('     ', {
        Rating: flaw.rating,
        Exploited: flaw.exploited && 'yes',
        Products: flaw.product,
        Versions: flaw.versions,
        Safe: flaw.unaffected ?? null,
      }),
      ...(flaw.start ? findUnread(flaw, reading) : []).map(
        ({ text }) => `     Not read, so no host is cleared: ${text}`,
      ),
    ]),
    ...labelled('  ', { 'Cited as background, and triaged only with --id': cited.join(', ') }),
    ...reading.notes.map(({ en }) => `Warning: ${en}`),
  ]
}

/** A flaw goes by any of its ids, its name, or its number in the list that was printed. */
function goesBy(flaw: Flaw, index: number, key: string): boolean {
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
