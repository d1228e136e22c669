import { addQuestion, closeOpenQuestions, storedQuestion } from '@/lib/engine/questions/store'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { followUp } from './follow-up'
import { readPart } from './part-questions'
import type { PartKey } from './parts'
import { answeringRow } from './questions'

/** Units come without their due dates, which were for the first report. One that was taken off stays off. */
export async function carryOver(tx: Transaction, earlierRunId: string, runId: string): Promise<void> {
  const earlier = await tx.triageUnit.findMany({ where: { runId: earlierRunId } })
  await tx.triageUnit.createMany({
    data: earlier.map(({ unitId, hostsJson, removalJson }) => ({ runId, unitId, hostsJson, removalJson })),
  })
  await carryOverIncident(tx, earlierRunId, { runId, unitId: null })
  for (const { unitId } of earlier.filter(({ removalJson }) => !removalJson)) {
    await carryOverIncident(tx, earlierRunId, { runId, unitId })
    await followUp(tx, { runId, unitId })
  }
  await closeEarlierQuestions(tx, earlierRunId, runId)
}

/** A unit that answered the earlier run would believe that it had replied, and the new one would never hear. */
async function closeEarlierQuestions(tx: Transaction, earlierRunId: string, runId: string): Promise<void> {
  if ((await tx.run.count({ where: { id: runId, purpose: 'real' } })) === 0) return
  await lockRun(tx, earlierRunId)
  const count = await closeOpenQuestions(tx, { runId: earlierRunId, unitId: { not: null } })
  if (count > 0) await audit(tx, ENGINE, 'run.questions-closed', earlierRunId, { reopenedAs: runId })
}

/** No news undoes a compromise, so its answer stands, with its author and date, until another is given. */
async function carryOverIncident(tx: Transaction, earlierRunId: string, key: PartKey): Promise<void> {
  const before = await readPart(tx, { ...key, runId: earlierRunId })
  const confirmed = before.questions.filter(
    ({ topic, answer }) => topic === 'compromise' && answer?.finding === 'yes',
  )
  for (const { nodeId } of confirmed) {
    const row = answeringRow(before.rows, nodeId)
    // The workflow may have been edited since.
    const asked = (await readPart(tx, key)).questions.filter(({ topic }) => topic === 'compromise')
    const question = asked.find((each) => each.nodeId === nodeId) ?? asked[0]
    if (!row || !question) continue
    const { formJson, assignee, answeredById, answeredByName, settledAt } = row
    const values = storedQuestion.values.read(row.valuesJson) ?? {}
    // Evidence files stay with the run that they were uploaded to.
    for (const field of storedQuestion.form.read(formJson).fields)
      if (field.type === 'file') delete values[field.key]
    await addQuestion(tx, {
      ...key,
      nodeId: question.nodeId,
      state: 'answered',
      valuesJson: storedQuestion.values.write(values),
      formJson,
      assignee,
      answeredById,
      answeredByName,
      settledAt,
    })
  }
}
