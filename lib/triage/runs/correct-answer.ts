import { AppError } from '@/lib/base/errors'
import { jsonEqual } from '@/lib/base/json'
import { saveAnswer, storedQuestion } from '@/lib/engine/questions/store'
import { expireQuestion, prepareValues, requireAssignee, withQuestion } from '@/lib/engine/runs/answers'
import { wake } from '@/lib/engine/runs/lineage'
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
  await expireQuestion(questionId)
  const checkedValues = await prepareValues(questionId, input)
  return withQuestion(questionId, async (tx, question, lineage) => {
    requireAssignee(actor, question)
    requireAmendable(lineage.status)
    const { rows, questions } = await readPart(tx, question)
    if (!questions.some(({ nodeId }) => nodeId === question.nodeId)) {
      throw new AppError('not-a-finding', {
        en: 'Only a question with a finding can be corrected or answered late.',
        zh: '只有含核查结论的问题才能更正或补答。',
      })
    }
    const values = await checkedValues(tx, question)
    const standing = standingRow(rows, question.nodeId)
    if (standing && jsonEqual(storedQuestion.values.read(standing.valuesJson), values)) return question.runId
    if (standing?.id !== question.id) throw superseded(standing)
    requireReason(questions, question, values)
    await saveAnswer(tx, actor, question, values)
    await wake(tx, lineage)
    return question.runId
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
