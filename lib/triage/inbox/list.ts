import type { Phrase } from '@/lib/base/language'
import { readPrompt } from '@/lib/engine/questions/store'
import { type Veil, veilFor } from '@/lib/engine/runs/read/veil'
import { assigneesOf } from '@/lib/platform/accounts/assignees'
import { type Actor, hasRole, ROLES } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { PAGE_SIZE, type Page } from '@/lib/triage/runs/list-runs'
import { DUE, findAsked, OPEN_QUESTIONS, pathOf, titleOfRun } from './asked'
import { type Thread, threadsOf } from './threads'

export const SCOPES = ['mine', 'all'] as const
export type Scope = (typeof SCOPES)[number]

/** `$1`: whether they may answer at all. `$2`: the assignees that mean them. */
const MINE = '$1::boolean AND (q.assignee IS NULL OR q.assignee = ANY($2::text[]))'

export interface InboxQuestion extends Thread {
  prompt: Phrase
  title: Phrase
  /** Where it is answered. */
  path: string
}

export interface QuestionInbox extends Page<InboxQuestion> {
  counts: Record<Scope, number>
}

export interface InboxFilter {
  scope?: Scope
  page?: number
}

/** Open questions by due date, so the longest overdue is first. */
export async function getQuestionInbox(
  actor: Actor,
  { scope = 'mine', page = 1 }: InboxFilter = {},
): Promise<QuestionInbox> {
  const me = [
    hasRole(actor, 'analyst'),
    [...assigneesOf(actor), ...ROLES.filter((role) => hasRole(actor, role))],
  ]
  const [{ ids, ...counts }] = await db().$queryRawUnsafe<[QuestionInbox['counts'] & { ids: string[] }]>(
    `WITH open AS (SELECT q.id, ${DUE} AS due, ${MINE} AS mine FROM ${OPEN_QUESTIONS})
      SELECT count(*) FILTER (WHERE mine)::int AS mine, count(*)::int AS "all",
        ARRAY(SELECT id FROM open WHERE mine OR $3::boolean ORDER BY due NULLS LAST, id LIMIT $4 OFFSET $5) AS ids
      FROM open`,
    ...me,
    scope === 'all',
    PAGE_SIZE,
    (page - 1) * PAGE_SIZE,
  )
  const questions = (await findAsked({ id: { in: ids } })).sort(
    (a, b) => ids.indexOf(a.id) - ids.indexOf(b.id),
  )
  const threads = await threadsOf(actor, questions)
  const titles = new Map<string, Phrase>()
  const mask = await storedMask()
  const veils = new Map<string, Veil>()
  const items: InboxQuestion[] = []
  for (const [at, question] of questions.entries()) {
    const title = titles.get(question.runId) ?? (await titleOfRun(question.runId, { inside: true }))
    titles.set(question.runId, title)
    const veil = veils.get(question.runId) ?? (await veilFor(actor, question.runId, mask))
    veils.set(question.runId, veil)
    items.push({
      ...(threads[at] as Thread),
      prompt: veil.phrase(readPrompt(question)),
      title,
      path: pathOf(question),
    })
  }
  return { items, total: counts[scope], counts }
}
