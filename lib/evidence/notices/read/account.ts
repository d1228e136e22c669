import { groupBy } from '@/lib/base/groups'
import { isWindowsRelease } from '@/lib/evidence/matching/text/named-releases'
import type { Passage } from '@/lib/evidence/model/passage'
import { NOTICE_LIMITS, tooLarge } from '../text/refusals'
import { markBrokenVersions } from './cuts'
import { type Entry, listingOf, sentencesOf } from './entries'
import type { Gathered, Statement } from './gather'
import { markSentence } from './marks'
import { keyOf, nameOf } from './mentions'
import type { FlawReading, NoticePassage } from './reading'

/** A flaw as it was read, beside the statements that were taken to be about it. */
export interface Described {
  reading: FlawReading
  statements: Gathered['statements']
  standing: Gathered['standing']
  /** Why its versions clear nobody until they are checked. */
  doubt: keyof typeof DOUBTS | null
}

const OF_SEVERAL =
  /(上述|以上|这些|这?[两三四几]个|所有|全部|各).{0,3}(漏洞|问题)|[两二三]者|\b(these|both|all) (vulnerabilit|flaws|issues)/i
const OF_ANOTHER =
  /(第.{1,2}个|[上下前后另]一个?|其他)漏洞|(?<=.)漏洞 ?[一二三四五\d](?![\d.旦般直个种])|[前后]者|\b(former|latter|first|second|other) (one|vulnerability|flaw)/i
const REMARK = /[也亦还]|同样|另外?|此外|\balso\b/
/** Which version goes with which flaw is then told by their order alone. */
const RESPECTIVELY = /分别|\brespectively\b/
/** One flaw is given the versions of another. */
const BORROWED =
  /(?:上述|以上|前述|这些|[该此])(?:版本|范围)(?=外|之外|[也亦还]|同样)|(?:版本|范围)[与和同].{1,30}(?:相同|一致)|\bsame (?:versions|releases)\b/i
const DOUBTS = {
  borrowed: {
    en: 'The notice lists no versions for this vulnerability alone, so those of the one beside it were taken. Check that they hold for both.',
    zh: '通知未单独列出该漏洞的受影响版本，已沿用同一节中另一漏洞的版本。请核对两者是否一致。',
  },
  guessed: {
    en: 'The notice does not say outright which versions are affected, so those that it mentions were taken. Check them.',
    zh: '通知未明确说明哪些版本受影响，已采用文中提到的版本。请核对。',
  },
}
const OF_THIS_ONE = /[该此本]漏洞|\bthis (vulnerability|flaw|issue)/i

/**
 * Every passage that may name an affected version, with the flaws that it may be about. It goes through the
 * lines themselves, so that text which the other rules dropped is still counted, against all flaws.
 */
export function accountForVersions(lines: string[], entries: Entry[], flaws: Described[]): NoticePassage[] {
  const entriesByLine = groupBy(entries, ({ line }) => line)
  const owned = flaws.flatMap(({ statements }, flaw) => statements.map((statement) => ({ statement, flaw })))
  const ownedByEntry = groupBy(owned, ({ statement }) => statement.entry)
  const findOwners = ownerFinder(flaws)
  const names = [
    ...new Set(flaws.flatMap(({ reading }) => reading.products.map(({ value }) => value.toLowerCase()))),
  ]

  const passages: NoticePassage[] = lines.flatMap((line, index) =>
    cutAround(line, entriesByLine.get(index) ?? []).flatMap(({ text, entry }) => {
      // A publisher's other articles are about other flaws.
      const isAside =
        entry?.field === 'document' ||
        (entry?.field === 'references' && /阅读|推荐|回顾|文章|历史|related/i.test(entry.heading))
      if (isAside && !/受.{0,4}影响|\baffected\b/i.test(text)) return []
      // What was taken for the line's number is judged with the words after it.
      if (!entry && line.startsWith(text) && /^[\d. ]+$/.test(text)) {
        const passage = markSentence(line, { listing: null, heading: '', names })
        const marks = passage.marks.filter(({ at }) => at < text.length)
        return marks.length > 0 ? { ...passage, marks, flaws: null } : []
      }
      const setting = {
        listing: entry ? listingOf(entry) : null,
        heading: `${entry?.heading ?? ''} ${labelBefore(line, text)}`,
        names,
      }
      const own = (entry && ownedByEntry.get(entry)) ?? []
      const said = [...new Set(own.map(({ statement }) => statement.text))].map((each) => ({ text: each }))
      return cutAround(text, said).flatMap((part) =>
        sentencesOf(part.text).flatMap((sentence) => {
          if (setting.listing === 'affected' && isWindowsRelease(sentence)) return []
          const passage = markSentence(sentence, setting)
          const crossed =
            flaws.length > 1 &&
            (BORROWED.exec(passage.text) ?? (passage.marks.length > 1 && RESPECTIVELY.exec(passage.text)))
          if (crossed) passage.marks = [{ at: crossed.index, text: crossed[0], sense: 'untold' }]
          if (passage.marks.length === 0) return []
          return {
            ...passage,
            flaws: findOwners(
              passage,
              own.filter(({ statement }) => statement.text === part.text),
            ),
          }
        }),
      )
    }),
  )
  passages.push(
    ...markBrokenVersions(lines),
    ...flaws.flatMap(({ doubt }, flaw) =>
      doubt ? { text: DOUBTS[doubt].en, marks: [], note: DOUBTS[doubt], flaws: [flaw] } : [],
    ),
  )
  const distinct = [...new Map(passages.map((passage) => [JSON.stringify(passage), passage])).values()]
  if (distinct.flatMap(({ marks }) => marks).length <= NOTICE_LIMITS.versions) return distinct
  const limit = NOTICE_LIMITS.versions.toLocaleString('en')
  throw tooLarge({
    en: `The notice has more than ${limit} version numbers.`,
    zh: `通知中的版本号超过 ${limit} 个。`,
  })
}

/** The cell before a cell, which may be its label. */
function labelBefore(line: string, text: string): string {
  const cells = line.split('\t').filter(Boolean)
  return cells[cells.indexOf(text.trim()) - 1] ?? ''
}

/** All of `line`: the known pieces where they stand in it, and what lies between them. */
function cutAround<Piece extends { text: string }>(
  line: string,
  pieces: Piece[],
): { text: string; entry?: Piece }[] {
  let parts: { text: string; entry?: Piece }[] = [{ text: line }]
  for (const piece of pieces
    .filter(({ text }) => text !== '')
    .sort((a, b) => b.text.length - a.text.length)) {
    const place = parts.findIndex(({ text, entry }) => !entry && text.includes(piece.text))
    const whole = parts[place]?.text
    if (whole === undefined) continue
    const at = whole.indexOf(piece.text)
    const [before, after] = [whole.slice(0, at), whole.slice(at + piece.text.length)]
    parts = parts.toSpliced(place, 1, { text: before }, { text: piece.text, entry: piece }, { text: after })
  }
  return parts.filter(({ text }) => text.trim() !== '')
}

type Owned = { statement: Statement; flaw: number }[]

/** Gives the places of the flaws that a passage may be about, or `null` for all of them. */
function ownerFinder(flaws: Described[]): (passage: Passage, owned: Owned) => number[] | null {
  const products = flaws.map(({ reading }) =>
    reading.products.map(({ value }) => keyOf(value)).filter(Boolean),
  )
  const kinds = flaws.map(({ reading }) => nameOf(reading.name?.value ?? '').type)
  const listedAt = flaws.map(
    ({ statements }) =>
      statements.findLast(({ entry, tie }) => tie !== null && entry.label === 'versions')?.entry.line,
  )
  const hasPlaces = flaws.some(({ standing }) => standing)
  const lastListed = Math.max(...listedAt.map((line) => line ?? -1))
  return ({ text }, owned) => {
    const owners = owned.map(({ flaw }) => flaw)
    const statement = owned[0]?.statement
    const isOfThisOne = OF_THIS_ONE.test(text)
    // "该漏洞与CVE-…均影响" is also about the flaw whose section it is in.
    // An id that has no place of its own among flaws that do may be a slip, or an aside on one of them.
    const isFirm = !hasPlaces || owners.every((owner) => flaws[owner]?.standing)
    if (OF_SEVERAL.test(text)) return null
    if (statement?.tie === 'id' && isFirm && !(isOfThisOne && /[与和及]|同样|\band\b/.test(text)))
      return owners
    if (flaws.length === 1) return null
    // Nothing marks the end of the last section, so a remark after its list may be about every flaw.
    const trails =
      statement && lastListed >= 0 && statement.entry.line > lastListed && REMARK.test(text) && !isOfThisOne
    const inSection = statement?.tie === 'section' && !trails && !OF_ANOTHER.test(text)
    const key = keyOf(text)
    const named = [...new Set(products.flat())].filter((product) => key.includes(product))
    const about = named.length > 0 || !inSection ? named : owners.flatMap((owner) => products[owner] ?? [])
    const isNamed = (flaw: number): boolean => kinds[flaw] !== '' && text.includes(`${kinds[flaw]}漏洞`)
    const mayOwn = flaws.flatMap((_, flaw) => {
      if (owners.includes(flaw) || (isNamed(flaw) && !owners.some(isNamed))) return flaw
      if (inSection && listedAt[flaw] !== undefined) return []
      const own = products[flaw] ?? []
      const isAlike = own.some((one) => about.some((each) => one.includes(each) || each.includes(one)))
      return about.length > 0 && own.length > 0 && !isAlike ? [] : flaw
    })
    return mayOwn.length === flaws.length ? null : mayOwn
  }
}
