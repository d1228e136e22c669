import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { notFound } from '@/lib/base/not-found'
import { parseWith } from '@/lib/base/parse-with'
import { DAY_MS } from '@/lib/base/time'
import { KEYS_VERSION } from '@/lib/evidence/matching/keys'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Inventory } from '@/lib/platform/db/generated/client'
import { UNREADABLE } from '@/lib/platform/db/json-column'
import { inPool } from '@/lib/platform/pool/pool'
import { insertComponents, LONG_TRANSACTION } from './component-rows'
import {
  type Format,
  type InventoryPreview,
  type InventorySummary,
  mappingSchema,
  type UnreadRows,
} from './model'
import { storable, storedInventory } from './packed-rows'
import type { Digest, InventoryFile } from './read-inventory'

export type { InventorySummary }

export interface ImportRequest extends InventoryFile {
  /** By default the file's, or that of the inventory that it replaces. */
  name?: string
  /** The id of the inventory whose components the file replaces. */
  replaces?: string
}

const WITHOUT_UNREAD = { unreadJson: true } as const
const optionsSchema = z.object({
  name: z.string().trim().min(1).max(200).optional(),
  mapping: mappingSchema.optional(),
})

function read({ fileName, bytes, mapping }: InventoryFile, use: 'preview' | 'import'): Promise<Digest> {
  const file = { fileName, bytes, mapping: parseWith(optionsSchema, { mapping }).mapping }
  return inPool('readInventory', [file, use])
}

/** What importing the file would give. Nothing is stored. */
export async function previewInventory(actor: Actor, file: InventoryFile): Promise<InventoryPreview> {
  requireRole(actor, 'analyst')
  return (await read(file, 'preview')).preview
}

export async function importInventory(actor: Actor, request: ImportRequest): Promise<InventorySummary> {
  requireRole(actor, 'analyst')
  const { replaces } = request
  const { name } = parseWith(optionsSchema, { name: request.name })
  const { preview, label, unreadJson, batches } = await read(request, 'import')
  const { format, problem } = preview
  if (problem) throw new AppError('no-inventory-columns', problem)
  const data = {
    fileName: storable(request.fileName),
    format,
    componentCount: preview.components,
    hostCount: preview.hosts,
    warningsJson: storedInventory.warnings.write(preview.warnings),
    unreadCount: preview.unread,
    unreadJson,
    takenAt: plausible(preview.takenAt),
    keysVersion: KEYS_VERSION,
    uploadedByName: actor.name,
    uploadedAt: new Date(),
  }
  return db().$transaction(async (tx) => {
    const [row] =
      replaces === undefined
        ? [await tx.inventory.create({ data: { ...data, name: storable(name ?? label) } })]
        : await tx.inventory.updateManyAndReturn({
            where: { id: storable(replaces) },
            data: { ...data, name: name && storable(name), revision: { increment: 1 } },
          })
    if (!row) throw inventoryNotFound(replaces ?? '')
    if (replaces) await tx.inventoryComponent.deleteMany({ where: { inventoryId: row.id } })
    await insertComponents(tx, row.id, batches)
    const detail = { fileName: row.fileName, revision: row.revision, components: row.componentCount }
    await audit(tx, actor, replaces ? 'inventory.replace' : 'inventory.import', row.id, detail)
    return summaryOf(row)
  }, LONG_TRANSACTION)
}

/** Reproducible builds write 1970, and a time to come would keep the inventory looking fresh. */
function plausible(time: string | null): Date | null {
  const date = new Date(time ?? 0)
  return date.getUTCFullYear() >= 1990 && date.getTime() < Date.now() + DAY_MS ? date : null
}

/** The newest first. */
export async function listInventories(): Promise<InventorySummary[]> {
  return (await db().inventory.findMany({ orderBy: { uploadedAt: 'desc' }, omit: WITHOUT_UNREAD })).map(
    summaryOf,
  )
}

export async function getInventory(id: string): Promise<InventorySummary> {
  const row = await db().inventory.findUnique({ where: { id: storable(id) }, omit: WITHOUT_UNREAD })
  if (!row) throw inventoryNotFound(id)
  return summaryOf(row)
}

export async function listUnreadRows(id: string): Promise<UnreadRows[]> {
  const row = await db().inventory.findUnique({ where: { id: storable(id) }, select: { unreadJson: true } })
  if (!row) throw inventoryNotFound(id)
  return storedInventory.unread.read(row.unreadJson)
}

/** Triages keep the hosts that they took from it. */
export async function deleteInventory(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'analyst')
  const { name } = await getInventory(id)
  await db().$transaction(async (tx) => {
    const { count } = await tx.inventory.deleteMany({ where: { id } })
    if (count === 0) throw inventoryNotFound(id)
    await audit(tx, actor, 'inventory.delete', id, { name })
  }, LONG_TRANSACTION)
}

function summaryOf(row: Omit<Inventory, 'unreadJson'>): InventorySummary {
  return {
    id: row.id,
    name: row.name,
    revision: row.revision,
    fileName: row.fileName,
    format: row.format as Format,
    components: row.componentCount,
    hosts: row.hostCount,
    unread: row.unreadCount,
    warnings: storedInventory.warnings.readOrSkip(row.warningsJson) ?? [UNREADABLE],
    takenAt: row.takenAt?.toISOString() ?? null,
    uploadedAt: row.uploadedAt.toISOString(),
    uploadedBy: row.uploadedByName,
  }
}

function inventoryNotFound(id: string): AppError {
  return notFound('inventory-not-found', { en: 'inventory', zh: '资产台账' }, id)
}
