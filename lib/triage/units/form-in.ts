import { jsonEqual } from '@/lib/base/json'
import { writeAnswer } from '@/lib/engine/questions/store'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { storedUnit } from '@/lib/triage/cases/columns'
import { followUp, tableAfter } from '@/lib/triage/cases/follow-up'
import { openQuestion, readPart } from '@/lib/triage/cases/part-questions'
import { markChanged, readTable, requireUnit, updateTable } from '@/lib/triage/cases/parts'
import { hostAnswer, standingRow } from '@/lib/triage/cases/questions'
import type { Host } from '@/lib/triage/rules/case'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { followAddresses } from '@/lib/triage/rules/hosts/corrected-address'
import { admitHosts, type HostRules } from '@/lib/triage/rules/hosts/host-checks'
import { readAnswer } from '@/lib/workflow/answer'
import {
  type FormChange,
  findClearedHosts,
  findWithdrawals,
  listFormChanges,
  withReason,
  withReturnedRows,
} from './form-changes'
import { attempt, type Fault, refuseForm, refuseWithdrawals } from './form-faults'
import { formsOf, writeFormIdentity } from './form-out'
import { amending } from './send'

/** Counts of questions. */
export interface FormResult {
  answered: number
  corrected: number
  unchanged: number
  /** These stay unknown, and open if they apply. */
  blank: number
}

/**
 * All or nothing. Only what differs from the form before it is taken, so a repeat undoes no later
 * correction. One that takes back a reported risk needs the analyst's `reason`.
 */
export async function importUnitForm(
  actor: Actor,
  runId: string,
  unitId: string,
  file: { fileName: string; bytes: Uint8Array },
  { reason = '' }: { reason?: string } = {},
): Promise<FormResult> {
  requireRole(actor, 'analyst')
  // Read before the run is locked.
  await requireUnit(db(), runId, unitId)
  const asked = await readPart(db(), { runId, unitId })
  const { answers, faults, unlisted, hostSheet } = await inPool('readUnitForm', [
    file.bytes,
    writeFormIdentity(asked),
    await formsOf(db(), asked),
  ])
  return amending(runId, async (tx) => {
    const stored = storedUnit.form.read((await requireUnit(tx, runId, unitId)).formJson)
    const last = new Map(Object.entries(stored ?? {}))
    const part = await readPart(tx, { runId, unitId })
    const changes = listFormChanges(part, answers, last)
    const hosts = tableAfterAll(part.hosts, changes, (await readTable(tx, part)).rules, faults)
    if (faults.length > 0) throw refuseForm(faults, unlisted)
    const withdrawn = findWithdrawals(changes)
    const doubts = [...withdrawn, ...findClearedHosts(part.hosts, hosts, hostSheet)]
    if (doubts.length > 0 && !namesScope(reason)) throw refuseWithdrawals(doubts)

    // Before the answers, or a fix on this form would count as later than its own “not all fixed”.
    await updateTable(tx, part, () => hosts)
    const result: FormResult = { answered: 0, corrected: 0, unchanged: 0, blank: 0 }
    for (const { nodeId, form, values, standing, merged, isChanged } of changes) {
      result[
        isChanged ? (standing ? 'corrected' : 'answered') : values || standing ? 'unchanged' : 'blank'
      ] += 1
      if (values) last.set(nodeId, values)
      if (!isChanged || !merged) continue
      const row = standingRow(part.rows, nodeId) ?? (await openQuestion(tx, part, nodeId))
      const isWithdrawal = withdrawn.some((each) => each.nodeId === nodeId)
      const given = isWithdrawal ? withReason(form, merged, reason) : merged
      await writeAnswer(tx, actor, row, (await storedMask(tx)).json(given) as typeof given)
    }
    await tx.triageUnit.updateMany({
      where: { runId, unitId },
      data: { formJson: storedUnit.form.write(Object.fromEntries(last)) },
    })
    const detail = { unitId, fileName: file.fileName, ...result, ...(doubts.length > 0 && { reason }) }
    await audit(tx, actor, 'unit.form-returned', runId, detail)
    if (result.answered + result.corrected === 0) return result
    await followUp(tx, part)
    await markChanged(tx, runId)
    return result
  })
}

/** The form is read as a whole: from its first change on, each of its answers must hold for the table. */
function tableAfterAll(table: Host[], changes: FormChange[], rules: HostRules, faults: Fault[]): Host[] {
  const first = changes.findIndex(({ isChanged }) => isChanged)
  let hosts = table
  for (const change of first < 0 ? [] : changes.slice(first)) {
    const { form, cell, values, standing, merged, isChanged } = change
    if (!merged || !(isChanged || jsonEqual(merged, standing))) continue
    attempt(faults, cell, null, () => {
      // Its fields have passed one by one; this is for the answer's size.
      if (values) readAnswer(form, values)
      const [now, before] = [hostAnswer(form, merged), standing && hostAnswer(form, standing)]
      // A host that the form leaves out is not unticked.
      const isRestated = before?.finding === now.finding && before.mitigated === now.mitigated
      // On a form that holds only the news, a known name at another address may be another host.
      const isWhole = values && hostAnswer(form, values).rows.length === now.rows.length
      const followed = before && isWhole ? followAddresses(hosts, before.rows, now.rows) : hosts
      const after = tableAfter(
        followed,
        form,
        withReturnedRows(change, merged, followed),
        isRestated ? null : standing,
        rules.judge,
      )
      hosts = admitHosts(hosts, after, rules)
    })
  }
  return hosts
}
