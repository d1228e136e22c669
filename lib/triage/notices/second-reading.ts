import { askToRead, findSecondReader } from '@/lib/evidence/notices/by-model/ask'
import type { ModelReading } from '@/lib/evidence/notices/read/reading'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { storedNotice } from './columns'
import { getNotice } from './notices'

/** Has the model read a notice that awaits confirming, and keeps that beside the rules' reading. */
export async function addSecondReading(actor: Actor, noticeId: string): Promise<ModelReading | null> {
  requireRole(actor, 'analyst')
  const [notice, model] = await Promise.all([getNotice(noticeId), findSecondReader()])
  const { id, reading, text, confirmed } = notice
  if (reading.byModel || confirmed || !model) return reading.byModel ?? null
  const byModel = await askToRead(text, model, actor)
  return db().$transaction(async (tx) => {
    // Of two calls the first stands, since its lines may have been taken up already.
    const [row] = await tx.$queryRaw<{ readingJson: string }[]>`
      SELECT "readingJson" FROM "Notice" WHERE id = ${id} AND "confirmedJson" IS NULL FOR NO KEY UPDATE`
    const stored = row && storedNotice.reading.read(row.readingJson)
    if (!stored || !('reading' in stored)) return null
    if (stored.reading.byModel) return stored.reading.byModel
    const readingJson = storedNotice.reading.write({ ...stored, reading: { ...stored.reading, byModel } })
    await tx.notice.update({ where: { id }, data: { readingJson }, select: { id: true } })
    return byModel
  })
}
