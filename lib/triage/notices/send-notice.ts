import { AppError } from '@/lib/base/errors'
import { parseWith } from '@/lib/base/parse-with'
import { instantOf } from '@/lib/base/time'
import { readdressOpenQuestions } from '@/lib/engine/questions/store'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { type Author, audit, ENGINE } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { readPart } from '@/lib/triage/cases/part-questions'
import { hasTriage } from '@/lib/triage/cases/parts'
import { deadline } from '@/lib/triage/rules/entered'
import type { UnitName } from '@/lib/triage/rules/units'
import { addUnitsToTriage, requireListed, sendingSchema } from '@/lib/triage/units/send'
import { getTerms, listNoticeRuns, type NoticeRun, noticeIdsOfRuns, withNoticeRuns } from './notice-runs'

export const noticeSendingSchema = sendingSchema.extend({
  due: deadline.nullish().describe('Left out, it is the notice’s deadline.'),
})

export interface SentNotice {
  /** How many of the units had not been sent it before. The others keep their due dates. */
  sent: number
  due: string
}

/** Asks units about every flaw of a notice. One that is still being looked up follows by itself. */
export async function sendNotice(actor: Actor, noticeId: string, input: unknown): Promise<SentNotice> {
  requireRole(actor, 'analyst')
  const { unitIds, due: given } = parseWith(noticeSendingSchema, input)
  const due = given ?? (await getTerms(db(), noticeId)).notice.deadline
  if (!due) {
    throw new AppError('invalid-input', {
      en: 'The notice has no deadline, so the units need a due date of their own (“due”).',
      zh: '该通知没有反馈期限，请为各单位指定期限。',
    })
  }
  const dueAt = instantOf(due, await getTimeZone())
  const { sent, runs } = await withNoticeRuns(noticeId, async (tx, runs) => {
    await getTerms(tx, noticeId)
    const units = await requireListed(tx, unitIds)
    const added = await tx.noticeUnit.createManyAndReturn({
      data: units.map(({ id }) => ({ noticeId, unitId: id, dueAt })),
      select: { unitId: true },
      skipDuplicates: true,
    })
    if (added.length > 0) {
      const ids = added.map(({ unitId }) => unitId)
      await audit(tx, actor, 'notice.sent', noticeId, { unitIds: ids, dueAt })
      // A unit has one due date, also for a flaw that it was sent by itself before.
      const where = { runId: { in: runs.map(({ runId }) => runId) }, unitId: { in: ids } }
      await tx.triageUnit.updateMany({ where, data: { dueAt } })
      await readdressOpenQuestions(tx, where, { dueAt })
    }
    await sendRuns(tx, actor, noticeId, runs)
    return { sent: added.length, runs }
  })
  // A flaw that was started meanwhile may have looked for the notice's units before they were committed.
  const known = new Set(runs.map(({ runId }) => runId))
  if ((await listNoticeRuns(db(), noticeId)).some(({ runId }) => !known.has(runId)))
    await withNoticeRuns(noticeId, (tx, all) => sendRuns(tx, actor, noticeId, all))
  return { sent, due: dueAt.toISOString() }
}

/** For a run that has become ready after its notice was sent. The caller holds its lock. */
export async function reachNoticeUnits(tx: Transaction, runId: string): Promise<void> {
  const noticeId = (await noticeIdsOfRuns(tx, [runId])).get(runId)
  if (noticeId && (await hasTriage(tx, runId))) await sendRun(tx, ENGINE, noticeId, runId)
}

async function sendRuns(tx: Transaction, author: Author, noticeId: string, runs: NoticeRun[]): Promise<void> {
  for (const { runId, ready, status } of runs)
    if (ready && status !== 'failed' && status !== 'cancelled') await sendRun(tx, author, noticeId, runId)
}

/** A unit that was taken off this flaw, with a reason, stays off. */
async function sendRun(tx: Transaction, author: Author, noticeId: string, runId: string): Promise<void> {
  const missing = await tx.$queryRaw<(UnitName & { dueAt: Date })[]>`
    SELECT id, name, "dueAt" FROM "NoticeUnit" JOIN "Unit" ON id = "unitId"
    WHERE "noticeId" = ${noticeId}
      AND NOT EXISTS (SELECT FROM "TriageUnit" WHERE "runId" = ${runId} AND "unitId" = id)
    ORDER BY id`
  if (missing.length === 0 || (await readPart(tx, { runId, unitId: null })).questions.length === 0) return
  for (const time of new Set(missing.map(({ dueAt }) => dueAt.getTime()))) {
    const units = missing
      .filter(({ dueAt }) => dueAt.getTime() === time)
      .map(({ id, name }) => ({ id, name }))
    await addUnitsToTriage(tx, author, runId, units, new Date(time))
  }
}
