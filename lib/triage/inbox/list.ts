import { type Phrase, verbatim } from '@/lib/base/language'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import { readPrompt } from '@/lib/engine/questions/store'
import { type Veil, veilFor } from '@/lib/engine/runs/read/veil'
import { assigneesOf } from '@/lib/platform/accounts/assignees'
import { GROUP_PREFIX } from '@/lib/platform/accounts/groups'
import { type Actor, hasRole, ROLES } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { storedNotice } from '@/lib/triage/notices/columns'
import { PAGE_SIZE, type Page } from '@/lib/triage/runs/list-runs'
import { type Asked, DUE, findAsked, OPEN_QUESTIONS, pathOf, titleOfRun } from './asked'
import { type Thread, threadsOf } from './threads'

export const SCOPES = ['mine', 'all'] as const
export type Scope = (typeof SCOPES)[number]

/** A question, or all that one unit has to answer on a notice, for which its first question stands. */
export interface InboxEntry extends Pick<Thread, 'id' | 'runId' | 'unit'> {
  prompt: Phrase
  title: Phrase
  /** Where it is answered. */
  path: string
  /** Set where it stands for a unit's part in a notice. `flaws` counts those with an open question. */
  notice: { id: string; flaws: number } | null
}

export type InboxQuestion = Thread & InboxEntry

export interface QuestionInbox<Item = InboxQuestion> extends Page<Item> {
  counts: Record<Scope, number>
}

export interface InboxFilter {
  scope?: Scope
  page?: number
}

/** Open questions by due date, so the longest overdue is first. */
export async function getQuestionInbox(actor: Actor, filter: InboxFilter = {}): Promise<QuestionInbox> {
  const { items, questions, ...counts } = await findEntries(actor, filter)
  const threads = await threadsOf(actor, questions)
  return { items: items.map((entry, at) => ({ ...(threads[at] as Thread), ...entry })), ...counts }
}

/** The first page of this person's inbox, without its threads. */
export async function listOpenQuestions(actor: Actor): Promise<Page<InboxEntry>> {
  const { items, total } = await findEntries(actor, {})
  return { items, total }
}

/**
 * `$1`: whether they may answer at all. `$2`: the assignees that mean them. A question whose assignee is not
 * among `$3` would reach nobody, and goes to those who can answer it or hand it on.
 */
const MINE = `$1::boolean AND (q.assignee IS NULL OR q.assignee = ANY($2::text[]) OR q.assignee <> ALL($3::text[])
  AND ('admin' = ANY($2::text[]) OR q."unitId" IS NOT NULL OR coalesce(q."assignedByKey" = $4, false)))`

/** A notice has one report, whose edition settles the last question of each of its triages. */
const ABOUT_NOTICE_REPORT = `flaw."noticeId" IS NOT NULL AND q."unitId" IS NULL AND q."formJson" LIKE '%"topic":"report"%'`

interface Found extends Record<Scope, number> {
  entries: { id: string; noticeId: string | null; flaws: number }[]
}

async function findEntries(
  actor: Actor,
  { scope = 'mine', page = 1 }: InboxFilter,
): Promise<QuestionInbox<InboxEntry> & { questions: Asked[] }> {
  const [{ entries, ...counts }] = await db().$queryRawUnsafe<[Found]>(
    `WITH open AS (
      SELECT q.id, q."runId", q."unitId", ${DUE} AS due, ${MINE} AS mine,
        CASE WHEN q."unitId" IS NOT NULL THEN flaw."noticeId" END AS "noticeId"
      FROM ${OPEN_QUESTIONS} WHERE NOT (${ABOUT_NOTICE_REPORT})
    ), entry AS (
      SELECT id, due, mine, "noticeId", 1::bigint AS flaws FROM open WHERE "noticeId" IS NULL
      UNION ALL SELECT coalesce(min(id) FILTER (WHERE mine), min(id)), min(due), bool_or(mine), "noticeId", count(DISTINCT "runId")
      FROM open WHERE "noticeId" IS NOT NULL GROUP BY "noticeId", "unitId"
    ) SELECT count(*) FILTER (WHERE mine)::int AS mine, count(*)::int AS "all",
      (SELECT coalesce(json_agg(shown), '[]') FROM (SELECT id, "noticeId", flaws FROM entry
        WHERE mine OR $5::boolean ORDER BY due NULLS LAST, id LIMIT $6 OFFSET $7) shown) AS entries
    FROM entry`,
    hasRole(actor, 'analyst'),
    [...assigneesOf(actor), ...ROLES.filter((role) => hasRole(actor, role))],
    await listPresentAssignees(),
    authorKeyOf(actor),
    scope === 'all',
    PAGE_SIZE,
    (page - 1) * PAGE_SIZE,
  )
  const ids = entries.map(({ id }) => id)
  const [found, notices, mask] = await Promise.all([
    findAsked({ id: { in: ids } }),
    db().notice.findMany({
      where: { id: { in: entries.flatMap(({ noticeId }) => noticeId ?? []) } },
      select: { id: true, confirmedJson: true },
    }),
    storedMask(),
  ])
  const questions = found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
  const runs = new Map<string, [Phrase, Veil]>()
  const items: InboxEntry[] = []
  for (const question of questions) {
    const { id, runId, unit } = question
    const [title, veil] =
      runs.get(runId) ??
      (await Promise.all([titleOfRun(runId, { inside: true }), veilFor(actor, runId, mask)]))
    runs.set(runId, [title, veil])
    const { noticeId, flaws = 1 } = entries[ids.indexOf(id)] ?? {}
    const notice = notices.find((each) => each.id === noticeId)
    const named = storedNotice.terms.readOrSkip(notice?.confirmedJson)?.notice.title
    items.push({
      ...{ id, runId, unit: unit && { id: unit.id, name: unit.name } },
      prompt: veil.phrase(readPrompt(question)),
      title: named ? verbatim(named) : title,
      path: notice ? `/notices/${notice.id}/units/${unit?.id}` : pathOf(question),
      notice: notice ? { id: notice.id, flaws } : null,
    })
  }
  return { items, questions, total: counts[scope], counts }
}

/** The assignees that mean somebody who can still answer. */
async function listPresentAssignees(): Promise<string[]> {
  const people = await db().user.findMany({
    where: { deactivatedAt: null, role: { not: 'viewer' } },
    select: { email: true, memberships: { select: { groupId: true } } },
  })
  const named = people.flatMap(({ email, memberships }) => [
    email,
    ...memberships.map(({ groupId }) => GROUP_PREFIX + groupId),
  ])
  return [...ROLES, ...named]
}
