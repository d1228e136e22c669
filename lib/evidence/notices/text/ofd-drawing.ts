import { childOf, elementsAt, type XmlElement } from '@/lib/base/xml'
import type { Piece } from './page-layout'
import { inReadingOrder, type Rules } from './reading-order'
import { NOTICE_LIMITS, nestedTooDeeply, unpacksTooLarge } from './refusals'
import { isPageNumber } from './tidy'

type Point = [x: number, y: number]
type Place = (point: Point) => Point

interface Glyph {
  text: string
  at: Point
  size: number
}

/** What a page's layers draw, in points. */
export interface Drawing {
  /** `turn` is the direction of the writing, in quarter turns. */
  runs: { turn: number; glyphs: Glyph[] }[]
  lines: [Point, Point][]
  /** By the id of the resource. */
  pictures: { id: string; area: number }[]
  /** Text that was turned into outlines is drawn with these. */
  curves: number
}

const POINTS_PER_MM = 72 / 25.4
/** In points, from corner to corner. */
const LARGEST_CHARACTER = 60
const DEEPEST_GROUP = 20
/** Of one page. Finding each piece's cell takes longer with every rule. */
const MOST_RULES = 5000

/** `groups` are the document's reusable drawings, by id. `budget` counts each time that one is drawn. */
export function draw(
  layers: XmlElement[],
  groups: Map<string, XmlElement>,
  budget: { left: number },
): Drawing {
  const drawing: Drawing = { runs: [], lines: [], pictures: [], curves: 0 }
  function walk(element: XmlElement, outer: Place, depth: number): void {
    const { name, attributes, children } = element
    if (depth > DEEPEST_GROUP) throw nestedTooDeeply()
    budget.left -= children.reduce((sum, { text }) => sum + text.trim().length / 10, 1)
    if (budget.left < 0) throw unpacksTooLarge()
    if (attributes.Visible === 'false') return
    const place = placeOf(element, outer)
    const id = attributes.ResourceID ?? ''
    if (name === 'TextObject') addText(drawing, element, place)
    else if (name === 'PathObject') addPath(drawing, element, place)
    else if (name === 'ImageObject' || (name === 'CompositeObject' && !groups.has(id))) {
      const [, , width = 0, height = 0] = numbersOf(attributes.Boundary)
      drawing.pictures.push({ id, area: width * height })
    } else {
      const inner = name === 'CompositeObject' ? groups.get(id)?.children : children
      for (const child of inner ?? []) walk(child, place, depth + 1)
    }
  }
  for (const layer of layers) walk(layer, ([x, y]) => [x * POINTS_PER_MM, y * POINTS_PER_MM], 0)
  return drawing
}

/** In a list of steps, "g 3 1.5" stands for three of 1.5. */
function numbersOf(text = '', most = 6): number[] {
  const numbers: number[] = []
  for (const [, times = '1', value] of text.matchAll(/(?:g\s+(\d+)\s+)?([^\sg]+)/g)) {
    for (let left = Number(times); left > 0 && numbers.length < most; left--) numbers.push(Number(value) || 0)
  }
  return numbers
}

function placeOf({ attributes }: XmlElement, outer: Place): Place {
  const [left = 0, top = 0] = numbersOf(attributes.Boundary)
  const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = numbersOf(attributes.CTM)
  return ([x, y]) => outer([left + a * x + c * y + e, top + b * x + d * y + f])
}

function stepOf(place: Place, step: Point): Point {
  const [from, to] = [place([0, 0]), place(step)]
  return [to[0] - from[0], to[1] - from[1]]
}

function turnOf(place: Place): number {
  const [x, y] = stepOf(place, [1, 0])
  return Math.atan2(y, x) / (Math.PI / 2)
}

function addText({ runs }: Drawing, object: XmlElement, place: Place): void {
  const { Size, HScale, CharDirection } = object.attributes
  const turn = turnOf(place) + (Number(CharDirection) || 0) / 90
  // Slanted text is a watermark.
  if (Math.abs(turn - Math.round(turn)) > 0.13) return
  const em = (Number(Size) || 3.5) * (Number(HScale) || 1)
  const size = Math.hypot(...stepOf(place, [em, 0]))
  let start: Point = [0, 0]
  for (const { attributes, text } of elementsAt(object, 'TextCode')) {
    start = [Number(attributes.X ?? start[0]) || 0, Number(attributes.Y ?? start[1]) || 0]
    const written = text
      .replace(/^\s*\n\s*|\n\s*$/g, '')
      .replace(/\\(00[0-7][\dA-F])/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    // Glyphs may be drawn with no text to say what they are.
    const characters = [...(written || (childOf(object, 'CGTransform') ? '\uFFFD' : ''))]
    if (characters.length > NOTICE_LIMITS.characters) throw unpacksTooLarge()
    const across = numbersOf(attributes.DeltaX, characters.length)
    const down = numbersOf(attributes.DeltaY, characters.length)
    let [x, y] = start
    const glyphs = characters.map((character, index): Glyph => {
      const at = place([x, y])
      x += across[index] ?? (down[index] && across.length === 0 ? 0 : widthOf(character) * em)
      y += down[index] ?? 0
      return { text: character, at, size }
    })
    runs.push({ turn: Math.round(turn) & 3, glyphs })
  }
}

/** In ems. The fonts are seldom in the file, so this lies between those of Song and Times. */
function widthOf(character: string): number {
  if (/[MWmw@%]/.test(character)) return 0.78
  if (/[A-Z]/.test(character)) return 0.62
  return character < '\u0100' ? 0.5 : 1
}

function addPath(drawing: Drawing, object: XmlElement, place: Place): void {
  const figures = (childOf(object, 'AbbreviatedData')?.text ?? '').split(/(?=[SM])/).map((figure) => {
    const [points, lines]: [Point[], Drawing['lines']] = [[], []]
    for (const [, command = '', operands] of figure.matchAll(/([SMLQBAC])([^SMLQBAC]*)/g)) {
      const [x = 0, y = 0] = numbersOf(operands, 7).slice(-2)
      const [last, to] = [points.at(-1), command === 'C' ? points[0] : place([x, y])]
      if ('QBA'.includes(command)) drawing.curves++
      else if (last && to) lines.push([last, to])
      if (to) points.push(to)
    }
    const [left = 0, top = 0] = points[0] ?? []
    const isSmall = points.every(([x, y]) => Math.hypot(x - left, y - top) < LARGEST_CHARACTER)
    return { lines, isSmall, isBox: points.length <= 6 }
  })
  // Outlines of characters have straight strokes too, and those are no rules.
  const isWriting = figures.some(({ isSmall, isBox }) => isSmall && !isBox)
  for (const { lines, isSmall } of figures)
    if (!isWriting || !isSmall) for (const line of lines) drawing.lines.push(line)
}

/** Turns the page back, so that writing in that direction runs to the right. */
function upright([x, y]: Point, turn: number): Point {
  return turn === 0 ? [x, y] : upright([y, 842 - x], turn - 1)
}

/** Text in the direction that most of it has comes first, and any other below it. */
export function piecesOf({ runs, lines }: Drawing): Piece[] {
  const byTurn = [0, 1, 2, 3].map((turn) => {
    const pieces = runs.flatMap((run) => (run.turn === turn ? splitRun(run.glyphs, turn) : []))
    if (pieces.length === 0) return []
    const ordered = inReadingOrder(pieces, rulesOf(lines, turn))
    return isDrawnByColumn(pieces) && !ordered.some(({ cell }) => cell) ? pieces : ordered
  })
  return byTurn
    .sort((a, b) => b.length - a.length)
    .flatMap((pieces, place) => pieces.map((piece) => ({ ...piece, y: piece.y + place * 2000 })))
}

/** A word processor goes back up only for the next cell or column. Where no rules are drawn, only that tells them. */
function isDrawnByColumn(pieces: Piece[]): boolean {
  const steps = pieces
    .filter(({ text }) => !isPageNumber(text.trim()))
    .map((piece, index, all) => {
      const last = all[index - 1] ?? piece
      return { rise: (last.y - piece.y) / piece.size, isOnward: piece.left >= last.left }
    })
  return steps.some(({ rise }) => rise > 0.5) && steps.every(({ rise, isOnward }) => rise < -0.5 || isOnward)
}

/** One run may hold several lines or cells, and may leave out its spaces. */
function splitRun(run: Glyph[], turn: number): Piece[] {
  const glyphs = run.map(({ text, at, size }): Piece => {
    const [left, y] = upright(at, turn)
    return { text, left, right: left + widthOf(text) * size, y, size }
  })
  const gaps = glyphs.map(({ left, size }, index) => (left - (glyphs[index - 1]?.right ?? left)) / size)
  const tracking = Math.min(Math.max(gaps.toSorted((a, b) => a - b)[gaps.length >> 1] ?? 0, 0), 0.5)
  const pieces: Piece[] = []
  glyphs.forEach((glyph, index) => {
    const [piece, gap] = [pieces.at(-1), (gaps[index] ?? 0) - tracking]
    const widest = /^[!-~]{2}$/.test(`${glyphs[index - 1]?.text}${glyph.text}`) ? 0.2 : 0.6
    if (piece && Math.abs(glyph.y - piece.y) < glyph.size * 0.3 && gap > -1.1 && gap < widest) {
      piece.text += glyph.text
      piece.right = glyph.right
    } else pieces.push({ ...glyph })
  })
  return pieces.filter(({ text }) => text.trim() !== '')
}

function rulesOf(lines: Drawing['lines'], turn: number): Rules {
  const rules: Rules = { level: [], upright: [] }
  for (const [start, end] of lines) {
    const [[x, y], [toX, toY]] = [upright(start, turn), upright(end, turn)]
    const [width, height] = [Math.abs(toX - x), Math.abs(toY - y)]
    if (width > 8 && height < 1) rules.level.push({ at: y, from: Math.min(x, toX), to: Math.max(x, toX) })
    if (height > 8 && width < 1) rules.upright.push({ at: x, from: Math.min(y, toY), to: Math.max(y, toY) })
  }
  if (rules.level.length + rules.upright.length > MOST_RULES) throw unpacksTooLarge()
  return rules
}
