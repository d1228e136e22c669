import { z } from 'zod'
import { lookupKey } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { notFound } from '@/lib/base/not-found'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { renewDigests } from '@/lib/triage/overview/digests'
import { type StatementEnd, storedStatement } from '@/lib/triage/overview/statement-rows'
import { describeStatement, STATEMENT_KINDS } from '@/lib/triage/rules/memory/statement'
import type { UnitName } from '@/lib/triage/rules/units'
import { PAGE_SIZE, type Page } from '@/lib/triage/runs/list-runs'
import { readStatements } from './lapse'

export const statementFilterSchema = z.object({
  kind: z
    .enum(STATEMENT_KINDS)
    .optional()
    .describe('Left out, all but `versions`, which every plain “no” is.'),
  unitId: z.string().optional(),
})

export interface ListedStatement {
  id: string
  /** `null` for the organisation itself. */
  unit: UnitName | null
  kind: string
  says: Phrase
  words: string | null
  by: string | null
  at: string
  runId: string
  flawId: string
  /** `null` while it is still offered. */
  end: StatementEnd | null
}

/** The newest first. */
export async function listRemembered(
  { kind, unitId }: z.infer<typeof statementFilterSchema> = {},
  page = 1,
): Promise<Page<ListedStatement>> {
  await renewDigests()
  const where = { kind: kind ?? { notIn: ['versions', 'runs'] }, unitId: unitId && lookupKey(unitId) }
  const [statements, total, units] = await Promise.all([
    readStatements({ where, skip: (page - 1) * PAGE_SIZE, take: PAGE_SIZE }),
    db().statement.count({ where }),
    db().unit.findMany({ select: { id: true, name: true } }),
  ])
  const items = statements.map((statement) => {
    const { id, kind, words, by, at, runId, flawId, end } = statement
    const unit = units.find((each) => each.id === statement.unitId) ?? null
    return { id, unit, kind, says: describeStatement(statement), words, by, at, runId, flawId, end }
  })
  return { items, total }
}

/** It is offered no more. The answer that it came from stands. */
export async function withdrawStatement(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'analyst')
  const row = await db().statement.findFirst({ where: { id: lookupKey(id), kind: { not: 'runs' } } })
  if (!row) throw notFound('statement-not-found', { en: 'statement', zh: '声明' }, id)
  const reason = { en: `${actor.name} withdrew it.`, zh: `已由 ${actor.name} 撤回。` }
  const endJson = storedStatement.end.write({ how: 'withdrawn', at: new Date().toISOString(), reason })
  await db().$transaction(async (tx) => {
    const { count } = await tx.statement.updateMany({ where: { id, endJson: null }, data: { endJson } })
    if (count > 0)
      await audit(tx, actor, 'statement.withdrawn', row.runId, { statementId: id, unitId: row.unitId })
  })
}
