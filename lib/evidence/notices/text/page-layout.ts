import { groupBy } from '@/lib/base/groups'
import { startsItem } from '../read/labels'
import { cutsId, isPageNumber, joinWrapped } from './tidy'

/** Text on one baseline. `y` grows down the page. */
export interface Piece {
  text: string
  left: number
  right: number
  y: number
  size: number
  /** Where a table's rules are known: the places of those above and to the left of it. */
  cell?: { row: number; column: number }
}

/** A cell's lines, top first. A row of one cell is a line of running text. */
type Cell = [Piece, ...Piece[]]
type Row = Cell[]

/** In points from the left of an A4 page. Where no line gets this far, none was wrapped. */
const NARROWEST_MARGIN = 440

const leftOf = (cell: Cell): number => Math.min(...cell.map(({ left }) => left))
const rightOf = (cell: Cell): number => Math.max(...cell.map(({ right }) => right))
const lastOf = (cell: Cell): Piece => cell.at(-1) ?? cell[0]

/** Paragraphs and table rows, from pieces in the order that they are drawn. */
export function textOfPages(pages: Piece[][]): string {
  const lines = withoutMargins(pages.map(joinPieces))
  const all = lines.flat()
  const right = all.reduce((most, piece) => Math.max(most, piece.right), NARROWEST_MARGIN)
  const texts: string[] = []
  let previous: Piece | null = null
  let heading: Row = []
  let firstRow = ''
  const rows = lines.flatMap((page) => rowsOf(page).map((row, place) => ({ row, place })))
  /** The table that ended the page before may go on here, until a row is found that is not its rest. */
  let isCut = false
  for (const { row, place } of rows) {
    isCut = heading.length > 1 && (place === 0 || isCut)
    if (isCut && row.map(cellText).join('\t') === firstRow) continue
    const rest: string | null = isCut ? restOfRow(row, heading, texts.at(-1) ?? '') : null
    isCut = rest !== null
    if (rest !== null) {
      texts.splice(-1, 1, rest)
      continue
    }
    const line = row[0]?.[0]
    if (!line) continue
    if (row.length > 1) {
      if (heading.length === 0) firstRow = row.map(cellText).join('\t')
      if (row.length >= heading.length) heading = row
      texts.push(inColumns(row, heading).join('\t'))
      previous = null
      continue
    }
    heading = []
    const continues = previous !== null && runsOn(previous, line, right)
    texts.push(continues ? joinWrapped(texts.pop() ?? '', line.text) : line.text)
    previous = line
  }
  return texts.join('\n')
}

/** A line was wrapped if the next one's first word would not have fitted on it. */
function runsOn(line: Piece, next: Piece, right: number): boolean {
  const word = /^[!-~]*/.exec(next.text)?.[0].length ?? 0
  const full = right - line.right < line.size * (2.1 + word * 0.55) && line.right - line.left > line.size * 12
  const close = next.y - line.y < line.size * 2.6 && Math.abs(next.size - line.size) < line.size * 0.15
  const ended = /[。：；！:]$/.test(line.text)
  return (
    full &&
    close &&
    !ended &&
    next.left <= line.left + line.size * 0.5 + hang(line) &&
    (!startsItem(next.text) || cutsId(line.text, next.text))
  )
}

/** The lines of a numbered item may hang under its text. */
function hang(line: Piece): number {
  return startsItem(line.text) ? line.size * 3 : 0
}

function joinPieces(pieces: Piece[]): Piece[] {
  const lines: Piece[] = []
  let last: Piece | undefined
  for (const piece of pieces) {
    const line = lines.at(-1)
    // Bold is sometimes faked by drawing the text again, slightly aside.
    if (last?.text === piece.text && Math.hypot(last.left - piece.left, last.y - piece.y) < piece.size * 0.1)
      continue
    const gap = line ? (piece.left - line.right) / piece.size : 0
    const spacedOut =
      last?.text.length === 1 && piece.text.length === 1 && /\d\D/.exec(last.text + piece.text) === null
    const widest = spacedOut ? 1.3 : 0.75
    const isNear = gap > -0.7 && gap < widest
    if (
      line &&
      line.cell?.column === piece.cell?.column &&
      Math.abs(line.y - piece.y) < piece.size * 0.3 &&
      isNear
    ) {
      line.text += (gap > 0.18 ? ' ' : '') + piece.text
      line.right = piece.right
    } else lines.push({ ...piece })
    last = piece
  }
  return lines
}

/** Drops page numbers, and the headers and footers that later pages repeat. */
function withoutMargins(pages: Piece[][]): Piece[][] {
  const seen = new Set<string>()
  return pages.map((lines, page) => {
    const heights = lines.map(({ y }) => y).sort((a, b) => a - b)
    const edges = [heights[0], heights.at(-1)]
    return lines.filter((line) => {
      const { text, y } = line
      if (!edges.includes(y) || lines.some((other) => other !== line && Math.abs(other.y - y) < 2))
        return true
      const key = `${Math.round(y)} ${text}`
      const repeated = seen.has(key)
      seen.add(key)
      // Another number at the top may be the end of a version that the page before cut off.
      if (y === edges[0] && /^\d+$/.test(text.trim())) return Number(text) !== page + 1
      return !repeated && !isPageNumber(text.trim()) && !/^\d{1,3}( ?\/ ?\d{1,3})?$/.test(text.trim())
    })
  })
}

/** Where rules divide a row, they say which cell a line is in. A frame round running text does not. */
function rowsOf(lines: Piece[]): Row[] {
  const blocks: Row[][] = []
  let unruled: Piece[] = []
  const bands = groupBy(lines, (line) => line.cell?.row ?? line)
  for (const band of bands.values()) {
    const cells = [...groupBy(band, ({ cell }) => cell?.column).values()] as Row
    if (cells.length > 1) {
      blocks.push(guessRows(unruled), [cells])
      unruled = []
    } else for (const line of band) unruled.push(line)
  }
  return [...blocks, guessRows(unruled)].flat()
}

/** Word processors draw a table cell by cell, so the order and the positions together give the rows. */
function guessRows(lines: Piece[]): Row[] {
  const rows: Row[] = []
  for (const line of lines) {
    const row = rows.at(-1) ?? []
    const [before, cell] = [row.at(-2), row.at(-1)]
    const lowest = Math.max(...row.map((each) => lastOf(each).y))
    if (cell && line.left >= rightOf(cell) && line.y < lowest + line.size * (row.length > 1 ? 2 : 0.9))
      row.push([line])
    else if (before && cell && line.left >= rightOf(before) && isBelow(line, lastOf(cell))) cell.push(line)
    else rows.push([[line]])
  }
  const whole: Row[] = []
  for (const row of rows) {
    takeBackFirstCell(row, whole)
    whole.push(row)
  }
  return whole
}

function isBelow(line: Piece, above: Piece): boolean {
  return line.y > above.y && line.y - above.y < line.size * 2.2
}

/** The upper lines of a row's first cell were drawn before anything showed that they are in a table. */
function takeBackFirstCell([first, second]: Row, earlier: Row[]): void {
  if (!first || !second) return
  const centredTop = second[0].y + lastOf(second).y - lastOf(first).y
  const top = Math.min(second[0].y, centredTop) - second[0].size * 0.4
  for (let row = earlier.at(-1); row?.length === 1; row = earlier.at(-1)) {
    const line = row[0]?.[0]
    if (!line || line.y < top || line.right > leftOf(second) || !isBelow(first[0], line)) return
    first.unshift(line)
    earlier.pop()
  }
}

/** An empty cell draws nothing, so a short row is lined up with a full one above it. */
function inColumns(row: Row, heading: Row): string[] {
  const texts = row.map(cellText)
  const places = row.map((cell) => findColumn(cell, heading).place)
  if (row.length === heading.length || new Set(places).size < row.length) return texts
  return heading.map((_, column) => texts[places.indexOf(column)] ?? '')
}

function findColumn(cell: Cell, heading: Row): { place: number; distance: number } {
  const distances = heading.map((column) =>
    Math.min(
      Math.abs(leftOf(cell) - leftOf(column)),
      Math.abs(leftOf(cell) + rightOf(cell) - leftOf(column) - rightOf(column)) / 2,
    ),
  )
  const distance = Math.min(...distances)
  return { place: distances.indexOf(distance), distance }
}

/** The row `above` with these cells added to its own, if they are what a page's end cut off from it. */
function restOfRow(row: Row, heading: Row, above: string): string | null {
  const cells = above.split('\t')
  const columns = row.map((cell) => findColumn(cell, heading))
  const isAligned = columns.every(({ distance }, index) => distance < (row[index]?.[0].size ?? 0) * 1.5)
  // A new row has an id of its own, or where the table has none, something in its first column.
  const ID = /(CVE|XVE|CNN?VD)-\d+-\d/i
  const startsAnew =
    ID.test(above) && row.length > 1
      ? row.some((cell) => ID.test(cellText(cell))) || (isWholeName(cells[0]) && columns[0]?.place === 0)
      : columns[0]?.place === 0
  if (!isAligned || startsAnew || row.length >= heading.length || cells.length !== heading.length) return null
  row.forEach((cell, index) => {
    const place = columns[index]?.place ?? 0
    cells[place] = joinInCell(cells[place] ?? '', cellText(cell))
  })
  return cells.join('\t')
}

function isWholeName(text = ''): boolean {
  return /漏洞$|^\d*$|^[ -~]*$/.test(text)
}

function cellText(cell: Cell): string {
  return cell.map(({ text }) => text.trim()).reduce(joinInCell)
}

const LABEL = /^[\p{sc=Han}、/]{2,16}：/u
const JOINING = /^(及|至|到|之|以|版|to |and |through |before )/

/** A line that ends in a version, above one that starts with a version, a name or a label, is an item of a list. */
function joinInCell(first: string, second: string): string {
  const isItem =
    /\d\.(\d+|x)\w{0,4}[）)]?(版本)?$/.test(first) &&
    /^(v?\d+\.[\dx]|[<≤]? ?[A-Z][a-z]+ v?\d|\p{sc=Han}{2,}.*\d\.\d)/iu.test(second) &&
    !JOINING.test(second)
  const isField =
    LABEL.test(second) && (LABEL.test(first) || /[\dA-Za-z]$/.test(first)) && !JOINING.test(second)
  return isItem || isField ? `${first}；${second}` : joinWrapped(first, second)
}
