import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { instantOf } from '@/lib/base/time'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { readPart } from '@/lib/triage/cases/part-questions'
import { requireAmendable } from '@/lib/triage/cases/parts'
import { addUnitsToTriage, requireListed, sendingSchema } from '@/lib/triage/units/send'
import { loadAudience } from './announce'
import { findMatter, lockMatter } from './matter'
import { moveUnitsDue } from './move-due'

/** Returns how many were new to the triage. One that was taken off comes back with its answers. */
export async function sendToUnits(actor: Actor, runId: string, input: unknown): Promise<{ sent: number }> {
  requireRole(actor, 'analyst')
  const { unitIds, due } = parseWith(sendingSchema, input)
  const dueAt = instantOf(due, await getTimeZone())
  const [audience, matter] = await Promise.all([loadAudience(), findMatter(db(), lookupKey(runId))])
  return db().$transaction(async (tx) => {
    await lockMatter(tx, matter)
    requireAmendable(await lockRun(tx, runId))
    if ((await readPart(tx, { runId, unitId: null })).questions.length === 0) throw nothingToAsk()
    const present = await tx.triageUnit.findMany({
      where: { runId, removalJson: null },
      select: { unitId: true },
    })
    const wanted = unitIds.filter((id) => !present.some(({ unitId }) => unitId === id))
    const units = await requireListed(tx, wanted)
    await addUnitsToTriage(tx, actor, runId, units, dueAt)
    // A unit has one due date for all flaws of a notice.
    if (matter.noticeId) await moveUnitsDue(tx, actor, audience, matter, wanted, dueAt)
    return { sent: units.length }
  })
}

function nothingToAsk(): AppError {
  return new AppError('nothing-to-ask', {
    en: 'This workflow has no question with a finding, so there is nothing to send.',
    zh: '该工作流没有含核查结论的问题，无法下发。',
  })
}
