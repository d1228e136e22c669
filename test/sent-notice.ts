import { importInventory } from '@/lib/evidence/inventory/inventories'
import { db } from '@/lib/platform/db/client'
import { addNotice } from '@/lib/triage/notices/notices'
import { startNotice } from '@/lib/triage/notices/start-notice'
import { noticeLines } from './notices'
import { ANALYST, drive } from './runs'

export const PRODUCTS = ['Acme Gate', 'Borg Mail', 'Cobalt Wiki']
export const DEADLINE = '2099-04-24T17:00'

/** A confirmed notice with one flaw in each product, before 2.0. With `driven: false` its runs are still queued. */
export async function confirmNotice({
  ledger = '',
  driven = true,
  deadline = DEADLINE,
  unstarted = -1,
} = {}) {
  const { id } = await addNotice(ANALYST, {
    fileName: null,
    bytes: Buffer.from(noticeLines().slice(0, 2).join('\n')),
  })
  const inventory =
    ledger && (await importInventory(ANALYST, { name: id, fileName: 'a.csv', bytes: Buffer.from(ledger) }))
  const { runIds } = await startNotice(ANALYST, id, {
    notice: { title: 'Three flaws', deadline },
    flaws: PRODUCTS.map((product, at) => ({
      name: `${product} flaw`,
      product,
      versions: '< 2.0',
      conditions: at === 0 ? 'Only with writes enabled' : null,
      start: at !== unstarted,
    })),
    inventoryIds: inventory ? [inventory.id] : [],
  })
  if (driven) for (const runId of runIds) if (runId) await drive(runId)
  return { id, runIds }
}

export const none = (runIds, rest = {}) =>
  runIds.map((runId) => ({ runId, values: { finding: 'no', ...rest } }))

/** The nodes of a part's open questions, by run. */
export async function openNodes(runIds, unitId = null) {
  const open = await db().question.findMany({ where: { unitId, state: 'open' }, orderBy: { id: 'asc' } })
  return runIds.map((runId) => open.filter((each) => each.runId === runId).map(({ nodeId }) => nodeId))
}
