import { AppError } from '@/lib/base/errors'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import { requireAmendable, requireUnit } from '@/lib/triage/cases/parts'
import { type FormResult, takeForm } from './take-form'
import type { DroppedFile } from './unpack'

/**
 * Takes the form that one unit returned for a triage. A notice's form is taken whole, with its other flaws.
 * One that is out of date, or takes back a reported risk, needs the analyst's `reason`.
 */
export async function importUnitForm(
  actor: Actor,
  runId: string,
  unitId: string,
  { fileName, bytes }: DroppedFile,
  { reason }: { reason?: string } = {},
): Promise<FormResult> {
  requireRole(actor, 'analyst')
  await requireUnit(db(), runId, unitId)
  const form = await inPool('readUnitForm', [bytes])
  const isOfTriage = form.flaws.some((flaw) => flaw.runId === runId)
  if (!isOfTriage || form.unitId !== unitId) {
    const other = isOfTriage
      ? { en: 'another unit', zh: '另一个单位' }
      : { en: 'another triage', zh: '另一次排查' }
    throw new AppError(isOfTriage ? 'form-of-another-unit' : 'form-of-another-triage', {
      en: `This form was made for ${other.en}. Nothing was changed.`,
      zh: `该反馈表是为${other.zh}生成的，本次未作修改。`,
    })
  }
  requireAmendable(
    (await db().run.findUniqueOrThrow({ where: { id: runId }, select: { status: true } })).status,
  )
  const { counts, hold } = await takeForm(actor, form, { fileName, reason })
  if (hold) throw hold
  return counts
}
