import { type InventorySummary, listInventories } from '@/lib/evidence/inventory/inventories'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { compareAgain } from '@/lib/triage/cases/compare'
import { isNewerThan } from '@/lib/triage/cases/findings'
import { getTerms } from './notice-runs'
import { getNotice, type NoticeItem } from './notices'

/** Those that were imported or replaced after one of these flaws was matched. */
export async function listNewerInventories(items: NoticeItem[]): Promise<InventorySummary[]> {
  return (await listInventories()).filter((inventory) => items.some((item) => lacks(item, inventory)))
}

/** Matches them into every flaw, beside the inventories that it had. */
export async function matchNewerInventories(actor: Actor, noticeId: string): Promise<{ matched: number }> {
  requireRole(actor, 'analyst')
  await getTerms(db(), noticeId)
  const [{ items }, inventories] = await Promise.all([getNotice(noticeId), listInventories()])
  let matched = 0
  for (const item of items) {
    const also = inventories.filter((inventory) => lacks(item, inventory)).map(({ id }) => id)
    if (!item.runId || also.length === 0) continue
    await compareAgain(actor, item.runId, { also, late: true })
    matched += 1
  }
  return { matched }
}

function lacks({ triage }: NoticeItem, inventory: InventorySummary): boolean {
  return triage !== null && !triage.abandoned && isNewerThan(triage, inventory)
}
