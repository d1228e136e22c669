import { recordGates } from '@/lib/engine/gates/run-gates'
import { definitionAt } from '@/lib/engine/library/workflows'
import type { Author } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { runNotFound } from '@/lib/platform/db/lock-run'
import { inPool } from '@/lib/platform/pool/pool'
import type { WrittenReport } from '@/lib/report/gates/registry'
import type { GateResult } from '@/lib/workflow/gate-result'

/** Checks a report under the workflow revision of its run. Nothing is stored. */
export async function checkReport(runId: string, report: WrittenReport): Promise<GateResult[]> {
  const run = await db().run.findUnique({
    where: { id: runId },
    select: { workflowId: true, revision: true },
  })
  if (!run) throw runNotFound(runId)
  const definition = await definitionAt(run.workflowId, run.revision)
  return inPool('checkReport', [report, definition])
}

export function recordReportGates(
  tx: Transaction,
  author: Author,
  runId: string,
  results: GateResult[],
): Promise<void> {
  const gates = results.map((result) => ({ result, builtIn: true }))
  return recordGates(tx, author, runId, gates)
}
