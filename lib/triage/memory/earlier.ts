import { db, escapeLike } from '@/lib/platform/db/client'
import { findCases, type StoredCase } from '@/lib/triage/cases/load-case'
import { storedNotice } from '@/lib/triage/notices/notices'
import { listFlawIds } from '@/lib/triage/overview/summary'

/** Of a flaw that has come more often, these are the ones that still matter. */
const MOST_RECALLED = 3

export interface EarlierCase {
  runId: string
  triage: StoredCase
}

/** The triages of the same flaw that began before this one, the newest first. A notice may know more of its ids. */
export async function findEarlierCases(runId: string, triage: StoredCase): Promise<EarlierCase[]> {
  const own = await db().noticeFlaw.findUnique({ where: { runId }, select: { flawJson: true } })
  const ids = [...listFlawIds(triage), ...listNoticeIds(own?.flawJson)]
  const patterns = ids.map((id) => `%${escapeLike(JSON.stringify(id))}%`)
  const mentions = await db().$queryRaw<{ runId: string }[]>`
    SELECT "runId" FROM "NoticeFlaw"
    WHERE "runId" IS NOT NULL AND split_part(split_part("flawJson", '"ids":[', 2), ']', 1) ILIKE ANY(${patterns}::text[])`
  const runs = await db().$queryRaw<{ id: string }[]>`
    SELECT id FROM "Run" r
    WHERE id IN (SELECT "runId" FROM "TriageDigest" WHERE "flawIds" && ${ids}::text[]
        UNION SELECT "runId" FROM "Triage" WHERE "vulnerabilityId" = ANY(${ids}::text[])
        UNION SELECT unnest(${mentions.map((each) => each.runId)}::text[]))
      AND purpose = 'real' AND "createdAt" < ${new Date(triage.startedAt)} AND id <> ${runId}
    ORDER BY "createdAt" DESC LIMIT ${MOST_RECALLED}`
  const cases = runs.length > 0 ? await findCases(runs.map(({ id }) => id)) : new Map<string, StoredCase>()
  return runs.flatMap(({ id }) => {
    const found = cases.get(id)
    return found ? { runId: id, triage: found } : []
  })
}

function listNoticeIds(flawJson: string | undefined): string[] {
  return (storedNotice.flaw.readOrSkip(flawJson)?.ids ?? []).map((id) => id.toUpperCase())
}
