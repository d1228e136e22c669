import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optionalText, plainLine } from '@/lib/base/fields'
import { parseWith, rule } from '@/lib/base/parse-with'
import { getInventory, listInventories } from '@/lib/evidence/inventory/inventories'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import type { Transaction } from '@/lib/platform/db/client'
import type { Comparison, Host, Proposal } from '@/lib/triage/rules/case'
import { admitHosts, weighHosts } from '@/lib/triage/rules/hosts/host-checks'
import { reconcileParts } from '@/lib/triage/rules/hosts/ownership'
import { splitRows, type Tables } from '@/lib/triage/rules/hosts/placement'
import { applyProposals, withOpenRegressions } from '@/lib/triage/rules/hosts/reconcile'
import { hostsByUnit } from '@/lib/triage/rules/units'
import { findChanges, readTables, storeTables } from './all-tables'
import { storedTriage } from './columns'
import { loadDirectory } from './directory'
import { surveyInventories } from './findings'
import { followUpParts } from './follow-up'
import { loadCase } from './load-case'
import { readTable } from './parts'
import { change, type Lateness } from './write-case'

const inventoryIdsSchema = z
  .array(plainLine)
  .min(1, rule({ en: 'choose at least one inventory', zh: '请至少选择一份资产台账' }))

/** `at` names the comparison, and `accepted` the places of its proposals. The others are declined. */
export const decisionSchema = z.object({
  at: z.string(),
  accepted: z.array(z.int().min(0)),
  reason: optionalText.describe(
    'Why the fixes stand that an inventory disputes. Without it those hosts stay affected.',
  ),
})

/** Matches inventories into the host tables of all parts. What would improve a host at risk is left as a proposal. */
export async function compareInventories(
  actor: Actor,
  runId: string,
  input: unknown,
  lateness?: Lateness,
): Promise<void> {
  requireRole(actor, 'analyst')
  const latestIds = [...new Set(parseWith(inventoryIdsSchema, input))]
  const inventories = await Promise.all(latestIds.map((id) => getInventory(id)))
  const { caveat, compared, ...survey } = await surveyInventories(await loadCase(runId), inventories)
  await change(
    actor,
    runId,
    'triage.compared',
    compared,
    async (stored, tx) => {
      const earlier = storedTriage.comparison.read(stored.comparisonJson)
      let proposals: Proposal[] = []
      const directory = await loadDirectory(tx)
      await updateAllTables(tx, runId, (tables) => {
        const reconciled = reconcileParts(tables, survey, directory)
        proposals = withOpenRegressions(reconciled, earlier?.proposals ?? [])
        return reconciled
      })
      const comparison: Comparison = {
        at: new Date().toISOString(),
        inventories: [
          ...(earlier?.inventories ?? []).filter(({ id }) => !latestIds.includes(id)),
          ...compared,
        ],
        latestIds,
        caveat,
        proposals,
        rules: rulesVersion(),
      }
      return { comparisonJson: storedTriage.comparison.write(comparison) }
    },
    lateness,
  )
}

/** After the intelligence or the typed facts have changed. `also` has the ids of further inventories. */
export async function compareAgain(
  actor: Actor,
  runId: string,
  { also = [], ...lateness }: Lateness & { also?: string[] } = {},
): Promise<void> {
  const latestIds = [...((await loadCase(runId)).comparison?.latestIds ?? []), ...also]
  if (latestIds.length === 0) return
  const stored = (await listInventories()).map(({ id }) => id).filter((id) => latestIds.includes(id))
  if (stored.length > 0) await compareInventories(actor, runId, stored, lateness)
}

export async function decideProposals(
  actor: Actor,
  runId: string,
  input: unknown,
  lateness?: Lateness,
): Promise<void> {
  requireRole(actor, 'analyst')
  const { at, accepted, reason } = parseWith(decisionSchema, input)
  const detail = { accepted: [] as unknown[], reason }
  await change(
    actor,
    runId,
    'triage.proposals-decided',
    detail,
    async (stored, tx) => {
      const comparison = storedTriage.comparison.read(stored.comparisonJson)
      if (comparison?.at !== at || accepted.some((position) => position >= comparison.proposals.length)) {
        throw new AppError('proposals-changed', {
          en: 'These proposals have been decided or replaced meanwhile. Nothing was changed.',
          zh: '这些建议已被处理或已更新，本次未作修改。',
        })
      }
      const chosen = accepted.flatMap((position) => comparison.proposals[position] ?? [])
      detail.accepted = chosen.map(({ kind, before }) => ({ kind, ...before }))
      await updateAllTables(tx, runId, (tables) => {
        const before = hostsByUnit(tables)
        return { before, hosts: applyProposals(before, comparison.proposals, accepted, reason) }
      })
      return { comparisonJson: storedTriage.comparison.write({ ...comparison, proposals: [] }) }
    },
    lateness,
  )
}

/** `update` gives all parts' rows as one table, before and after its change. */
async function updateAllTables(
  tx: Transaction,
  runId: string,
  update: (tables: Tables) => { before: Host[]; hosts: Host[] },
): Promise<void> {
  const { hosts: own, rules } = await readTable(tx, { runId, unitId: null })
  const stored = await readTables(tx, runId)
  const units = stored.units.map((unit) => ({ ...unit, hosts: weighHosts(unit.hosts, rules.judge) }))
  const { before, hosts } = update({ hosts: own, units })
  const admitted = splitRows(admitHosts(before, hosts, rules), units)
  // A table that the update left alone is not stored again.
  const touched = findChanges({ hosts: own, units }, splitRows(hosts, units))
  const changed = new Map([...findChanges(stored, admitted)].filter(([unitId]) => touched.has(unitId)))
  await storeTables(tx, runId, changed)
  const parts = [...changed.keys()].flatMap((unitId) => (unitId === null ? [] : [{ runId, unitId }]))
  if (parts.length > 0) await followUpParts(tx, parts)
}
