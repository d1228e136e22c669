import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { instantOf } from '@/lib/base/time'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import { readdressOpenQuestions } from '@/lib/engine/questions/store'
import { lockLineage } from '@/lib/engine/runs/lineage'
import { assigneeChoices, requireChoice } from '@/lib/platform/accounts/assignees'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { deadline } from '@/lib/triage/rules/entered'
import { announceQuestions, askedKey, loadAudience } from './announce'
import { type Asked, getAsked, requireHandingOn, requireOpen } from './asked'
import { revokeLinks } from './links'
import { findMatter, lockMatter } from './matter'
import { moveUnitsDue } from './move-due'
import { expiryAfter, extendLinks } from './unit-links'

/** What is left out stays as it is, and `null` clears it. */
export const assignmentSchema = z.strictObject({
  assignee: plainLine.toLowerCase().nullable().optional(),
  due: deadline.nullable().optional(),
})

/** The same again changes nothing and tells nobody. The date of a unit's question is the unit's, and moves as such. */
export async function assignQuestion(actor: Actor, questionId: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const given = parseWith(assignmentSchema, input)
  if (given.assignee) requireChoice(await assigneeChoices(), given.assignee)
  const [audience, timeZone] = await Promise.all([loadAudience(), getTimeZone()])
  const { runId, unitId } = await getAsked(questionId)
  const matter = unitId === null ? null : await findMatter(db(), runId)
  await db().$transaction(async (tx) => {
    if (matter?.noticeId) await lockMatter(tx, matter)
    else await lockLineage(tx, runId)
    const before = await getAsked(questionId, tx)
    requireOpen(before)
    const assignee = given.assignee === undefined ? before.assignee : given.assignee
    const dueAt =
      given.due === undefined
        ? before.dueAt
        : given.due === null
          ? await findClearedDue(tx, before)
          : instantOf(given.due, timeZone)
    const [isHandedOn, isMoved] = [assignee !== before.assignee, dueAt?.getTime() !== before.dueAt?.getTime()]
    if (!isHandedOn && !isMoved) return
    requireHandingOn(actor, before)
    if (isHandedOn) {
      await readdressOpenQuestions(tx, { id: questionId }, { assignee, assignedByKey: authorKeyOf(actor) })
      await revokeHandedOutLinks(tx, actor, before)
    }
    await audit(tx, actor, 'question.assigned', runId, {
      questionId,
      assignee,
      dueAt,
      before: { assignee: before.assignee, dueAt: before.dueAt },
    })
    if (isMoved && matter && unitId && dueAt) await moveUnitsDue(tx, actor, audience, matter, [unitId], dueAt)
    else if (isMoved) await readdressOpenQuestions(tx, { id: questionId }, { dueAt })
    const after = await getAsked(questionId, tx)
    if (isMoved && after.due)
      await extendLinks(tx, { questionId }, expiryAfter(after.due, audience.timing.linkDays))
    if (assignee === null || audience.channelIds.length === 0 || (unitId !== null && !isHandedOn)) return
    await announceQuestions(tx, audience, isHandedOn ? 'assigned' : 'due-moved', [after], {
      except: actor.email,
    })
    // Or `announceOccasions` would tell them too. A unit's contact has yet to hear from it.
    if (unitId !== null) return
    await tx.occasion.createMany({ data: { key: askedKey(questionId), runId }, skipDuplicates: true })
  })
}

/** A unit always has a date, so clearing it gives it the notice's. */
async function findClearedDue(tx: Transaction, { runId, unitId, dueAt }: Asked): Promise<Date | null> {
  if (unitId === null || dueAt === null) return null
  const { deadline } = await tx.triage.findUniqueOrThrow({ where: { runId }, select: { deadline: true } })
  if (deadline) return deadline
  throw new AppError('invalid-input', {
    en: 'A unit needs a due date, and the notice has no deadline to fall back on.',
    zh: '单位须有反馈时限，而通知没有可沿用的期限。',
  })
}

/** Whoever had the question may have given out links to it. Those of a unit's contact are the unit's, and stay. */
function revokeHandedOutLinks(tx: Transaction, actor: Actor, { id, runId, unit }: Asked): Promise<void> {
  const forUnit = unit ? [{ unitId: unit.id, ...(unit.email && { label: { not: unit.email } }) }] : []
  return revokeLinks(tx, actor, { runId, OR: [{ questionId: id }, ...forUnit] })
}
