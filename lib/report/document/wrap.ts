import { widthOf } from './metrics'

const words = new Intl.Segmenter('zh', { granularity: 'word' })

/** Costs are in squared ems of unevenness, so a natural break is worth a few characters of imbalance. */
const BREAK_COST = { phrase: 0, space: 12, word: 45, poor: 250 } as const
const LINE_COST = 400
const LONGEST_BALANCED = 400

interface Break {
  at: number
  cost: number
}

/**
 * Splits a title into even lines of at most `limit` ems (7.3.1), between words and never inside an id.
 * A word wider than the limit gets a line to itself. Joined, the lines give back the text.
 */
export function wrapEvenly(text: string, limit: number): string[] {
  // Text of a page or more has no shape worth keeping; the word processor wraps it.
  if (widthOf(text) <= limit || text.length > LONGEST_BALANCED) return [text]
  const best = [{ at: 0, cost: 0, lines: [] as string[] }]
  for (const end of [...breaksIn(text), { at: text.length, cost: 0 }]) {
    const options = best.flatMap((start) => {
      const line = text.slice(start.at, end.at)
      const spare = limit - widthOf(line.trimEnd())
      if (spare < 0 && start !== best.at(-1)) return []
      const cost = start.cost + end.cost + LINE_COST + spare ** 2
      return [{ at: end.at, cost, lines: [...start.lines, line] }]
    })
    best.push(options.reduce((a, b) => (b.cost < a.cost ? b : a)))
  }
  return best.at(-1)?.lines ?? [text]
}

function breaksIn(text: string): Break[] {
  const segments = [...words.segment(text)]
  return segments.slice(1).flatMap(({ index, segment }, previous) => {
    const lone = [segment, segments[previous]?.segment].some((word) => word?.length === 1)
    const cost = breakCost(text.slice(0, index), text.slice(index), lone)
    return cost === null ? [] : [{ at: index, cost }]
  })
}

function breakCost(before: string, after: string, besideLoneCharacter: boolean): number | null {
  if (/^[\s）》〉〕”，。、：；]/.test(after) || /[（《〈〔“]$/.test(before)) return null
  if (/[!-~]$/.test(before) && /^[!-~]/.test(after)) return null
  if (/^(（草稿）|\(Draft\))/.test(after) || /（[^）]*$/.test(before)) return BREAK_COST.poor
  if (/^(关于|[（(])/.test(after) || /(关于|[）)] ?)$/.test(before)) return BREAK_COST.phrase
  if (before.endsWith(' ')) return BREAK_COST.space
  if (after.startsWith('漏洞')) return BREAK_COST.poor
  if (/[!-~]$/.test(before)) return BREAK_COST.word
  // A lone character is usually an affix or a particle: 数据|局, 反|序列化, 情况|的.
  return besideLoneCharacter ? BREAK_COST.poor : BREAK_COST.word
}
