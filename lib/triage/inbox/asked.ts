import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { type Phrase, verbatim } from '@/lib/base/language'
import { notFound } from '@/lib/base/not-found'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import { runnableName } from '@/lib/engine/library/runnable'
import { mayAnswer } from '@/lib/engine/runs/answers'
import { withSubject } from '@/lib/engine/runs/start-run'
import { nameOfAssignee } from '@/lib/platform/accounts/assignees'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma, Question, Run } from '@/lib/platform/db/generated/client'

// A question with what the inbox and its messages say about it.

/**
 * Open questions `q` of real runs, with the `flaw` of a notice that they are about. Plain text, since the shared
 * client does not know another bundle's `Prisma.sql`.
 */
export const OPEN_QUESTIONS = `"Question" q
  JOIN "Run" r ON r.id = q."runId" AND r.purpose = 'real' AND q.state = 'open'
  LEFT JOIN "Triage" t ON t."runId" = r.id LEFT JOIN "Triage" root ON root."runId" = r."rootId"
  LEFT JOIN "NoticeFlaw" flaw ON flaw."runId" = r.id`

/** A question with no due date of its own is due with the notice. */
export const DUE = 'coalesce(q."dueAt", t.deadline, root.deadline)'

export interface BrieflyAsked extends Omit<Question, 'formJson' | 'valuesJson'> {
  due: Date | null
  test: boolean
  unit: { id: string; name: string; email: string | null } | null
}

export type Asked = BrieflyAsked & Question

const WITH_UNIT_AND_RUN = {
  orderBy: { id: 'asc' },
  include: {
    unit: { select: { id: true, name: true, email: true } },
    run: { select: { purpose: true, rootId: true } },
  },
} as const

export async function findAsked(where: Prisma.QuestionWhereInput, tx: Transaction = db()): Promise<Asked[]> {
  return withDueDates(tx, await tx.question.findMany({ where, ...WITH_UNIT_AND_RUN }))
}

/** Without their forms, of which a notice may have ten thousand. */
export async function findAskedBriefly(
  where: Prisma.QuestionWhereInput,
  tx: Transaction = db(),
): Promise<BrieflyAsked[]> {
  const omit = { formJson: true, valuesJson: true } as const
  return withDueDates(tx, await tx.question.findMany({ where, omit, ...WITH_UNIT_AND_RUN }))
}

async function withDueDates<
  Row extends Pick<Question, 'runId' | 'dueAt'> & { run: Pick<Run, 'purpose' | 'rootId'> },
>(tx: Transaction, rows: Row[]): Promise<(Omit<Row, 'run'> & Pick<Asked, 'due' | 'test'>)[]> {
  const runIds = new Set(rows.flatMap(({ runId, run }) => [runId, run.rootId ?? runId]))
  const triages = await tx.triage.findMany({
    where: { runId: { in: [...runIds] } },
    select: { runId: true, deadline: true },
  })
  const deadlines = new Map<string | null, Date | null>(triages.map((each) => [each.runId, each.deadline]))
  return rows.map(({ run, ...question }) => ({
    ...question,
    due: question.dueAt ?? deadlines.get(question.runId) ?? deadlines.get(run.rootId) ?? null,
    test: run.purpose !== 'real',
  }))
}

export async function getAsked(id: string, tx: Transaction = db()): Promise<Asked> {
  const [question] = await findAsked({ id: lookupKey(id) }, tx)
  if (question) return question
  throw notFound('question-not-found', { en: 'question', zh: '问题' }, id)
}

export function isOpen({ state }: Pick<Question, 'state'>): boolean {
  return state === 'open'
}

export function requireOpen(question: Asked): void {
  if (isOpen(question)) return
  throw new AppError('question-closed', {
    en: 'This question is no longer open.',
    zh: '此问题已不在待答状态。',
  })
}

/** Handing a question on must not be a way round its assignee. */
export function mayHandOn(actor: Actor, { assignee, assignedByKey, unitId, test }: Asked): boolean {
  if (mayAnswer(actor, unitId === null ? assignee : null, test)) return true
  return hasRole(actor, 'analyst') && assignedByKey === authorKeyOf(actor)
}

export function requireHandingOn(actor: Actor, question: Asked): void {
  if (mayHandOn(actor, question)) return
  throw new AppError('not-assignee', {
    en: 'Only its assignee, whoever assigned it, or an admin may hand this question on.',
    zh: '只有该问题的负责人、指派人或管理员才能转交。',
  })
}

export async function assigneeNames(questions: BrieflyAsked[]): Promise<Map<string | null, Phrase>> {
  const assignees = [...new Set(questions.flatMap(({ assignee }) => assignee ?? []))]
  return new Map(
    await Promise.all(assignees.map(async (each) => [each, await nameOfAssignee(each)] as const)),
  )
}

/** A triage's vulnerability, or else the workflow's name. Only pages behind the sign-in add the run's subject. */
export async function titleOfRun(id: string, { inside = false } = {}): Promise<Phrase> {
  const { triage, workflowId, revision, subject } = await db().run.findUniqueOrThrow({
    where: { id },
    select: {
      workflowId: true,
      revision: true,
      subject: true,
      triage: { select: { vulnerabilityId: true } },
    },
  })
  return triage
    ? verbatim(triage.vulnerabilityId)
    : withSubject(await runnableName(workflowId, revision), inside ? subject : null)
}

export function pathOf({ id, runId, unitId }: Pick<Question, 'id' | 'runId' | 'unitId'>): string {
  return `/runs/${runId}${unitId === null ? '' : `?tab=units&unit=${unitId}`}#${id}`
}
