import { groupBy } from '@/lib/base/groups'
import { partGlued } from '@/lib/evidence/matching/text/split-line'
import type { Mark } from '@/lib/evidence/model/passage'
import { splitNumbering } from './labels'
import type { NoticePassage } from './reading'
import { findTokens, maskNonVersions, type Token } from './tokens'

// A bound clears only if it was read whole. A line may end within a version, or run on into the next, and what is
// left then reads as a version, but not the one meant.

const BARE_NUMBER = /^\d\d?(?=$|\t| ?\p{sc=Han})/u
/** Two versions of three numbers each, with nothing between them: 5.1.16|12.1.4 */
const FUSED = /(?<![\w.])v?\d+\.\d{1,2}\.[1-9]\d{1,3}\.\d{1,2}\.(?:\d+|x)/i

/** The versions that a break in the wrong place, or the lack of one, leaves in doubt. They clear nobody. */
export function markBrokenVersions(lines: string[]): NoticePassage[] {
  const sections = groupBy(lines, (line) => /^\d+\.\d+/.exec(line)?.[0] ?? '')
  const serial = findSerialNumbers(lines)
  return lines.flatMap((line, index) => {
    if (!/\d/.test(line)) return []
    const next = lines[index + 1] ?? ''
    const parted = partGlued(line).replaceAll('\n', ' ')
    return [
      ...(serial.has(index + 1) || isItem(next) ? [] : markCut(line, next)),
      ...mark(parted, FUSED.exec(maskNonVersions(parted)), 'untold'),
      ...mark(line, findNextNumber(line, next), 'untold'),
      ...mark(next, findFalseNumber(line, next, sections), 'at'),
    ]
  })
}

/** With no sign after it, a number heads a section or a row only in its turn. Gives the places of those lines. */
function findSerialNumbers(lines: string[]): Set<number> {
  const numbered = lines.flatMap((line, place) => {
    const number = Number(BARE_NUMBER.exec(line)?.[0])
    return number > 0 ? { number, place } : []
  })
  const inTurn = numbered.filter(({ number }, at) => {
    const [before, after] = [numbered[at - 1]?.number, numbered[at + 1]?.number]
    return before !== number && after !== number && (before === number - 1 || after === number + 1)
  })
  return new Set(inTurn.map(({ place }) => place))
}

function isItem(line: string): boolean {
  return splitNumbering(line).style !== null && !BARE_NUMBER.test(line) && !/^\d+、 ?v?\d/.test(line)
}

/** The version that the two lines make together, unless the second is known to start something of its own. */
function markCut(line: string, next: string): NoticePassage[] {
  const [head, tail] = [line.trimEnd().slice(-80), next.slice(0, 80)]
  if (/^(?:20\d\d ?[-/年]|\d-\d\. |[A-Z](?![A-Za-z]* ?\d))/.test(tail)) return []
  const [last, first] = [listTokens(head).at(-1), listTokens(tail)[0]]
  const areApart =
    last &&
    first?.at === 0 &&
    head.endsWith(last.text) &&
    ([last, first].every(({ text }) => text.replace(/^.*-(?=\d)/, '').split('.').length > 2) ||
      ((last.end === 'below' || last.end === 'through') && first.end === 'from'))
  if (areApart) return []
  // A dash is a bullet only where the line above has one too.
  const rest = line.startsWith('-') ? tail : tail.replace(/^- (?=v?\d+\.[\d.]+(?:$|[；;，,、\t]))/, '')
  const across = listTokens(head + rest).find(
    ({ at, text }) => at < head.length && at + text.length > head.length,
  )
  if (!across) return []
  const text = `${head} ${tail}`
  const marked = text.slice(across.at, across.at + across.text.length + 1)
  return [{ text, marks: [{ at: across.at, text: marked, sense: 'untold' }], flaws: null }]
}

function listTokens(text: string): Token[] {
  return findTokens(maskNonVersions(text), [])
}

function mark(text: string, found: RegExpExecArray | null, sense: Mark['sense']): NoticePassage[] {
  if (!found) return []
  const marks = [{ at: found.index, text: found[0], sense }]
  return [{ text, marks, flaws: null }]
}

/** In "1、Acme 5.1.42、Acme 6.0" the 2 may number the second item. */
function findNextNumber(line: string, next: string): RegExpExecArray | null {
  const [, number, sign] = /^([1-8])(、|\. )/.exec(line) ?? []
  const following = `${Number(number) + 1}${sign}`
  if (!sign || next.startsWith(following)) return null
  return new RegExp(String.raw`(?<![\d.])\d+(?:\.\d+){1,4}(?=${following.replace('.', '\\.')})`).exec(line)
}

/** After a list of versions, "2.1.14修复建议" starts with one more, unless the notice has a section 2.1. */
function findFalseNumber(
  line: string,
  next: string,
  sections: Map<string, string[]>,
): RegExpExecArray | null {
  const found = /(?<=^(?:\d\. |\d、|- )?)(\d+\.\d+)\.\d+(?= ?(?![及或至到之以版系])\p{sc=Han})/u.exec(next)
  if (!found || !/\d\.\w+[)\]]?$/.test(line)) return null
  return sections.get(found[1] ?? '')?.some((each) => each !== next) ? null : found
}
