import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import type { Findings, Gate } from './gate-result'
import { REVIEWS_HEADING } from './gates'

const REVIEWS_NEEDED = 2

export const reviewSchema = z.object({ approve: z.boolean(), problems: z.array(z.string()).optional() })

/** A reviewer's reply, or why there is none. */
export type Review = { reply: unknown } | { error: Phrase }

export const REVIEWS_GATE: Gate<Review[]> = {
  ...REVIEWS_HEADING,
  check(reviews) {
    const findings: Required<Findings> = { checked: 0, failures: [], faults: [] }
    if (reviews.length === 0) return findings
    for (let number = 1; number <= REVIEWS_NEEDED; number++) {
      const review = reviews[number - 1]
      const read = review && 'reply' in review ? reviewSchema.safeParse(review.reply).data : undefined
      if (!read) {
        const { en, zh } = review && 'error' in review ? review.error : UNREADABLE
        findings.faults.push({
          en: `Review ${number} gave no result. ${en}`,
          zh: `第 ${number} 次审阅没有结果。${zh}`,
        })
        continue
      }
      findings.checked++
      if (!read.approve) findings.failures.push(...objections(number, read.problems ?? []))
    }
    return findings
  },
  good: () => [{ reply: { approve: true } }, { reply: { approve: true, problems: [] } }],
  bad: () => [{ reply: { approve: true } }, { reply: { approve: false, problems: ['The totals differ.'] } }],
}

const UNREADABLE: Phrase = { en: 'Its reply could not be read.', zh: '无法读取其回复。' }

function objections(number: number, problems: string[]): Phrase[] {
  if (problems.length === 0)
    return [
      { en: `Review ${number} rejects it, giving no reason.`, zh: `第 ${number} 次审阅未通过，未说明理由。` },
    ]
  return problems.map((problem) => ({
    en: `Review ${number} (model-written): ${problem}`,
    zh: `第 ${number} 次审阅（模型生成）：${problem}`,
  }))
}
