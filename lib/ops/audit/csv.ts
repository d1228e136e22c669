/** A spreadsheet would run these, also behind blanks or in full width. */
const FORMULA = /^[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]|^[\t\r\n]/u
/** And would turn these into a number, a date or a truth value. */
const VALUE = /^\s*([($¥€£.]?\d[\d\s.,:/%)e+-]*|true|false)\s*$/i

/** One RFC 4180 line. */
export function csvLine(cells: string[]): string {
  return `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(',')}\r\n`
}

/** Quotes do not stop a spreadsheet from evaluating a cell. A leading apostrophe does. */
export function asText(text: string): string {
  return FORMULA.test(text) || VALUE.test(text) ? `'${text}` : text
}
