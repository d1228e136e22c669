import { parse } from 'csv-parse/browser/esm/sync'
import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { badCell, cleanCell, exposureOf, isIp, linePlace, looksLikeVersion, statusOf } from './cells'
import { isHeading, isPlainHostHeading, isSecretHeading } from './columns'

export interface Row {
  line: number
  cells: string[]
}

export interface Table {
  header: Row | null
  /** With a header, those below it. */
  rows: Row[]
  /** Cells are parted by spaces, so an empty one leaves no trace and a long one falls apart. */
  bySpaces: boolean
}

const SEPARATORS = [['\t'], ['|'], [',', '，'], [';', '；'], ['、']]
const SAMPLE_LINES = 40
const LINE_END = /\r\n|[\r\n\u2028\u2029]/
/** A name and an address for each host. */
const MOST_WORDS_A_LINE = 2 * LIMITS.hostsPerTriage
export const TERMINAL_COLOUR = /\p{Cc}\[[\d;]*m/gu
const RULE = /^[\s|:+=-]*$/
/** Words that belong to one cell although a space parts them. */
const PHRASE = [
  '"[^"]*"|“[^”]*”',
  String.raw`not (?:affected|vulnerable|impacted|fixed|patched|exposed|checked|sure)\b`,
  String.raw`(?:under investigation|internet facing|internal only|ip address|host name)\b|IP 地址`,
  String.raw`\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\S+`,
]
const WORD = new RegExp(`${PHRASE.join('|')}|\\S+`, 'gi')

/** Cuts pasted text into rows and cells, and finds the header if there is one. */
export function readTable(text: string): Table {
  refuseLongText(text)
  const lines = text
    .replace(TERMINAL_COLOUR, '')
    .replace(/\p{Cf}/gu, '')
    .split(LINE_END)
    .map((line) =>
      /^\s*(sep=.|```\w*)\s*$|^\s*(# |\/\/ )(?!.*\|)/.test(line) || RULE.test(line) ? '' : line,
    )
  const sample = lines.filter((line) => line !== '').slice(0, SAMPLE_LINES)
  const separator = chooseSeparator(sample)
  const all = separator ? splitBy(separator, lines) : splitBySpaces(lines)
  const rows = all.filter((row) => row.cells.some((cell) => cell !== ''))
  // Cut at its spaces, a title such as "Host list" must not pass for a header.
  const isProse = ({ cells }: Row): boolean =>
    !separator && cells.filter(isHeading).length < 2 && cells.length > 1 && !cells.some(isSecretHeading)
  const at = rows
    .slice(0, SAMPLE_LINES)
    .findIndex((row, index) => isHeader(row, index === 0) && !isProse(row))
  const above = rows.slice(0, Math.max(at, 0)).find((row) => row.cells.some(isIp))
  if (above) {
    throw badCell('row-above-header', linePlace(above.line), {
      en: 'this looks like a host but stands above the header. Move the header to the top.',
      zh: '该行像是主机，却位于表头之前。请把表头移到最前。',
    })
  }
  return { header: rows[at] ?? null, rows: rows.slice(at + 1), bySpaces: !separator }
}

/** Counting is far quicker than reading. */
function refuseLongText(text: string): void {
  const lines = text.trimEnd().split(LINE_END, LIMITS.pastedHostLines + 1)
  const isWide = (line: string): boolean =>
    line.length > MOST_WORDS_A_LINE &&
    line.trim().split(/[\s|,，;；、]+/, MOST_WORDS_A_LINE + 2).length > MOST_WORDS_A_LINE + 1
  if (lines.length <= LIMITS.pastedHostLines && !lines.some(isWide)) return
  const limit = LIMITS.hostsPerTriage.toLocaleString('en')
  throw new AppError('too-many-hosts', {
    en: `A triage holds up to ${limit} hosts, and this text is far longer than a list of that many.`,
    zh: `一次排查最多记录 ${limit} 台主机，该文本远超此规模。`,
  })
}

function isHeader({ cells }: Row, isFirst: boolean): boolean {
  if (cells.some((cell) => isIp(cell) || looksLikeVersion(cell))) return false
  // "affected" and "exposed" are headings and values alike, so they prove nothing.
  const [heading, another] = cells.filter((cell) => isHeading(cell) && !statusOf(cell) && !exposureOf(cell))
  if (heading === undefined || another !== undefined) return another !== undefined
  const isAlone = cells.filter((cell) => cell !== '').length === 1
  // A host may be called "server", and a title may hold the word "host".
  if (isPlainHostHeading(heading)) return isFirst || !isAlone || !/^hosts?$/i.test(heading)
  return isFirst && (isAlone || !/^(server|system|computer|device|machine|domain)$/i.test(heading))
}

/** The separator that uncovers most headings, else the one on most lines. `null` is spaces. */
function chooseSeparator(sample: string[]): string[] | null {
  const headingsIn = (split: (line: string) => string[]): number =>
    Math.max(
      0,
      ...sample
        .map((line) => split(line).map(cleanCell))
        .map((cells) => (isHeader({ line: 0, cells }, false) ? cells.filter(isHeading).length : 0)),
    )
  const unquoted = sample.map((line) => line.replace(/"[^"]*"/g, '""'))
  const [best] = SEPARATORS.map((marks) => ({
    marks,
    headings: headingsIn((line) => line.split(new RegExp(`[${marks.join('')}]`))),
    lines: unquoted.filter((line) => marks.some((mark) => line.includes(mark))).length,
  }))
    .filter((each) => each.lines > 0)
    .sort((a, b) => b.headings - a.headings || b.lines - a.lines)
  if (!best) return null
  if (best.headings > 1) return best.marks
  const isRare = best.lines * 2 < sample.length && sample.some((line) => wordsOf(line).slice(1).some(isIp))
  return headingsIn(wordsOf) > 1 || isRare ? null : best.marks
}

export function wordsOf(line: string): string[] {
  return line.match(WORD) ?? []
}

function splitBySpaces(lines: string[]): Row[] {
  // Columns aligned with runs of spaces may hold single ones.
  const byRuns = (line: string): string[] => line.trim().split(/\s{2,}|\u3000/)
  const widths = new Set(lines.filter((line) => line !== '').map((line) => byRuns(line).length))
  const isAligned = widths.size === 1 && !widths.has(1)
  const isWhole = (cell: string): boolean =>
    !cell.includes(' ') || !wordsOf(cell).some((word) => isIp(word) || looksLikeVersion(word))
  return lines.map((line, index) => {
    const cells = isAligned && byRuns(line).every(isWhole) ? byRuns(line) : wordsOf(line)
    return { line: index + 1, cells: cells.map(cleanCell) }
  })
}

function splitBy(marks: string[], lines: string[]): Row[] {
  if (marks[0] === '|') {
    const cellsOf = (line: string): string[] =>
      line
        .trim()
        .replace(/^\||(?<!\\)\|$/g, '')
        .split(/(?<!\\)\|/)
    return lines.map((line, index) => ({
      line: index + 1,
      cells: cellsOf(line).map((cell) => cleanCell(cell.replaceAll('\\|', '|'))),
    }))
  }
  // In a file with plain commas throughout, a full-width one is part of a Chinese note.
  const count = (line: string): number => line.replace(/"[^"]*"/g, '').split(marks[0] ?? '').length
  const widths = new Set(lines.filter((line) => marks.some((mark) => line.includes(mark))).map(count))
  const delimiter =
    widths.size === 1 && !widths.has(1) && lines.filter(Boolean).length > 1 ? marks.slice(0, 1) : marks
  const rows: Row[] = []
  let line = 1
  try {
    parse(lines.map((each) => each.replace(/(^|[,;\t，；]) +"/g, '$1"')).join('\n'), {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      on_record: (cells: string[], context) => {
        rows.push({ line, cells: cells.map(cleanCell) })
        line = context.lines + 1
        return null
      },
    })
  } catch {
    throw badCell('unclosed-quote', linePlace(line), {
      en: 'a quotation mark is opened and never closed.',
      zh: '引号没有闭合。',
    })
  }
  return rows
}
