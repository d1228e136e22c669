import type { Piece } from '../page-layout'
import { inReadingOrder, type Rule } from '../reading-order'
import { type Character, distance, type Engine, loadEngine, type Quad } from './engine'
import { findRules } from './find-rules'
import { type Pixels, type Point, turnPixels } from './picture'

/** In points. The layout's rules are made for A4. */
const PAGE_WIDTH = 595
/** A line's box is this much higher than its characters. */
const BOX_PER_EM = 1.15
/** Below this, a line is a seal, a stain or handwriting. */
const LEGIBLE = 0.5
const CLEARLY_UPRIGHT = 0.9

const lengthOf = ([first, second]: Quad): number => distance(first, second)
const heightOf = ([first, , , last]: Quad): number => distance(first, last)
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0
const confidenceOf = (characters: Character[]): number =>
  characters.reduce((sum, { confidence }) => sum + confidence / characters.length, 0)

/** The text of a pictured page, and by how many degrees the picture had to be turned. */
export async function readPictured(picture: Pixels): Promise<{ pieces: Piece[]; turn: number }> {
  const engine = await loadEngine()
  const { pixels, quads, turn } = await turnUpright(engine, picture)
  if (quads.length === 0) return { pieces: [], turn }
  const angle = median(longest(quads, 9).map(([from, to]) => Math.atan2(to.y - from.y, to.x - from.x)))
  const level = rotation(pixels, -angle)
  const usual = median(quads.map(heightOf)) / BOX_PER_EM
  const rules = await findRules(pixels, usual, rotation(pixels, angle))
  const scale = PAGE_WIDTH / pixels.width
  const pieces: Piece[] = []
  for (const quad of quads) {
    const characters = await engine.readLine(pixels, quad)
    if (confidenceOf(characters) < LEGIBLE) continue
    const [topLeft, topRight, bottomRight, bottomLeft] = quad.map(level) as Quad
    const [start, end] = [(topLeft.x + bottomLeft.x) / 2, (topRight.x + bottomRight.x) / 2]
    const middle = (topLeft.y + bottomRight.y) / 2
    // Boxes of the same type differ by a third.
    const measured = heightOf(quad) / BOX_PER_EM
    const size = measured > usual * 1.5 ? measured : usual
    const placed = characters.map(({ text, at }) => ({ text, x: start + at * (end - start) }))
    const crossing = rules.upright.filter(({ from, to }) => from < middle && middle < to)
    for (const part of splitAt(crossing, placed)) {
      const [left, right] = [(part[0]?.x ?? 0) - size * 0.4, (part.at(-1)?.x ?? 0) + size * 0.4]
      pieces.push({
        text: mend(part.map(({ text }) => text).join('')),
        left: left * scale,
        right: right * scale,
        y: (middle + size * 0.35) * scale,
        size: size * scale,
      })
    }
  }
  const scaled = (list: Rule[]): Rule[] =>
    list.map(({ at, from, to }) => ({ at: at * scale, from: from * scale, to: to * scale }))
  return {
    pieces: inReadingOrder(pieces, { level: scaled(rules.level), upright: scaled(rules.upright) }),
    turn,
  }
}

function longest(quads: Quad[], count: number): Quad[] {
  return quads.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, count)
}

function rotation({ width, height }: Pixels, angle: number): (point: Point) => Point {
  const [cos, sin, midX, midY] = [Math.cos(angle), Math.sin(angle), width / 2, height / 2]
  return ({ x, y }) => ({
    x: midX + (x - midX) * cos - (y - midY) * sin,
    y: midY + (x - midX) * sin + (y - midY) * cos,
  })
}

/** Sheets are fed sideways and upside down. */
async function turnUpright(engine: Engine, picture: Pixels) {
  const tryTurn = async (turn: number) => {
    const pixels = await turnPixels(picture, turn)
    return { turn, pixels, quads: await engine.findLines(pixels) }
  }
  const rate = async (pixels: Pixels, quads: Quad[]): Promise<number> => {
    const lines: Character[][] = []
    for (const quad of longest(quads, 2)) lines.push(await engine.readLine(pixels, quad))
    return confidenceOf(lines.flat())
  }
  let found = await tryTurn(0)
  if (found.quads.reduce((sum, quad) => sum + heightOf(quad) - lengthOf(quad), 0) > 0)
    found = await tryTurn(90)
  const rating = await rate(found.pixels, found.quads)
  if (found.quads.length === 0 || rating > CLEARLY_UPRIGHT) return found
  const other = await tryTurn(found.turn + 180)
  return (await rate(other.pixels, other.quads)) > rating ? other : found
}

/** One box may run across the cells of a tight table. */
function splitAt<Placed extends { x: number }>(rules: Rule[], characters: Placed[]): Placed[][] {
  const parts: Placed[][] = []
  characters.forEach((character, index) => {
    const before = characters[index - 1]
    if (!before || rules.some(({ at }) => before.x < at && at <= character.x)) parts.push([])
    parts.at(-1)?.push(character)
  })
  return parts
}

/** The model takes the O of "OA" for a zero, and a zero in a number for an O. */
function mend(text: string): string {
  return text
    .trim()
    .replace(/ (?=[（），。、；：])|(?<=[（），。、；：]) /g, '')
    .replace(/(?<![\w.-])0(?=[A-Za-z])(?![xX]|day)/g, 'O')
    .replace(/(?<=\d\.)[Oo](?![A-Za-z])|(?<![A-Za-z])[Oo](?=\.\d)/g, '0')
}
