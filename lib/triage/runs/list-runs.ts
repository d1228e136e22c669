import type { Phrase } from '@/lib/base/language'
import { runnableName } from '@/lib/engine/library/runnable'
import { type FoundRuns, findRuns, type RunFilter } from '@/lib/engine/runs/read/find-runs'
import { withSubject } from '@/lib/engine/runs/start-run'
import { type Actor, COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db, escapeLike } from '@/lib/platform/db/client'
import type { Run, RunStatus } from '@/lib/platform/db/generated/client'
import { findCases } from '@/lib/triage/cases/load-case'
import { IS_TRIAGE, OPEN_TRIAGES } from '@/lib/triage/overview/overview'
import { assess, type Verdict } from '@/lib/triage/rules/verdict/assess'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'

export const PAGE_SIZE = 25

export interface RunSummary {
  id: string
  workflowId: string
  status: RunStatus
  test: boolean
  vulnerabilityId: string | null
  title: Phrase
  verdict: Verdict | null
  deadline: Date | null
  openQuestions: number
  startedBy: string
  createdAt: Date
}

export interface Page<Item> {
  items: Item[]
  total: number
}

/** The nearest deadline first, then those with none, oldest first. */
export async function listOpenTriages(page = 1): Promise<Page<RunSummary>> {
  const [found] = await db().$queryRawUnsafe<[FoundRuns]>(
    `WITH found AS (SELECT r.id, r."createdAt", t.deadline FROM ${OPEN_TRIAGES} WHERE ${IS_TRIAGE})
    SELECT (SELECT count(*)::int FROM found) AS total,
      ARRAY(SELECT id FROM found ORDER BY deadline NULLS LAST, "createdAt", id OFFSET $1 LIMIT $2) AS ids`,
    (page - 1) * PAGE_SIZE,
    PAGE_SIZE,
  )
  return summarise(found)
}

/** As `findRuns`, with each run's triage. A search also finds the vulnerability's id. */
export async function listRuns(
  page = 1,
  filter: RunFilter = {},
  reader: Actor = COMMAND_LINE,
): Promise<Page<RunSummary>> {
  const named = (pattern: string): string =>
    `SELECT "runId" FROM "Triage" WHERE "vulnerabilityId" ILIKE ${pattern}`
  return summarise(await findRuns(filter, (page - 1) * PAGE_SIZE, PAGE_SIZE, reader, named))
}

/** Those that were started from no stored notice, the newest first. */
export async function listLoneTriages(page = 1, search = ''): Promise<Page<RunSummary>> {
  const patterns =
    search
      .normalize('NFKC')
      .match(/[^\s\0]+/g)
      ?.map((word) => `%${escapeLike(word)}%`) ?? []
  const [found] = await db().$queryRaw<[FoundRuns]>`
    WITH RECURSIVE noticed AS (
      SELECT "runId" FROM "NoticeFlaw" WHERE "runId" IS NOT NULL
      UNION SELECT t."runId" FROM "Triage" t JOIN noticed n ON t."earlierRunId" = n."runId"),
    found AS (
      SELECT r.id, r."createdAt" FROM "Triage" t JOIN "Run" r ON r.id = t."runId"
      LEFT JOIN "TriageDigest" d ON d."runId" = r.id
      WHERE r.purpose = 'real' AND NOT EXISTS (SELECT FROM noticed WHERE "runId" = r.id)
        AND concat_ws(' ', t."vulnerabilityId", d."flawIds", d."summaryJson") ILIKE ALL(${patterns}::text[]))
    SELECT (SELECT count(*)::int FROM found) AS total, ARRAY(
      SELECT id FROM found ORDER BY "createdAt" DESC, id DESC OFFSET ${(page - 1) * PAGE_SIZE} LIMIT ${PAGE_SIZE}) AS ids`
  return summarise(found)
}

type ListedRun = Pick<Run, 'revision' | 'subject'> & Omit<RunSummary, 'vulnerabilityId' | 'title' | 'verdict'>

async function summarise({ ids, total }: FoundRuns): Promise<Page<RunSummary>> {
  const [runs, cases] = await Promise.all([
    db().$queryRaw<ListedRun[]>`
      SELECT r.id, r."workflowId", r.revision, r.subject, r.status::text, r.purpose = 'test' AS test, t.deadline,
        r."startedByName" AS "startedBy", r."createdAt",
        (SELECT count(*) FILTER (WHERE state = 'open')::int FROM "Question"
          WHERE "runId" = ANY(r.id || ARRAY(SELECT id FROM "Run" WHERE "rootId" = r.id))) AS "openQuestions"
      FROM "Run" r LEFT JOIN "Triage" t ON t."runId" = r.id
      WHERE r.id = ANY(${ids}::text[]) ORDER BY array_position(${ids}::text[], r.id)`,
    findCases(ids),
  ])
  const items: RunSummary[] = []
  for (const { revision, subject, ...run } of runs) {
    const triage = cases.get(run.id) ?? null
    items.push({
      ...run,
      vulnerabilityId: triage?.id ?? null,
      title: triage
        ? vulnerabilityName(triage)
        : withSubject(await runnableName(run.workflowId, revision), subject),
      verdict: triage && assess(triage).verdict,
    })
  }
  return { total, items }
}
