import type { Position, WorkflowNode } from '@/lib/workflow/definition'

export interface Size {
  width: number
  height: number
}

export const NODE_SIZE: Size = { width: 216, height: 52 }
export const NOTE_SIZE: Size = { width: 216, height: 120 }
export const GAP = { across: 28, down: 56 }
export const COLUMN = NODE_SIZE.width + GAP.across
export const ROW = NODE_SIZE.height + GAP.down

export function sizeOf({ type, width, height }: WorkflowNode): Size {
  if (type !== 'note') return NODE_SIZE
  const length = (given: unknown, usual: number): number =>
    typeof given === 'number' && given > 0 ? given : usual
  return { width: length(width, NOTE_SIZE.width), height: length(height, NOTE_SIZE.height) }
}

/** `wanted`, or the first place to the right of it where a card covers no other. */
export function freeSpot(wanted: Position, taken: Iterable<Position>): Position {
  const inRow = [...taken].filter(({ y }) => Math.abs(y - wanted.y) < NODE_SIZE.height + 8)
  let { x } = wanted
  for (const other of inRow.sort((a, b) => a.x - b.x)) {
    if (Math.abs(other.x - x) < NODE_SIZE.width + 8) x = other.x + COLUMN
  }
  return { x: Math.round(x), y: Math.round(wanted.y) }
}

const CLEARANCE = 10
const LANE_MARGIN = GAP.across / 2

/**
 * For an edge that would pass behind a card, or that runs back up, the x at which it can go round.
 * An edge behind a card reads as two edges, into it and out of it. `cards` are sorted from the top.
 */
export function laneOf(from: Position, to: Position, cards: Position[]): number | null {
  const back = to.y < from.y + NODE_SIZE.height
  if (!back && to.y - from.y < 2 * NODE_SIZE.height) return null
  const [top, bottom] = back
    ? [to.y - NODE_SIZE.height, from.y + NODE_SIZE.height]
    : [from.y + CLEARANCE, to.y - CLEARANCE]
  const between = cards.slice(firstBelow(cards, top), firstBelow(cards, bottom))
  const [start, end] = [from.x + NODE_SIZE.width / 2, to.x + NODE_SIZE.width / 2]
  const covers = ({ x }: Position, at: number): boolean =>
    at > x - CLEARANCE && at < x + NODE_SIZE.width + CLEARANCE
  const along = (y: number): number => start + ((end - start) * (y - from.y)) / (to.y - from.y)
  if (!back && !between.some((card) => covers(card, along(card.y)))) return null
  const sides = between.flatMap(({ x }) => [x + NODE_SIZE.width + LANE_MARGIN, x - LANE_MARGIN])
  const detour = (at: number): number => Math.abs(at - start) + Math.abs(at - end)
  const lanes = [...new Set(sides)].sort((a, b) => detour(a) - detour(b))
  return lanes.find((lane) => !between.some((card) => covers(card, lane))) ?? null
}

function firstBelow(cards: Position[], y: number): number {
  let [low, high] = [0, cards.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((cards[middle]?.y ?? 0) > y) high = middle
    else low = middle + 1
  }
  return low
}
