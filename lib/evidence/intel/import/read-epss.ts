import { epssRowOf } from '../epss/read-score'
import { type Item, problemAt, rowAt } from './item'
import { splitBefore } from './split-text'

const MAX_LINE = 64 * 1024

export function isEpssCsv(head: string): boolean {
  return /^\s*("?#.*\s+)*"?cve"?[,;\t] ?"?epss"?([,;\t\r\n]|$)/i.test(head)
}

/** Line by line, and not with a CSV parser, in which one stray quote would swallow the rows after it. */
export async function* readEpssCsv(
  chunks: AsyncIterable<string> | string[],
  fileName: string,
): AsyncGenerator<Item> {
  // The oldest files have their date only in their name.
  let date = /(\d{4}-\d\d-\d\d)[^/\\]*$/.exec(fileName)?.[1]
  let [columns, separator]: [string[], string] = [[], ',']
  let [line, record] = [0, 0]
  for await (const raw of splitBefore(chunks, /\n|\r[^\n]/, MAX_LINE)) {
    line += line === 0 && raw.startsWith('\n') ? 2 : 1
    const text = raw.replaceAll('"', '').trim()
    if (text.startsWith('#')) date = /score_date:\s*(\d{4}-\d\d-\d\d)/.exec(text)?.[1] ?? date
    else if (/^cve[,;\t]/i.test(text)) {
      separator = text.charAt('cve'.length)
      columns = text.split(separator).map((name) => name.trim().toLowerCase())
    } else if (/[^,;\s]/.test(text)) {
      // A spreadsheet that separates with ";" writes decimal commas.
      const cells = text.split(separator).map((cell) => cell.replace(',', '.'))
      const item = { date, ...Object.fromEntries(columns.map((name, index) => [name, cells[index]])) }
      yield cells.length === columns.length
        ? rowAt(++record, line, () => epssRowOf(item))
        : problemAt(++record, line, {
            en: `The header has ${columns.length} columns, and this row ${cells.length}.`,
            zh: `表头有 ${columns.length} 列，该行有 ${cells.length} 列。`,
          })
    }
  }
  yield { kind: 'list' }
}
