import type { JsonObject } from '@/lib/base/json'
import { type Author, audit } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import { fromJson } from '@/lib/platform/db/json'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import type { Host } from '@/lib/triage/rules/case'
import type { Judge } from '@/lib/triage/rules/host-checks'
import { applyAnswer } from '@/lib/triage/rules/host-table'
import { retractAnswer } from '@/lib/triage/rules/retract-answer'
import type { Form } from '@/lib/workflow/form'
import { followUp } from './follow-up'
import { addRow } from './part-questions'
import { markChanged, updateTable } from './parts'
import { hostAnswer } from './questions'

/** The table after an answer that may replace an earlier one. */
export function tableAfter(
  table: Host[],
  form: Form,
  values: JsonObject,
  earlier: JsonObject | null,
  judge: Judge,
): Host[] {
  const answer = hostAnswer(form, values)
  return applyAnswer(earlier ? retractAnswer(table, hostAnswer(form, earlier), answer) : table, answer, judge)
}

/**
 * Stores checked values with all that follows from them. The caller holds the run's lock, and wakes it.
 * A settled row is left as it was, since the run may have gone on by it; a new one takes its place.
 */
export async function saveAnswer(
  tx: Transaction,
  author: Author,
  question: Question,
  given: JsonObject,
): Promise<void> {
  // A pasted log may quote a secret, which would then be printed in the report.
  const values = (await storedMask(tx)).json(given) as JsonObject
  const { runId, unitId } = question
  const form = fromJson<Form>(question.formJson)
  const inTriage = (await tx.triage.count({ where: { runId } })) > 0
  if (inTriage) {
    await updateTable(tx, question, (table, judge) =>
      tableAfter(table, form, values, fromJson(question.valuesJson), judge),
    )
  }
  await writeAnswer(tx, author, question, values)
  if (!inTriage || !form.fields.some(({ type }) => type === 'finding' || type === 'hosts')) return
  await followUp(tx, { runId, unitId }, { wakes: true })
  await markChanged(tx, runId)
}

/** Only the row and its audit entry. */
export async function writeAnswer(
  tx: Transaction,
  author: Author,
  { id, runId, unitId, nodeId, state, formJson, assignee, dueAt }: Question,
  values: JsonObject,
): Promise<void> {
  const answer = {
    state: 'answered' as const,
    valuesJson: JSON.stringify(values),
    answeredById: author.id,
    answeredByName: author.name,
    settledAt: new Date(),
  }
  const about = { nodeId, ...(unitId && { unitId }) }
  if (state === 'open') {
    await tx.question.updateMany({ where: { id }, data: answer })
    return audit(tx, author, 'question.answered', runId, { questionId: id, ...about })
  }
  await tx.question.updateMany({ where: { id }, data: { supersededAt: answer.settledAt } })
  const row = await addRow(tx, { runId, unitId, nodeId, formJson, assignee, dueAt, ...answer })
  const action = state === 'answered' ? 'question.corrected' : 'question.answered-late'
  await audit(tx, author, action, runId, { questionId: row.id, replaces: id, ...about })
}
