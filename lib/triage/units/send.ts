import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { plainLine } from '@/lib/base/fields'
import { parseWith, rule } from '@/lib/base/parse-with'
import { withdrawQuestions } from '@/lib/engine/questions/store'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { storedUnit } from '@/lib/triage/cases/columns'
import { followUpParts } from '@/lib/triage/cases/follow-up'
import { readPart } from '@/lib/triage/cases/part-questions'
import { markChanged, requireAmendable } from '@/lib/triage/cases/parts'
import { placeHosts } from '@/lib/triage/cases/place-hosts'
import { deadline } from '@/lib/triage/rules/entered'
import { hasBadNews, type UnitName } from '@/lib/triage/rules/units'
import { unitNotFound } from './units'

export const sendingSchema = z.object({
  due: deadline,
  unitIds: z.array(plainLine).min(1, rule({ en: 'choose at least one unit', zh: '请至少选择一个单位' })),
})

export const removalSchema = z.object({
  reason: z
    .string()
    .trim()
    .min(1, rule({ en: 'a reason is needed, and the report prints it', zh: '须填写理由，理由将写入报告' })),
})

/** In the list's order, each once. */
export async function requireListed(tx: Transaction, unitIds: string[]): Promise<UnitName[]> {
  const units = await tx.unit.findMany({
    where: { id: { in: unitIds }, archived: false },
    select: { id: true, name: true },
    orderBy: { id: 'asc' },
  })
  const found = new Set(units.map(({ id }) => id))
  const absent = unitIds.find((id) => !found.has(id))
  if (absent) throw unitNotFound(absent)
  return units
}

/** A fixed few statements, however many units there are. The caller holds the run's lock. */
export async function addUnitsToTriage(
  tx: Transaction,
  author: Author,
  runId: string,
  units: UnitName[],
  dueAt: Date,
): Promise<void> {
  if (units.length === 0) return
  await audit(tx, author, 'units.sent', runId, { units, dueAt })
  const parts = units.map(({ id }) => ({ runId, unitId: id }))
  await tx.triageUnit.updateMany({
    where: { runId, unitId: { in: units.map(({ id }) => id) } },
    data: { dueAt, removalJson: null },
  })
  await tx.triageUnit.createMany({ data: parts.map((part) => ({ ...part, dueAt })), skipDuplicates: true })
  await placeHosts(tx, runId)
  await followUpParts(tx, parts)
  await markChanged(tx, runId)
}

/** It stops counting towards the verdict, so one with bad news cannot go. The report names it, with the reason. */
export async function removeUnit(actor: Actor, runId: string, unitId: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { reason } = parseWith(removalSchema, input)
  await amending(runId, async (tx) => {
    const { rows, ...part } = await readPart(tx, { runId, unitId })
    const { name } = await tx.unit.findUniqueOrThrow({ where: { id: unitId } })
    if (hasBadNews(part)) {
      throw new AppError('unit-has-findings', {
        en: `${name} has reported a risk, has searches with hits, or lists hosts that are not cleared, so it cannot be taken off. If that was a mistake, correct its answers, searches and hosts first.`,
        zh: `${name}已报告风险、有检索命中记录，或登记有尚未排除的主机，不能移出。如系填报有误，请先更正其回答、检索记录和主机表。`,
      })
    }
    await withdrawQuestions(
      tx,
      rows.filter(({ state, supersededAt }) => state !== 'answered' && !supersededAt),
    )
    const removalJson = storedUnit.removal.write({ at: new Date().toISOString(), reason })
    await tx.triageUnit.updateMany({ where: { runId, unitId }, data: { removalJson } })
    await placeHosts(tx, runId)
    await audit(tx, actor, 'unit.removed', runId, { unitId, name, reason })
    await markChanged(tx, runId)
  })
}

function amending<Result>(runId: string, change: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return db().$transaction(async (tx) => {
    requireAmendable(await lockRun(tx, runId))
    return change(tx)
  })
}
