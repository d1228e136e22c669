import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'
import { storedKeys } from '@/lib/evidence/inventory/packed-rows'
import { identify } from '@/lib/evidence/matching/identity/identity'
import type { Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import { listKeys, listVendors } from '@/lib/triage/rules/memory/products'
import { listStatements } from '@/lib/triage/rules/memory/said'
import { statementSchema } from '@/lib/triage/rules/memory/statement'
import { digestOf } from './summary'

const endSchema = z.object({ how: z.enum(['withdrawn', 'lapsed']), at: z.string(), reason: phraseSchema })
export type StatementEnd = z.infer<typeof endSchema>

export const storedStatement = {
  body: jsonColumn('Statement.bodyJson', statementSchema),
  end: jsonColumn('Statement.endJson', endSchema),
}

const UNNAMED = { vendor: null, version: null, purl: null, cpe: null }

/**
 * Written with the digest, so that an answer costs nothing more, whichever way it comes. A row that is there
 * keeps its date and its end. One that is no longer said goes, since its answer was corrected.
 */
export async function storeStatements(tx: Transaction, runId: string, triage: StoredCase): Promise<void> {
  const said = listStatements(triage, triage.changedAt ?? triage.startedAt).filter(
    ({ kind }) => kind === 'runs' || !triage.abandoned,
  )
  const rows = said.map(({ unitId, ...statement }) => {
    const { kind, claims, names, words, by, at, isAffected } = statement
    // Not by its claims: ranges that are widened after an answer must not widen what it said.
    const id = digestOf([runId, unitId, kind, names, words, isAffected, by && at])
    const keys = names.flatMap((name) => [
      ...identify({ ...UNNAMED, product: name }).keys,
      ...listVendors({ name, vendor: null }),
    ])
    const bodyJson = storedStatement.body.write(statement)
    return {
      id,
      runId,
      unitId,
      kind,
      keys: storedKeys([...new Set([...listKeys(claims), ...keys])]),
      bodyJson,
      saidAt: at,
    }
  })
  await tx.statement.deleteMany({ where: { runId, id: { notIn: rows.map(({ id }) => id) } } })
  if (rows.length > 0) await tx.statement.createMany({ data: rows, skipDuplicates: true })
}
