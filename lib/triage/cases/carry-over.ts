import { type AppError, isAppError } from '@/lib/base/errors'
import { addQuestion, closeOpenQuestions, storedQuestion } from '@/lib/engine/questions/store'
import { HostIndex } from '@/lib/evidence/model/host-index'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import { mergeHosts } from '@/lib/triage/rules/hosts/host-table'
import { type Answerer, answerParts, type NodeAnswer } from './answer-parts'
import { followUp } from './follow-up'
import { readPart } from './part-questions'
import { markChanged, type PartKey, requireAmendable, updateTable } from './parts'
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

/** What a person has confirmed for a part: answers, or else rows of its table. */
export interface Carried extends PartKey {
  given: NodeAnswer[]
  rows: HostInput[]
  /** For the audit log. */
  sources: { runId: string; by: string | null; at: string }[]
}

/** With the checks of a fresh answer or edit. Gives each one's refusal, or `null`. The caller holds the runs' locks. */
export async function carryConfirmed(
  tx: Transaction,
  answerer: Answerer,
  all: Carried[],
): Promise<(AppError | null)[]> {
  const answers = all.flatMap(({ runId, unitId, given }) =>
    given.length > 0 ? { runId, unitId, answers: given } : [],
  )
  const where = { id: { in: all.map(({ runId }) => runId) } }
  for (const { status } of await tx.run.findMany({ where, select: { status: true } }))
    requireAmendable(status)
  const outcomes = await answerParts(tx, { ...answerer, isRecalled: true }, answers)
  const refusals: (AppError | null)[] = []
  for (const { given, rows, sources, ...part } of all) {
    const outcome = given.length > 0 ? outcomes.get(part.runId) : await carryRows(tx, part, rows)
    refusals.push(isAppError(outcome) ? outcome : null)
    const from = sources.map(({ runId, by, at }) => ({ runId, by, at }))
    if (!isAppError(outcome))
      await audit(tx, answerer.author, 'triage.carried-over', part.runId, { unitId: part.unitId, from })
  }
  return refusals
}

async function carryRows(tx: Transaction, part: PartKey, rows: HostInput[]): Promise<AppError | null> {
  try {
    // A row that someone has decided meanwhile stays as they left it.
    await updateTable(tx, part, (table) => {
      const open = new HostIndex(table.filter(({ status }) => status === 'unknown'))
      return mergeHosts(
        table,
        rows.filter((row) => open.find({ ip: null, ...row }).length > 0),
      )
    })
  } catch (error) {
    if (isAppError(error)) return error
    throw error
  }
  await followUp(tx, part)
  await markChanged(tx, part.runId)
  return null
}
