import { createHash } from 'node:crypto'
import path from 'node:path'
import { z } from 'zod'
import { getInventory, type InventorySummary, importInventory } from '@/lib/evidence/inventory/inventories'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { audit, storedAuditDetail } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { printProgress } from '../output'

const ACTION = 'inventory.fingerprinted'

/** Imports an asset file, unless the very same content is stored already. Returns the inventory's id. */
export async function importAssets(file: string, bytes: Uint8Array): Promise<string> {
  const sha256 = createHash('sha256').update(bytes).digest('hex')
  const stored = await findStored(sha256)
  const inventory = stored ?? (await importInventory(COMMAND_LINE, { fileName: path.basename(file), bytes }))
  const { id, revision, name, components, hosts, unread, warnings } = inventory
  if (!stored) await db().$transaction((tx) => audit(tx, COMMAND_LINE, ACTION, sha256, { id, revision }))
  printProgress(
    `${stored ? 'Using the stored' : 'Imported the'} inventory “${name}”: components ${components}, hosts ${hosts}, unread rows ${unread}.`,
  )
  for (const { en } of warnings) printProgress(`Warning: ${en}`)
  return id
}

async function findStored(sha256: string): Promise<InventorySummary | null> {
  const event = await db().auditEvent.findFirst({
    where: { subjectId: sha256, action: ACTION },
    orderBy: { id: 'desc' },
  })
  if (!event?.detailJson) return null
  const { id, revision } = z
    .object({ id: z.string(), revision: z.int() })
    .parse(storedAuditDetail.read(event.detailJson))
  return (await db().inventory.count({ where: { id, revision } })) > 0 ? getInventory(id) : null
}
