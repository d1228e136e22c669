import { z } from 'zod'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { type GateResult, gateResultSchema } from '@/lib/workflow/gate-result'

export interface RecordedGate {
  result: GateResult
  /** A node may have the id of a built-in gate. */
  builtIn: boolean
}

/** `at` is when the gate ran, which release 0.1.0 did not note. */
const storedGate = jsonColumn('RunGate.resultJson', gateResultSchema.extend({ at: z.string().optional() }))

/** A run keeps each gate's latest result. An opt-out is audited once for each author who relies on it. */
export async function recordGates(
  tx: Transaction,
  author: Author,
  runId: string,
  gates: RecordedGate[],
): Promise<void> {
  for (const { result, builtIn } of gates) {
    const key = { runId, builtIn, gateId: result.id }
    const resultJson = storedGate.write({ ...result, at: new Date().toISOString() })
    await tx.runGate.upsert({
      where: { runId_builtIn_gateId: key },
      create: { ...key, resultJson },
      update: { resultJson },
      select: { gateId: true },
    })
    if (result.verdict !== 'skipped') continue
    const detail = { gate: result.id, reason: result.reason }
    const where = { subjectId: runId, actorId: author.id, detailJson: JSON.stringify(detail) }
    if ((await tx.auditEvent.count({ where })) === 0) await audit(tx, author, 'gate.skipped', runId, detail)
  }
}

export async function builtInResult(runId: string, gateId: string): Promise<GateResult | null> {
  const row = await db().runGate.findFirst({ where: { runId, builtIn: true, gateId } })
  return row && readGate(row.resultJson).result
}

export function readGate(resultJson: string): { result: GateResult; at: string | undefined } {
  const { at, ...result } = storedGate.read(resultJson)
  return { result, at }
}
