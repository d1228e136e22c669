import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { instantOf } from '@/lib/base/time'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import { readdressOpenQuestions } from '@/lib/engine/questions/store'
import { withQuestion } from '@/lib/engine/runs/answers'
import { assigneeChoices, requireChoice } from '@/lib/platform/accounts/assignees'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { deadline } from '@/lib/triage/rules/entered'
import { announceQuestions, askedKey, loadAudience } from './announce'
import { getAsked, requireHandingOn, requireOpen } from './asked'

/** What is left out stays as it is, and `null` clears it. */
export const assignmentSchema = z.strictObject({
  assignee: plainLine.toLowerCase().nullable().optional(),
  due: deadline.nullable().optional(),
})

/** The same again changes nothing and tells nobody. */
export async function assignQuestion(actor: Actor, questionId: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const given = parseWith(assignmentSchema, input)
  if (given.assignee) requireChoice(await assigneeChoices(), given.assignee)
  const [audience, timeZone] = await Promise.all([loadAudience(), getTimeZone()])
  await withQuestion(questionId, async (tx) => {
    const before = await getAsked(questionId, tx)
    const { runId, unitId } = before
    requireOpen(before)
    const assignee = given.assignee === undefined ? before.assignee : given.assignee
    const dueAt =
      given.due === undefined ? before.dueAt : given.due === null ? null : instantOf(given.due, timeZone)
    const isHandedOn = assignee !== before.assignee
    if (!isHandedOn && dueAt?.getTime() === before.dueAt?.getTime()) return
    requireHandingOn(actor, before)
    const address = { assignee, dueAt, ...(isHandedOn && { assignedByKey: authorKeyOf(actor) }) }
    await readdressOpenQuestions(tx, { id: questionId }, address)
    await audit(tx, actor, 'question.assigned', runId, {
      questionId,
      assignee,
      dueAt,
      before: { assignee: before.assignee, dueAt: before.dueAt },
    })
    if (!isHandedOn || assignee === null || audience.channelIds.length === 0) return
    await announceQuestions(tx, audience, 'assigned', [{ ...before, assignee }], { except: actor.email })
    // Or `announceOccasions` would tell them too. A unit's contact has yet to hear from it.
    if (unitId !== null) return
    await tx.occasion.createMany({ data: { key: askedKey(questionId), runId }, skipDuplicates: true })
  })
}
