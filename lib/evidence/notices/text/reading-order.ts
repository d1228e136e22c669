import type { Piece } from './page-layout'

/** A straight line on the page: `at` is its place across, `from` and `to` its ends. */
export interface Rule {
  at: number
  from: number
  to: number
}

export interface Rules {
  level: Rule[]
  upright: Rule[]
}

/** In points. Rules as close as this are one, as are the steps of one that slants. */
const SAME_RULE = 3
/** By how much a rule may fall short of a corner. */
const GAP = 6

/** For pieces whose order says nothing: line by line, and through a ruled table cell by cell. */
export function inReadingOrder(pieces: Piece[], rules: Rules): Piece[] {
  const [level, upright] = [snap(rules.level), snap(rules.upright)]
  let line = Number.NEGATIVE_INFINITY
  const placed = pieces
    .toSorted((a, b) => a.y - b.y)
    .map((piece) => {
      if (piece.y - line > piece.size * 0.45) line = piece.y
      const [x, y] = [(piece.left + piece.right) / 2, piece.y - piece.size * 0.35]
      const [top, bottom] = around(level, x, y)
      const [left, right] = around(upright, y, x)
      // A row that a page's end cuts may lack one of its rules, and a table its outer ones.
      // Lines that make no corner are underlines, or the pattern on the paper.
      const isInCell = [top, bottom].some((rule) => meet(rule, left) || meet(rule, right))
      const [row, column] = isInCell ? [top?.at ?? 0, left?.at ?? 0] : [line, 0]
      return { row, column, piece: { ...piece, y: line, cell: isInCell ? { row, column } : undefined } }
    })
  return placed
    .sort(
      (a, b) => a.row - b.row || a.column - b.column || a.piece.y - b.piece.y || a.piece.left - b.piece.left,
    )
    .map(({ piece }) => piece)
}

/** Makes one rule of those that continue each other. */
function snap(rules: Rule[]): Rule[] {
  let [at, last] = [0, Number.NEGATIVE_INFINITY]
  const steps = rules
    .toSorted((a, b) => a.at - b.at)
    .map((rule) => {
      if (rule.at - last > SAME_RULE) at = rule.at
      last = rule.at
      return { ...rule, at }
    })
  const whole: Rule[] = []
  for (const step of steps.sort((a, b) => a.at - b.at || a.from - b.from)) {
    const rule = whole.at(-1)
    if (rule?.at === step.at && step.from <= rule.to + SAME_RULE) rule.to = Math.max(rule.to, step.to)
    else whole.push(step)
  }
  return whole
}

/** The nearest rule on each side of a point. */
function around(rules: Rule[], along: number, across: number): (Rule | undefined)[] {
  const passes = ({ from, to }: Rule): boolean => from <= along && along <= to
  return [
    rules.findLast((rule) => rule.at <= across && passes(rule)),
    rules.find((rule) => rule.at > across && passes(rule)),
  ]
}

function meet(one: Rule | undefined, other: Rule | undefined): boolean {
  const reaches = ({ from, to }: Rule, { at }: Rule): boolean => from - GAP <= at && at <= to + GAP
  return one !== undefined && other !== undefined && reaches(one, other) && reaches(other, one)
}
