import type { NoticePassage } from './reading'

// A line may end within a version. Either half then reads as one, and neither is the one that was meant.

const RANGE_END = String.raw`(?<=(?:[<≤]=?|[低小早]于|\d ?[-~至到]) ?v?)`
/** A number that starts a line, and is not that of an item or a section. */
const REST = String.raw`\d+(?![\d.]* ?[、)）]|\d*\.(?: ?\D|$)|[\d.]* ?\p{sc=Han}(?<![及或之以版]))`
const CUT = new RegExp(
  [
    // After a dot or a dash: 5.|0.5
    String.raw`(?<![\w.])v?\d[\w.-]{0,20}[.-]\n${REST}`,
    // Before a zero: 3.0|01.4
    String.raw`\d\.\d+\n0\d+\.\d`,
    // Within the first number: 1|0.2
    String.raw`${RANGE_END}\d{1,3}\n\d+\.\d`,
    // Within a later one, where the rest has its line to itself: 3.6|8.1
    String.raw`${RANGE_END}(?:\d+\.\d+\n\d+(?:\.\d+){1,2}|\d+\.\d+\.\d+\n\d+\.\d+)$`,
    // Before its last digit, where the row goes on: 1.4.2|0
    String.raw`${RANGE_END}\d+\.[\d.]{1,20}\n\d{1,2}(?=\t ?[<>≤≥\d]| ?(?:[,，<>≤≥]|[（(]不?包?含|及以))`,
    // Before an update: 8.0|U3
    String.raw`${RANGE_END}\d[\w.-]{0,20}\n(?:sp|su|u|update|patch|cu|hf|fp|p|r|-h|_) ?\d+(?![\w ]*[<≤])`,
  ].join('|'),
  'iu',
)

export function markCut(line: string, next: string): NoticePassage[] {
  const text = `${line.slice(-80)}\n${next.slice(0, 40)}`
  const cut = CUT.exec(text)
  if (!cut) return []
  const mark = { at: cut.index, text: cut[0].replace('\n', ' '), sense: 'untold' as const }
  return [{ text: text.replace('\n', ' '), marks: [mark], flaws: null }]
}
