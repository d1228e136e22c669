import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import { notFound } from '@/lib/base/not-found'
import { requireAttachments } from '@/lib/engine/questions/attachments'
import { closeOpenQuestions, leaveUnanswered, saveAnswer, storedQuestion } from '@/lib/engine/questions/store'
import { assigneesOf } from '@/lib/platform/accounts/assignees'
import { GROUP_PREFIX } from '@/lib/platform/accounts/groups'
import { type Actor, hasRole, ROLES, requireRole } from '@/lib/platform/accounts/roles'
import { type Author, audit, ENGINE } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Question, Run } from '@/lib/platform/db/generated/client'
import { inTurn } from '@/lib/platform/db/in-turn'
import { ACTIVE } from '@/lib/platform/db/lock-run'
import { inPool, SHORT_TEXT } from '@/lib/platform/pool/pool'
import { readAnswer } from '@/lib/workflow/answer'
import type { Form } from '@/lib/workflow/form'
import { withHandOff } from './hand-off'
import { type Lineage, lockActiveChildren, lockLineage, wake } from './lineage'

type AskedQuestion = Question & { run: Pick<Run, 'purpose' | 'status'> }

export function mayAnswer(actor: Actor, assignee: string | null, inTestRun = false): boolean {
  if (!hasRole(actor, 'analyst')) return false
  // Nobody is told of a test run's questions, so whoever tries the draft has to answer them.
  if (inTestRun && hasRole(actor, 'editor')) return true
  if (assignee === null || assigneesOf(actor).includes(assignee)) return true
  // A role's question is open to the roles above it, and a person's to an admin.
  return hasRole(actor, ROLES.find((role) => role === assignee) ?? 'admin')
}

/** The first answer wins; a later one is told whose it was. Returns the run's id. */
export async function answerQuestion(actor: Actor, questionId: string, input: unknown): Promise<string> {
  requireRole(actor, 'analyst')
  return recordAnswer(actor, questionId, input, (question) => requireAssignee(actor, question))
}

/** Any analyst may answer for a unit, which may have replied by telephone. */
export function requireAssignee(
  actor: Actor,
  { assignee, unitId, run }: Pick<Question, 'assignee' | 'unitId'> & { run: Pick<Run, 'purpose'> },
): void {
  if (mayAnswer(actor, unitId === null ? assignee : null, run.purpose === 'test')) return
  const phrase = assignee?.startsWith(GROUP_PREFIX)
    ? {
        en: 'This question is for a group that you are not in.',
        zh: '此问题须由指定小组的成员回答，您不在该小组中。',
      }
    : { en: `This question is for ${assignee}.`, zh: `此问题须由 ${assignee} 回答。` }
  throw new AppError('not-assignee', phrase)
}

/** As `answerQuestion`, for a caller that has its own way to know who may answer. */
export function recordAnswer(
  author: Author,
  questionId: string,
  input: unknown,
  admit?: (question: AskedQuestion) => void,
): Promise<string> {
  return takeAnswer(author, questionId, input, (_, question, readValues) => {
    admit?.(question)
    if (question.state !== 'open') throw noLongerOpen(question)
    return readValues()
  })
}

/** Under the run's lock, `accept` refuses the answer, or gives the values to store, or `null` to change nothing. */
export async function takeAnswer(
  author: Author,
  questionId: string,
  input: unknown,
  accept: (
    tx: Transaction,
    question: AskedQuestion,
    readValues: () => Promise<JsonObject>,
  ) => Promise<JsonObject | null>,
): Promise<string> {
  // Late is late, also if no worker has been there to say so.
  await expireQuestion(questionId)
  // A long answer is read now, in the pool, so that the run is not locked meanwhile.
  const isLong = (JSON.stringify(input)?.length ?? 0) > SHORT_TEXT
  const asked = isLong ? await db().question.findUnique({ where: { id: lookupKey(questionId) } }) : null
  const reading = asked && inPool('readAnswer', [storedQuestion.form.read(asked.formJson), input])
  // Its faults are told only once the question is known to be open.
  await reading?.catch(() => {})
  return withQuestion(questionId, async (tx, question, lineage) => {
    const values = await accept(tx, question, async () => {
      const form = storedQuestion.form.read(question.formJson)
      const read = reading && asked?.formJson === question.formJson ? await reading : readAnswer(form, input)
      await requireAttachments(tx, question.runId, attachmentIds(form, read))
      return read
    })
    if (values) {
      await saveAnswer(tx, author, question, values)
      await wake(tx, lineage)
    }
    return question.runId
  })
}

/** Stops waiting for one question, which counts as unanswered. */
export async function closeQuestion(actor: Actor, questionId: string): Promise<void> {
  requireRole(actor, 'analyst')
  await stopWaiting(actor, questionId, 'closed')
}

/** Does nothing to a question that has been removed, or given more time. */
export async function expireQuestion(questionId: string): Promise<void> {
  const [due] = await db().$queryRaw<unknown[]>`
    SELECT 1 FROM "Question" WHERE id = ${lookupKey(questionId)} AND state = 'open' AND "expiresAt" <= clock_timestamp()`
  if (due) await stopWaiting(ENGINE, questionId, 'timed_out')
}

export function listExpiredQuestions(): Promise<{ id: string }[]> {
  return db().$queryRaw`
    SELECT id FROM "Question" WHERE state = 'open' AND "expiresAt" <= now() ORDER BY "expiresAt"`
}

export async function expireQuestions(stop: AbortSignal): Promise<void> {
  for (const { id } of await listExpiredQuestions()) if (!stop.aborted) await expireQuestion(id)
}

/** Stops waiting: open and later questions count as unanswered. Those of units stay open. */
export async function closeQuestions(actor: Actor, runId: string): Promise<void> {
  requireRole(actor, 'analyst')
  await withHandOff(async (tx) => {
    const { status, ids } = await lockLineage(tx, runId)
    if (!ACTIVE.includes(status)) return
    const below = await lockActiveChildren(tx, { parentId: runId })
    await tx.run.updateMany({ where: { id: { in: [runId, ...below] } }, data: { questionsClosed: true } })
    await closeOpenQuestions(tx, { runId: { in: [runId, ...below] }, unitId: null })
    await audit(tx, actor, 'run.questions-closed', runId)
    await wake(tx, { ids: [...ids, ...below] })
  })
}

async function stopWaiting(author: Author, questionId: string, state: 'closed' | 'timed_out'): Promise<void> {
  await withQuestion(questionId, async (tx, question, lineage) => {
    if (question.state !== 'open') return
    await leaveUnanswered(tx, author, question, state)
    await wake(tx, lineage)
  })
}

/** Reads the question under its run's lock, so that its state holds until the commit. */
export async function withQuestion<Result>(
  id: string,
  change: (tx: Transaction, question: AskedQuestion, lineage: Lineage) => Promise<Result>,
): Promise<Result> {
  const found = await db().question.findUnique({ where: { id: lookupKey(id) }, select: { runId: true } })
  if (!found) throw notFound('question-not-found', { en: 'question', zh: '问题' }, id)
  return inTurn(found.runId, () =>
    withHandOff(async (tx) => {
      const lineage = await lockLineage(tx, found.runId)
      const include = { run: { select: { purpose: true, status: true } } }
      return change(tx, await tx.question.findUniqueOrThrow({ where: { id }, include }), lineage)
    }),
  )
}

export function attachmentIds({ fields }: Form, values: JsonObject): string[] {
  return fields.flatMap(({ type, key }) => (type === 'file' ? ((values[key] as string[]) ?? []) : []))
}

export function noLongerOpen({
  state,
  answeredByName: by,
  settledAt,
}: Pick<Question, 'state' | 'answeredByName' | 'settledAt'>): AppError {
  const at = settledAt?.toISOString()
  if (state === 'answered') {
    const phrase = { en: `${by} has already answered this question.`, zh: `${by} 已回答了此问题。` }
    return new AppError('already-answered', phrase, { details: { by, at } })
  }
  const phrase =
    state === 'closed'
      ? { en: 'This question was closed unanswered.', zh: '此问题已按未回答关闭。' }
      : { en: 'This question timed out unanswered.', zh: '此问题已超时，按未回答处理。' }
  return new AppError('question-closed', phrase, { details: { at } })
}
