import { audit, ENGINE } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import { fromJson } from '@/lib/platform/db/json'
import type { ReportChoices } from '@/lib/triage/rules/case'

/**
 * Once a report has been issued, a change to its triage drafts the next edition, unless one is under way.
 * The caller holds the run's lock.
 */
export async function noteChange(tx: Transaction, runId: string): Promise<void> {
  const last = await tx.edition.findFirst({
    where: { runId },
    orderBy: { sequence: 'desc' },
    select: { state: true, sequence: true, language: true, wordingJson: true },
  })
  if (last?.state !== 'issued') return
  // The summary and the next steps were true of the earlier findings only.
  const { scope, recipient } = fromJson<ReportChoices>(last.wordingJson)
  const wordingJson = JSON.stringify({ scope, recipient, summary: null, nextSteps: null })
  const { id } = await tx.edition.create({
    data: { runId, sequence: last.sequence + 1, kind: 'follow_up', language: last.language, wordingJson },
    select: { id: true },
  })
  await audit(tx, ENGINE, 'edition.drafted', runId, { editionId: id })
}
