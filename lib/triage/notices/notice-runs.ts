import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { withHandOff } from '@/lib/engine/runs/hand-off'
import type { Transaction } from '@/lib/platform/db/client'
import type { RunStatus } from '@/lib/platform/db/generated/client'
import { inTurn } from '@/lib/platform/db/in-turn'
import { lockRuns } from '@/lib/platform/db/lock-run'
import { noticeNotFound, storedNotice } from './columns'
import type { Terms } from './confirmation'

export interface NoticeRun {
  /** Of its flaw in the notice. */
  position: number
  runId: string
  status: RunStatus
  /** Its triage has been looked up and matched, so that it can take units and answers. */
  ready: boolean
}

/** The run of each flaw that has one, in order. A triage that was reopened speaks through its newest run. */
export function listNoticeRuns(tx: Transaction, noticeId: string): Promise<NoticeRun[]> {
  return tx.$queryRaw`
    WITH RECURSIVE line AS (
      SELECT position, "runId", 0 AS depth FROM "NoticeFlaw" WHERE "noticeId" = ${lookupKey(noticeId)}
      UNION ALL SELECT position, later."runId", depth + 1 FROM line, LATERAL (
        SELECT "runId" FROM "Triage" JOIN "Run" ON id = "runId"
        WHERE "earlierRunId" = line."runId" AND purpose = 'real' ORDER BY serial DESC LIMIT 1) later
    ), newest AS (SELECT DISTINCT ON (position) * FROM line ORDER BY position, depth DESC)
    SELECT position, "runId", status::text,
      EXISTS (SELECT FROM "Triage" WHERE "runId" = run.id) AND (status NOT IN ('queued', 'running')
        OR EXISTS (SELECT FROM "Question" WHERE "runId" = run.id AND "unitId" IS NULL AND sequence = 0)) AS ready
    FROM newest JOIN "Run" run ON run.id = "runId" ORDER BY position`
}

/** By run, the notice that it was started from, or that the triage which it takes up again was. A test run has none. */
export async function noticeIdsOfRuns(tx: Transaction, runIds: string[]): Promise<Map<string, string>> {
  const rows = await tx.$queryRaw<{ id: string; noticeId: string }[]>`
    WITH RECURSIVE line AS (
      SELECT id, id AS earlier FROM "Run" WHERE id = ANY(${runIds}::text[]) AND purpose = 'real'
      UNION ALL SELECT id, "earlierRunId" FROM line JOIN "Triage" ON "runId" = earlier WHERE "earlierRunId" IS NOT NULL
    ) SELECT id, "noticeId" FROM line JOIN "NoticeFlaw" ON "runId" = earlier`
  return new Map(rows.map(({ id, noticeId }) => [id, noticeId]))
}

/** Locks all of a notice's runs, and gives them as they are under the lock. */
export async function lockNoticeRuns(tx: Transaction, noticeId: string): Promise<NoticeRun[]> {
  const locked = new Set<string>()
  while (true) {
    const runs = await listNoticeRuns(tx, noticeId)
    const rest = runs.map(({ runId }) => runId).filter((id) => !locked.has(id))
    if (rest.length === 0) return runs
    await lockRuns(tx, rest)
    for (const id of rest) locked.add(id)
  }
}

/** One transaction under the locks of all the runs of a notice. */
export function withNoticeRuns<Result>(
  noticeId: string,
  change: (tx: Transaction, runs: NoticeRun[]) => Promise<Result>,
): Promise<Result> {
  return inTurn(noticeId, () => withHandOff(async (tx) => change(tx, await lockNoticeRuns(tx, noticeId))))
}

/** What was confirmed of a notice, without its text. */
export async function getTerms(tx: Transaction, noticeId: string): Promise<Terms> {
  const row = await tx.notice.findUnique({
    where: { id: lookupKey(noticeId) },
    select: { confirmedJson: true },
  })
  if (!row) throw noticeNotFound(noticeId)
  if (row.confirmedJson) return storedNotice.terms.read(row.confirmedJson)
  throw new AppError('notice-unconfirmed', {
    en: 'This notice has not been confirmed yet.',
    zh: '该通知尚未确认。',
  })
}
