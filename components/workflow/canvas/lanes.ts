import type { Position } from '@/lib/workflow/definition'
import { GAP, NODE_SIZE } from '@/lib/workflow/placing'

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
