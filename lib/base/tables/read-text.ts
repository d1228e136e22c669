import { parse } from 'csv-parse/sync'
import { AppError } from '../errors'
import { badCell, cleanCell, isIp, linePlace, looksLikeVersion } from './cells'
import { MAX_COLUMNS, MAX_ROWS, type Sheet, type SheetRow, tooManyCells, tooManyComponents } from './sheet'

/** How many of a row's cells the caller knows as headings. The separator is the one that uncovers most. */
export type CountHeadings = (cells: string[]) => number

export const LINE_END = /\r\n|[\r\n\u2028\u2029]/
/** Not after a line's end or a tab, where `[m` starts a prompt or a cell. */
export const TERMINAL_COLOUR = /(?!\s)\p{Cc}\[[\d;]*m/gu

const USUAL_SEPARATORS = ['\t', ',', ';', '|', '，', '；']
/** The others count only where they uncover a header. */
const FILE_SEPARATORS = [...USUAL_SEPARATORS, '、', '^', '~', ':', ' ']
/** People mix the plain and the full-width form of a mark. */
const PASTED_SEPARATORS = ['\t', '|', ',，', ';；', '、']
const SAMPLE = { characters: 64_000, lines: 60 }
/** What a chat or a terminal puts round a table: a fence, a comment, a ruled line. */
const DECORATION = /^\s*(sep=.|```\w*)\s*$|^\s*(# |\/\/ )(?!.*\|)|^[\s|:+=-]*$/
const GAP = /\s{2,}|\u3000/
/** Words that belong to one cell although a space parts them. */
const PHRASE = [
  '"[^"]*"|“[^”]*”',
  String.raw`not (?:affected|vulnerable|impacted|fixed|patched|exposed|checked|sure)\b`,
  String.raw`(?:under investigation|internet facing|internal only|ip address|host name)\b|IP 地址`,
  String.raw`\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\S+`,
]
const WORD = new RegExp(`${PHRASE.join('|')}|\\S+`, 'gi')

/** A file that a program wrote, with a header. Its cells stay as written. */
export function readCsv(text: string, countHeadings: CountHeadings): Sheet {
  if (countRows(text) > MAX_ROWS) throw tooManyComponents()
  const declared = /^"?sep=(.)"?[^\S\r\n]*[,;]*(\r\n|[\r\n])/i.exec(text)
  const body = text.slice(declared?.[0].length ?? 0)
  const sample = takeSample(body.slice(0, SAMPLE.characters).split(/\r\n?|\n/))
  const separator = declared?.[1] ?? chooseFileSeparator(sample, countHeadings)
  const { records, isCut } =
    separator === ' '
      ? { records: body.split(/\r\n?|\n/).map(splitAtGaps), isCut: false }
      : splitRecords(body, separator, sample)
  if (isCut) {
    const phrase = {
      en: `Row ${records.length + 1} opens a quotation mark and never closes it. Close it, or export the file again if it was cut off.`,
      zh: `第 ${records.length + 1} 行的引号没有闭合。请补全引号；若文件不完整，请重新导出。`,
    }
    throw new AppError('unclosed-quote', phrase, { kind: 'malformed' })
  }
  if (records.some((cells) => cells.findLastIndex(Boolean) >= MAX_COLUMNS)) throw tooManyCells()
  return { name: '', separator, rows: numberRows(records).filter(isFilled) }
}

/** What a person typed or copied, with or without a header. Its cells are cleaned. The caller limits its size. */
export function readPasted(text: string, countHeadings: CountHeadings): Sheet {
  const lines = text
    .replace(TERMINAL_COLOUR, '')
    .replace(/\p{Cf}/gu, '')
    .split(LINE_END)
    .map((line) => (DECORATION.test(line) ? '' : line))
  const separator = choosePastedSeparator(takeSample(lines), countHeadings)
  const rows = splitPasted(lines, separator).map(({ line, cells }) => ({ line, cells: cells.map(cleanCell) }))
  return { name: '', separator, rows: rows.filter(isFilled) }
}

/** Whether it starts like a table, whose cells may quote anything. One heading counts alone on the first line. */
export function hasHeader(text: string, countHeadings: CountHeadings): boolean {
  const sample = takeSample(text.slice(0, SAMPLE.characters).split(LINE_END))
  const first = sample[0]?.trim() ?? ''
  if (/^\S+$/.test(first) && countHeadings([first]) > 0) return true
  return Boolean(rankSeparators(USUAL_SEPARATORS, sample, countHeadings)[0]?.headings)
}

export function splitWords(line: string): string[] {
  return line.match(WORD) ?? []
}

/** Far quicker than parsing, so that an oversized file is refused at once. */
function countRows(text: string): number {
  let [rows, isQuoted, isFilled] = [0, false, false]
  for (let at = 0; at < text.length && rows <= MAX_ROWS; at++) {
    const character = text[at]
    if (character === '"') isQuoted = !isQuoted
    else if (character !== '\n' && character !== '\r') isFilled ||= !FILE_SEPARATORS.includes(character ?? '')
    else if (isFilled && !isQuoted) {
      rows++
      isFilled = false
    }
  }
  return rows
}

function takeSample(lines: string[]): string[] {
  return lines.filter(Boolean).slice(0, SAMPLE.lines)
}

function numberRows(records: string[][]): SheetRow[] {
  return records.map((cells, index) => ({ line: index + 1, cells }))
}

function isFilled({ cells }: SheetRow): boolean {
  return cells.some((cell) => cell.trim() !== '')
}

/** Those that occur in the sample: first by the headings that they uncover, then by the lines that they are on. */
function rankSeparators(
  separators: string[],
  sample: string[],
  countHeadings: CountHeadings,
): { marks: string; headings: number; lines: number }[] {
  const unquoted = sample.map(dropQuoted)
  return separators
    .map((marks) => {
      const pattern = new RegExp(anyOf(marks))
      const rows = sample.map((line) => line.split(pattern, MAX_COLUMNS))
      const lines = unquoted.filter((line) => pattern.test(line)).length
      return { marks, headings: countBestHeader(rows, countHeadings), lines }
    })
    .filter(({ lines }) => lines > 0)
    .sort((a, b) => b.headings - a.headings || b.lines - a.lines)
}

/** One heading alone shows nothing about the separator. */
function countBestHeader(rows: string[][], countHeadings: CountHeadings): number {
  return Math.max(0, ...rows.map((cells) => countHeadings(cells)).filter((count) => count > 1))
}

function chooseFileSeparator(sample: string[], countHeadings: CountHeadings): string {
  const ranked = rankSeparators(FILE_SEPARATORS.slice(0, -1), sample, countHeadings)
  if (ranked[0]?.headings) return ranked[0].marks
  // Headings such as "Host name" fall apart at their spaces, so spaces are the last resort.
  const spaced = sample.map((line) => splitAtGaps(line).slice(0, MAX_COLUMNS))
  if (countBestHeader(spaced, countHeadings) > 0) return ' '
  return ranked.find(({ marks }) => USUAL_SEPARATORS.includes(marks))?.marks ?? ','
}

function choosePastedSeparator(sample: string[], countHeadings: CountHeadings): string {
  const [best] = rankSeparators(PASTED_SEPARATORS, sample, countHeadings)
  if (!best) return ' '
  if (best.headings > 0) return best.marks
  const spaced = sample.map(splitWords)
  const isRare = best.lines * 2 < sample.length && spaced.some((words) => words.slice(1).some(isIp))
  return isRare || countBestHeader(spaced, countHeadings) > 0 ? ' ' : best.marks
}

function splitAtGaps(line: string): string[] {
  return GAP.test(line.trim()) ? line.trim().split(GAP) : splitWords(line)
}

/** Rows are numbered by the line on which they start, as an editor shows them. */
function splitPasted(lines: string[], marks: string): SheetRow[] {
  if (marks === ' ') return numberRows(splitAligned(lines))
  if (marks === '|') return numberRows(lines.map(splitMarkdownRow))
  // In a text with plain commas throughout, a full-width one is part of a Chinese note.
  const [plain, anyMark] = [marks.charAt(0), new RegExp(anyOf(marks))]
  const marked = lines.filter((line) => anyMark.test(line))
  const widths = new Set(marked.map((line) => dropQuoted(line).split(plain).length))
  const isPlain = widths.size === 1 && !widths.has(1) && lines.filter(Boolean).length > 1
  const { records, isCut } = splitRecords(lines.join('\n'), isPlain ? plain : marks, marked)
  let next = 1
  const rows = records.map((cells) => {
    const line = next
    next += cells.join('').split('\n').length
    return { line, cells }
  })
  if (!isCut) return rows
  throw badCell('unclosed-quote', linePlace(next), {
    en: 'a quotation mark is opened and never closed.',
    zh: '引号没有闭合。',
  })
}

/** Columns that are aligned with runs of spaces may hold single ones. */
function splitAligned(lines: string[]): string[][] {
  const widths = new Set(lines.filter(Boolean).map((line) => line.trim().split(GAP).length))
  if (widths.size > 1 || widths.has(1)) return lines.map(splitWords)
  const isWhole = (cell: string): boolean =>
    !cell.includes(' ') || !splitWords(cell).some((word) => isIp(word) || looksLikeVersion(word))
  return lines.map((line) => (splitAtGaps(line).every(isWhole) ? splitAtGaps(line) : splitWords(line)))
}

function splitMarkdownRow(line: string): string[] {
  return line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replaceAll('\\|', '|'))
}

/** `isCut` says that the record after the last one opens a quotation and never closes it. */
function splitRecords(
  text: string,
  marks: string,
  sample: string[],
): { records: string[][]; isCut: boolean } {
  // The parser builds an error object for each row that is not as wide as the first, which a title seldom is.
  const ruler = marks
    .charAt(0)
    .repeat(dropQuoted(sample.at(-1) ?? '').split(new RegExp(anyOf(marks))).length - 1)
  const padding = new RegExp(`(^|${anyOf(marks)}) +"(?!")`, 'gm')
  let isCut = false
  const records = parse(`${ruler}\n${text.includes(' "') ? text.replace(padding, '$1"') : text}`, {
    delimiter: [...marks],
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_error: true,
    on_skip() {
      isCut = true
    },
  })
  return { records: records.slice(1), isCut }
}

function dropQuoted(line: string): string {
  return line.replace(/"[^"]*"/g, '""')
}

function anyOf(marks: string): string {
  return `[${marks.replace(/[\\^\]]/g, '\\$&')}]`
}
