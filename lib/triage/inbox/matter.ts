import { db, type Transaction } from '@/lib/platform/db/client'
import { lockRun, lockRuns } from '@/lib/platform/db/lock-run'
import { unitsInTrouble } from '@/lib/platform/notify/deliveries'
import { listNoticeRuns, noticeIdsOfRuns } from '@/lib/triage/notices/notice-runs'

/** What a unit has one link, one message and one due date for: a notice, or else a run by itself. */
export interface Matter {
  noticeId: string | null
  runIds: string[]
}

export async function findMatter(tx: Transaction, runId: string): Promise<Matter> {
  const noticeId = (await noticeIdsOfRuns(tx, [runId])).get(runId)
  if (!noticeId) return { noticeId: null, runIds: [runId] }
  const { runIds } = await findNoticeMatter(tx, noticeId)
  return { noticeId, runIds: runIds.includes(runId) ? runIds : [...runIds, runId] }
}

export async function findNoticeMatter(tx: Transaction, noticeId: string): Promise<Matter> {
  return { noticeId, runIds: (await listNoticeRuns(tx, noticeId)).map(({ runId }) => runId) }
}

export async function lockMatter(tx: Transaction, { noticeId, runIds }: Matter): Promise<void> {
  if (noticeId) await lockRuns(tx, runIds)
  else for (const runId of runIds) await lockRun(tx, runId)
}

/** The units that mail about this run, or about its notice, has not reached. */
export async function listUndelivered(runId: string): Promise<string[]> {
  return unitsInTrouble((await findMatter(db(), runId)).runIds)
}
