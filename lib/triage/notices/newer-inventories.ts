import { type InventorySummary, listInventories } from '@/lib/evidence/inventory/inventories'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { compareAgain } from '@/lib/triage/cases/compare'
import { isNewerThan } from '@/lib/triage/cases/findings'
import type { TriageCase } from '@/lib/triage/rules/case'
import { getNotice } from './notices'

interface Item {
  runId: string | null
  triage: TriageCase | null
}

interface Unmatched {
  runId: string
  triage: TriageCase
  inventories: InventorySummary[]
}

/** By flaw, what was imported or replaced since the first run was queued. A flaw may have got going much later. */
export async function findUnmatched(items: Item[]): Promise<Unmatched[]> {
  const where = { id: { in: items.flatMap(({ runId }) => runId ?? []) } }
  const [all, first] = await Promise.all([
    listInventories(),
    db().run.findFirst({ where, orderBy: { createdAt: 'asc' }, select: { createdAt: true } }),
  ])
  return items.flatMap(({ runId, triage }) => {
    if (!first || !runId || !triage || triage.abandoned) return []
    const since = { comparison: triage.comparison, startedAt: first.createdAt.toISOString() }
    const inventories = all.filter((each) => isNewerThan(since, each))
    return inventories.length > 0 ? { runId, triage, inventories } : []
  })
}

export async function listNewerInventories(items: Item[]): Promise<InventorySummary[]> {
  return [...new Set((await findUnmatched(items)).flatMap(({ inventories }) => inventories))]
}

/** Matches them into every flaw, beside the inventories that it had. */
export async function matchNewerInventories(actor: Actor, noticeId: string): Promise<{ matched: number }> {
  requireRole(actor, 'analyst')
  const unmatched = await findUnmatched((await getNotice(noticeId)).items)
  for (const { runId, inventories } of unmatched)
    await compareAgain(actor, runId, { also: inventories.map(({ id }) => id), late: true })
  return { matched: unmatched.length }
}
