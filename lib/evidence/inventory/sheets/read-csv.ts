import { CsvError, parse } from 'csv-parse/sync'
import { AppError } from '@/lib/base/errors'
import { wordsOf } from '@/lib/triage/rules/host-input/table'
import { tooManyComponents } from '../refusals'
import { countHeadings } from '../table/headings'
import { MAX_COLUMNS, MAX_ROWS, type Sheet, tooManyCells } from './sheet'

const SEPARATORS = ['\t', ',', ';', '|', '，', '；', '、', '^', '~', ':', ' ']
const SAMPLE = { characters: 64_000, lines: 60 }
const LINE_END = /\r\n|[\r\n]/

export function readCsv(text: string): Sheet {
  if (countRows(text) > MAX_ROWS) throw tooManyComponents()
  const declared = /^"?sep=(.)"?[^\S\r\n]*[,;]*(\r\n|[\r\n])/i.exec(text)
  const body = text.slice(declared?.[0].length ?? 0)
  const sample = body.slice(0, SAMPLE.characters).split(LINE_END).filter(Boolean).slice(0, SAMPLE.lines)
  const separator = declared?.[1] ?? chooseSeparator(sample)
  const records =
    separator === ' ' ? body.split(LINE_END).map(splitBySpaces) : splitRecords(body, separator, sample)
  if (records.some((cells) => cells.findLastIndex(Boolean) >= MAX_COLUMNS)) throw tooManyCells()
  const rows = records.map((cells, index) => ({ line: index + 1, cells }))
  return { name: '', separator, rows: rows.filter(({ cells }) => cells.some((cell) => cell.trim() !== '')) }
}

/** Far quicker than parsing, so that an oversized file is refused at once. */
function countRows(text: string): number {
  let [rows, isQuoted, isFilled] = [0, false, false]
  for (let at = 0; at < text.length && rows <= MAX_ROWS; at++) {
    const character = text[at]
    if (character === '"') isQuoted = !isQuoted
    else if (character !== '\n' && character !== '\r') isFilled ||= !SEPARATORS.includes(character ?? '')
    else if (isFilled && !isQuoted) {
      rows++
      isFilled = false
    }
  }
  return rows
}

/** The one that uncovers most headings, else the one on most lines. */
function chooseSeparator(sample: string[]): string {
  const scored = SEPARATORS.map((mark) => {
    const rows = sample.map((line) => (mark === ' ' ? splitBySpaces(line) : line.split(mark)))
    const most = Math.max(0, ...rows.map((cells) => countHeadings(cells.slice(0, MAX_COLUMNS))))
    const isUsual = SEPARATORS.indexOf(mark) < SEPARATORS.indexOf('、')
    return {
      mark,
      headings: most > 1 ? most : 0,
      lines: isUsual ? rows.filter((row) => row[1] !== undefined).length : 0,
    }
  })
  // Headings such as "Host name" fall apart at their spaces, so spaces are the last resort.
  const isMarked = scored.some(({ mark, headings }) => mark !== ' ' && headings > 0)
  const [best] = scored
    .filter(({ mark }) => mark !== ' ' || !isMarked)
    .sort((a, b) => b.headings - a.headings || b.lines - a.lines)
  return best && best.headings + best.lines > 0 ? best.mark : ','
}

function splitBySpaces(line: string): string[] {
  const text = line.trim()
  return /\s{2}|\u3000/.test(text) ? text.split(/\s{2,}|\u3000/) : wordsOf(text)
}

function splitRecords(text: string, delimiter: string, sample: string[]): string[][] {
  // The parser builds an error object for each row that is not as wide as the first, which a title seldom is.
  const ruler = delimiter.repeat((sample.at(-1) ?? '').replace(/"[^"]*"/g, '').split(delimiter).length - 1)
  const padding = new RegExp(`(^|[${delimiter.replace(/[\\^\]]/, '\\$&')}]) +"(?!")`, 'gm')
  try {
    return parse(`${ruler}\n${text.includes(' "') ? text.replace(padding, '$1"') : text}`, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
    }).slice(1)
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    // The parser's own message may quote a cell.
    throw new AppError(
      'unclosed-quote',
      {
        en: `Row ${error.records} opens a quotation mark and never closes it. Close it, or export the file again if it was cut off.`,
        zh: `第 ${error.records} 行的引号没有闭合。请补全引号；若文件不完整，请重新导出。`,
      },
      { kind: 'malformed' },
    )
  }
}
