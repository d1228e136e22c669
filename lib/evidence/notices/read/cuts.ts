import { groupBy } from '@/lib/base/groups'
import { partGlued } from '@/lib/evidence/matching/text/split-line'
import type { Mark } from '@/lib/evidence/model/passage'
import type { NoticePassage } from './reading'
import { maskNonVersions } from './tokens'

// A line may end within a version, or run on into the next. What is left reads as a version, but not the one meant.

const RANGE_END = String.raw`(?<=(?:[<≤]=?|[低小早]于|\d ?[-~至到]) ?v?)`
/** A number that starts a line, and is not that of an item. */
const REST = String.raw`\d+(?![\d.]* ?[、)）]|\d*\.(?!x\b)(?: ?\D|$))`
const CUT = new RegExp(
  [
    // After a dot or a dash: 5.|0.5
    String.raw`(?<![\w.])v?\d[\w.-]{0,20}[.-]\n${REST}`,
    // Before a zero: 3.0|01.4
    String.raw`\d\.\d+\n0\d+\.\d`,
    // Within the first number: 1|0.2
    String.raw`${RANGE_END}\d{1,3}\n\d+\.\d`,
    // Within a later one, where the rest has its line to itself: 3.6|8.1
    String.raw`${RANGE_END}(?:\d+\.[1-9]\d*\n\d+(?:\.\d+){1,2}|\d+\.\d+\.[1-9]\d*\n\d+\.\d+)\s*$`,
    // Before its last digit, where the row goes on: 1.4.2|0
    String.raw`${RANGE_END}\d+\.[\d.]{1,20}\n\d{1,2}(?=\t ?[<>≤≥\d]| [A-Za-z\d]| ?(?:[,，<>≤≥]|[（(]|及以))`,
    // Before a range's dash, which then passes for a bullet: 5.1.2|- 5.1.16
    String.raw`(?<=^[^-].*)\d\.\d+\n- v?\d+\.[\d.]+$`,
    // Before an update: 8.0|U3
    String.raw`${RANGE_END}\d[\w.-]{0,20}\n(?:sp|su|u|update|patch|cu|hf|fp|p|r|-h|_) ?\d+(?![\w ]*[<≤])`,
  ].join('|'),
  'iu',
)

/** Before its last digits, which have their line to themselves: 8.1|1 */
const LAST_DIGITS = new RegExp(String.raw`${RANGE_END}\d+\.[\d.]{1,20}\n([1-9]?\d)\s*$`, 'iu')

/** Two versions of three numbers each, with nothing between them: 5.1.16|12.1.4 */
const FUSED = /(?<![\w.])v?\d+\.\d{1,2}\.[1-9]\d{1,3}\.\d{1,2}\.(?:\d+|x)/i

/** The versions that a break in the wrong place, or the lack of one, leaves in doubt. They clear nobody. */
export function markBrokenVersions(lines: string[]): NoticePassage[] {
  const sections = groupBy(lines, (line) => /^\d+\.\d+/.exec(line)?.[0] ?? '')
  const alone = new Set(lines.filter((line) => /^\d{1,2}$/.test(line)).map(Number))
  const numbersSection = (line: string): boolean => alone.has(Number(line) - 1) || alone.has(Number(line) + 1)
  return lines.flatMap((line, index) => {
    if (!/\d/.test(line)) return []
    const next = lines[index + 1] ?? ''
    const end = `${line.slice(-80)}\n${next.slice(0, 40)}`
    const parted = partGlued(line).replaceAll('\n', ' ')
    return [
      ...mark(end, CUT.exec(end), 'untold'),
      ...mark(end, numbersSection(next) ? null : LAST_DIGITS.exec(end), 'untold'),
      ...mark(parted, FUSED.exec(maskNonVersions(parted)), 'untold'),
      ...mark(line, findNextNumber(line, next), 'untold'),
      ...mark(next, findFalseNumber(line, next, sections), 'at'),
    ]
  })
}

function mark(text: string, found: RegExpExecArray | null, sense: Mark['sense']): NoticePassage[] {
  if (!found) return []
  const marks = [{ at: found.index, text: found[0].replace('\n', ' '), sense }]
  return [{ text: text.replace('\n', ' '), marks, flaws: null }]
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
