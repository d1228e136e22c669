import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { loadSnapshot } from '@/lib/report/combined/report'
import { type Snapshot, snapshotTriage } from '@/lib/report/compose/snapshot'
import { loadCase, type StoredCase } from '@/lib/triage/cases/load-case'
import { noticeIdsOfRuns } from '@/lib/triage/notices/notice-runs'
import { getNotice, type StoredNotice } from '@/lib/triage/notices/notices'

/** Editions belong to a notice, and are filed under its first run. A triage with no notice has its own. */
export interface Owner {
  noticeId: string | null
  runId: string
  /** Release 0.1.0 made an edition for each of a notice's flaws. Such a one goes on reporting on its run alone. */
  oneFlaw?: boolean
}

/** What an owner's editions report on, as it stands. */
export interface Subject extends Owner, Snapshot {
  items: (Snapshot['items'][number] & { runId: string | null; triage: StoredCase | null })[]
}

/** A reopened triage belongs to the notice of the one that it takes up. */
export async function findOwners(runIds: string[], tx: Transaction = db()): Promise<Owner[]> {
  const noticeIds = await noticeIdsOfRuns(tx, runIds)
  return runIds.map((runId) => ({ noticeId: noticeIds.get(runId) ?? null, runId }))
}

export async function findOwner(runId: string): Promise<Owner> {
  const [owner] = await findOwners([lookupKey(runId)])
  return owner ?? { noticeId: null, runId }
}

export function ownedBy({ noticeId, runId, oneFlaw }: Owner): Prisma.EditionWhereInput {
  if (oneFlaw) return { runId, oneFlaw }
  return noticeId === null ? { runId } : { noticeId }
}

export async function loadSubject({ noticeId, runId, oneFlaw }: Owner): Promise<Subject> {
  if (noticeId !== null && !oneFlaw) return toSubject(await getNotice(noticeId), runId)
  const triage = await loadCase(runId)
  const { notice, items } = snapshotTriage(triage)
  return { noticeId, runId, notice, items: items.map((item) => ({ ...item, runId, triage })) }
}

/** `filedUnder` stands in once the notice has no triage left, so that its editions still open. */
export async function toSubject(stored: StoredNotice, filedUnder?: string): Promise<Subject> {
  const snapshot = await loadSnapshot(stored)
  const [runId = filedUnder] = listRunIds(stored)
  if (runId) return { ...snapshot, noticeId: stored.id, runId, items: stored.items }
  throw new AppError('no-triage', {
    en: 'None of this notice’s vulnerabilities has a triage, so there is nothing to report.',
    zh: '该通知的漏洞均未开展排查，没有可报告的内容。',
  })
}

export function listRunIds({ items }: { items: { runId: string | null }[] }): string[] {
  return items.flatMap(({ runId }) => runId ?? [])
}
