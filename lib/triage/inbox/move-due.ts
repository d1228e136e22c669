import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { instantOf } from '@/lib/base/time'
import { readdressOpenQuestions } from '@/lib/engine/questions/store'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { auditEach } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { requireAmendable, requireUnit, unitNotInTriage } from '@/lib/triage/cases/parts'
import { getTerms, withNoticeRuns } from '@/lib/triage/notices/notice-runs'
import { deadline } from '@/lib/triage/rules/entered'
import { type Audience, announceQuestions, loadAudience } from './announce'
import { findAskedBriefly } from './asked'
import { findMatter, lockMatter, type Matter } from './matter'
import { expiryAfter, extendLinks, listSentUnits } from './unit-links'

// A unit has one due date for a notice: on every flaw, on every question, and for its link.

export const dueSchema = z.object({ due: deadline })

export const noticeDueSchema = dueSchema.extend({
  unitIds: z
    .array(plainLine)
    .min(1)
    .optional()
    .describe('Left out, it is every unit that the notice was sent to.'),
})

export async function setUnitDue(actor: Actor, runId: string, unitId: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const dueAt = instantOf(parseWith(dueSchema, input).due, await getTimeZone())
  const [audience, matter] = await Promise.all([loadAudience(), findMatter(db(), runId)])
  await db().$transaction(async (tx) => {
    await lockMatter(tx, matter)
    requireAmendable(await lockRun(tx, runId))
    await requireUnit(tx, runId, unitId)
    await moveUnitsDue(tx, actor, audience, matter, [unitId], dueAt)
  })
}

export async function setNoticeDue(
  actor: Actor,
  noticeId: string,
  input: unknown,
): Promise<{ moved: number }> {
  requireRole(actor, 'analyst')
  const { due, unitIds } = parseWith(noticeDueSchema, input)
  const [audience, timeZone] = await Promise.all([loadAudience(), getTimeZone(), getTerms(db(), noticeId)])
  return withNoticeRuns(noticeId, async (tx, runs) => {
    const matter = { noticeId, runIds: runs.map(({ runId }) => runId) }
    const sent = (await listSentUnits(tx, noticeId, matter.runIds)).map(({ id }) => id)
    const stranger = unitIds?.find((id) => !sent.includes(id))
    if (stranger) throw unitNotInTriage(stranger)
    return {
      moved: await moveUnitsDue(tx, actor, audience, matter, unitIds ?? sent, instantOf(due, timeZone)),
    }
  })
}

/** Tells those who have still to answer, and returns how many units had another date. The caller holds the locks. */
export async function moveUnitsDue(
  tx: Transaction,
  actor: Actor,
  audience: Audience,
  { noticeId, runIds }: Matter,
  unitIds: string[],
  dueAt: Date,
): Promise<number> {
  const runId = { in: runIds }
  const other = { unitId: { in: unitIds }, OR: [{ dueAt: null }, { dueAt: { not: dueAt } }] }
  const select = { unitId: true, dueAt: true }
  const earlier = [
    // In release 0.1.0 a question could have a date apart from its unit's.
    ...(await tx.question.groupBy({ by: ['unitId', 'dueAt'], where: { runId, state: 'open', ...other } })),
    ...(await tx.triageUnit.groupBy({ by: ['unitId', 'dueAt'], where: { runId, ...other } })),
    ...(noticeId
      ? await tx.noticeUnit.findMany({
          where: { noticeId, unitId: other.unitId, dueAt: { not: dueAt } },
          select,
        })
      : []),
  ]
  const moved = new Map(earlier.map((row) => [row.unitId as string, row.dueAt]))
  if (moved.size === 0) return 0
  const unitId = { in: [...moved.keys()] }
  await tx.triageUnit.updateMany({ where: { runId, unitId }, data: { dueAt } })
  if (noticeId) await tx.noticeUnit.updateMany({ where: { noticeId, unitId }, data: { dueAt } })
  await readdressOpenQuestions(tx, { runId, unitId }, { dueAt })
  const acts = [...moved].map(([id, before]) => ({
    subjectId: noticeId ?? (runIds[0] as string),
    detail: { unitId: id, before, dueAt },
  }))
  await auditEach(tx, actor, 'unit.due-set', acts)

  const open = await findAskedBriefly({ runId, unitId, state: 'open' }, tx)
  const links = [
    { runId, unitId },
    { runId, questionId: { in: open.map(({ id }) => id) } },
  ]
  const until = expiryAfter(dueAt, audience.timing.linkDays)
  await extendLinks(tx, { OR: noticeId ? [...links, { noticeId, unitId }] : links }, until)
  await announceQuestions(tx, audience, 'due-moved', open, { except: actor.email })
  return moved.size
}
