import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { jsonObjectSchema } from '@/lib/base/schemas'
import { plugins } from '@/lib/engine/plugins/plugin'
import { type Author, audit, auditEach, ENGINE } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import type { Prisma, Question } from '@/lib/platform/db/generated/client'
import { jsonColumn, UNREADABLE } from '@/lib/platform/db/json-column'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { formSchema } from '@/lib/workflow/form'

// Every write of the Question table. The caller holds the run's lock, and wakes the run if a step waits.

/** With a `pass`, the step of that pass waits for it. Without, no step does. */
type NewQuestion = Omit<Prisma.QuestionUncheckedCreateInput, 'pass' | 'sequence'> & { pass?: number }

export const storedQuestion = {
  form: jsonColumn('Question.formJson', formSchema),
  values: jsonColumn('Question.valuesJson', jsonObjectSchema),
}

/** For a list, which one damaged question must not end. */
export function readPrompt({ formJson }: Pick<Question, 'formJson'>): Phrase {
  return storedQuestion.form.readOrSkip(formJson)?.prompt ?? UNREADABLE
}

export async function askQuestion(tx: Transaction, data: NewQuestion): Promise<Question> {
  const question = await addQuestion(tx, data)
  await auditEach(tx, ENGINE, 'question.asked', [describeAct(question)])
  return question
}

/** Any number of questions that no step waits for, in three statements. */
export async function askQuestions(tx: Transaction, questions: Omit<NewQuestion, 'pass'>[]): Promise<void> {
  if (questions.length === 0) return
  const highest = await tx.question.groupBy({
    by: ['runId'],
    where: { runId: { in: [...new Set(questions.map(({ runId }) => runId))] } },
    _max: { sequence: true },
  })
  const last = new Map(highest.map(({ runId, _max }) => [runId, _max.sequence ?? 0]))
  const data = questions.map((question) => {
    const sequence = (last.get(question.runId) ?? 0) + 1
    last.set(question.runId, sequence)
    return { ...question, pass: 0, sequence }
  })
  const select = { id: true, runId: true, nodeId: true, unitId: true }
  const asked = await tx.question.createManyAndReturn({ data, select })
  await auditEach(tx, ENGINE, 'question.asked', asked.map(describeAct))
}

function describeAct({ id, runId, nodeId, unitId }: Pick<Question, 'id' | 'runId' | 'nodeId' | 'unitId'>): {
  subjectId: string
  detail: unknown
} {
  return { subjectId: runId, detail: { questionId: id, nodeId, ...(unitId && { unitId }) } }
}

/** Unaudited, for a row that comes with its answer. */
export async function addQuestion(tx: Transaction, { pass, ...data }: NewQuestion): Promise<Question> {
  if (pass !== undefined) return tx.question.create({ data: { ...data, pass } })
  const { _max } = await tx.question.aggregate({ where: { runId: data.runId }, _max: { sequence: true } })
  return tx.question.create({ data: { ...data, pass: 0, sequence: (_max.sequence ?? 0) + 1 } })
}

/** Stores checked values. A settled row stays, since the run may have gone on by it, and a new one replaces it. */
export async function saveAnswer(
  tx: Transaction,
  author: Author,
  question: Question,
  given: JsonObject,
): Promise<void> {
  // A pasted log may quote a secret, which every reader of the answer would then see.
  const values = (await storedMask(tx)).json(given) as JsonObject
  await writeAnswer(tx, author, question, values)
  for (const plugin of plugins()) await plugin.onAnswered?.(tx, question, values)
}

/** As `saveAnswer` without the mask and the hooks, for a caller that applies several answers together. */
export function writeAnswer(
  tx: Transaction,
  author: Author,
  question: Question,
  values: JsonObject,
): Promise<void> {
  return writeAnswers(tx, author, [{ question, values }])
}

/** Those to open questions take two statements together. */
export async function writeAnswers(
  tx: Transaction,
  author: Author,
  answers: { question: Question; values: JsonObject }[],
): Promise<void> {
  const first = answers.filter(({ question }) => question.state === 'open')
  const settledAt = new Date()
  if (first.length > 0) {
    await tx.$executeRaw`
      UPDATE "Question" question SET state = 'answered', "valuesJson" = given.json,
        "answeredById" = ${author.id}, "answeredByName" = ${author.name}, "settledAt" = ${settledAt}
      FROM unnest(${first.map(({ question }) => question.id)}::text[],
        ${first.map(({ values }) => storedQuestion.values.write(values))}::text[]) AS given (id, json)
      WHERE question.id = given.id`
    const acts = first.map(({ question }) => describeAct(question))
    await auditEach(tx, author, 'question.answered', acts)
  }
  for (const { question, values } of answers.filter((answer) => !first.includes(answer))) {
    const { id, runId, unitId, nodeId, state, formJson, assignee, dueAt } = question
    await tx.question.updateMany({ where: { id }, data: { supersededAt: settledAt } })
    const row = await addQuestion(tx, {
      ...{ runId, unitId, nodeId, formJson, assignee, dueAt, settledAt },
      state: 'answered',
      valuesJson: storedQuestion.values.write(values),
      answeredById: author.id,
      answeredByName: author.name,
    })
    const action = state === 'answered' ? 'question.corrected' : 'question.answered-late'
    await audit(tx, author, action, runId, {
      questionId: row.id,
      replaces: id,
      nodeId,
      ...(unitId && { unitId }),
    })
  }
}

export async function leaveUnanswered(
  tx: Transaction,
  author: Author,
  question: Question,
  state: 'closed' | 'timed_out',
): Promise<void> {
  const { id, runId, nodeId } = question
  await tx.question.updateMany({ where: { id }, data: { state, settledAt: new Date() } })
  await audit(tx, author, `question.${state}`, runId, { questionId: id, nodeId })
  for (const plugin of plugins()) await plugin.onUnanswered?.(tx, question)
}

/** Returns how many there were. The caller audits the one act that closed them all. */
export async function closeOpenQuestions(
  tx: Transaction,
  where: Prisma.QuestionWhereInput,
  settledAt = new Date(),
): Promise<number> {
  const data = { state: 'closed' as const, settledAt }
  return (await tx.question.updateMany({ where: { ...where, state: 'open' }, data })).count
}

export async function readdressOpenQuestions(
  tx: Transaction,
  where: Prisma.QuestionWhereInput,
  data: Partial<Pick<Question, 'assignee' | 'assignedByKey' | 'dueAt'>>,
): Promise<void> {
  await tx.question.updateMany({ where: { ...where, state: 'open' }, data })
}

/** The time for which it was closed does not count towards its time-out. */
export async function reopenQuestion(
  tx: Transaction,
  { id, expiresAt: before, settledAt }: Question,
): Promise<void> {
  const expiresAt = before && settledAt && new Date(before.getTime() + Date.now() - settledAt.getTime())
  await tx.question.updateMany({ where: { id }, data: { state: 'open', settledAt: null, expiresAt } })
}

/** They stay as history, and no longer count as asked. */
export async function withdrawQuestions(tx: Transaction, rows: Question[]): Promise<void> {
  if (rows.length === 0) return
  const [where, now] = [{ id: { in: rows.map(({ id }) => id) } }, new Date()]
  await closeOpenQuestions(tx, where, now)
  await tx.question.updateMany({ where, data: { supersededAt: now } })
  await auditEach(tx, ENGINE, 'question.withdrawn', rows.map(describeAct))
}
