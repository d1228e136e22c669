import { AppError } from '@/lib/base/errors'
import { jsonEqual } from '@/lib/base/json'
import { storedQuestion } from '@/lib/engine/questions/store'
import { requireAssignee, takeAnswer } from '@/lib/engine/runs/answers'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import type { Question } from '@/lib/platform/db/generated/client'
import { readPart } from '@/lib/triage/cases/part-questions'
import { requireAmendable } from '@/lib/triage/cases/parts'
import { standingRow } from '@/lib/triage/cases/questions'
import { requireReason } from '@/lib/triage/cases/withdrawals'

/**
 * Answers a triage's finding question late, or replaces its answer. The same values again change
 * nothing. Returns the run's id.
 */
export async function correctAnswer(actor: Actor, questionId: string, input: unknown): Promise<string> {
  requireRole(actor, 'analyst')
  return takeAnswer(actor, questionId, input, async (tx, question, readValues) => {
    requireAssignee(actor, question)
    requireAmendable(question.run.status)
    const { rows, questions } = await readPart(tx, question)
    if (!questions.some(({ nodeId }) => nodeId === question.nodeId)) {
      throw new AppError('not-a-finding', {
        en: 'Only a question with a finding can be corrected or answered late.',
        zh: '只有含核查结论的问题才能更正或补答。',
      })
    }
    const values = await readValues()
    const standing = standingRow(rows, question.nodeId)
    if (standing && jsonEqual(storedQuestion.values.read(standing.valuesJson), values)) return null
    if (standing?.id !== question.id) throw superseded(standing)
    requireReason(questions, question, values)
    return values
  })
}

function superseded(standing: Question | undefined): AppError {
  const by = standing?.answeredByName
  const phrase = by
    ? {
        en: `${by} has given a later answer. Read it, and correct that one.`,
        zh: `${by} 已给出更新的回答，请查看后再对其更正。`,
      }
    : { en: 'This question was withdrawn, or has been asked anew.', zh: '此问题已撤回，或已重新提出。' }
  return new AppError('question-superseded', phrase, { details: { questionId: standing?.id } })
}
