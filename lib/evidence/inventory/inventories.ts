import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { notFound } from '@/lib/base/not-found'
import { parseWith } from '@/lib/base/parse-with'
import { DAY_MS } from '@/lib/base/time'
import { KEYS_VERSION } from '@/lib/evidence/matching/keys'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Inventory } from '@/lib/platform/db/generated/client'
import { UNREADABLE } from '@/lib/platform/db/json-column'
import { inPool } from '@/lib/platform/pool/pool'
import { insertComponents, LONG_TRANSACTION } from './component-rows'
import {
  type Format,
  findFreeName,
  type InventoryPreview,
  type InventorySummary,
  mappingSchema,
  type UnreadRows,
} from './model'
import { storable, storedInventory } from './packed-rows'
import type { Digest, InventoryFile } from './read-inventory'

export type { InventorySummary }

export interface ImportRequest extends Omit<InventoryFile, 'corrections'> {
  /** By default the file's, or that of the inventory that it replaces. One that is taken gets a number. */
  name?: string
  /** The id of the inventory whose components the file replaces. */
  replaces?: string
}

type Read = Digest & Required<Pick<InventoryFile, 'unit' | 'corrections'>>

const WITHOUT_UNREAD = { unreadJson: true } as const
const optionsSchema = z.object({
  name: z.string().trim().min(1).max(200).optional(),
  mapping: mappingSchema.optional(),
})

/** A file that replaces another is for the same unit and has the same corrections, unless the request says otherwise. */
async function read(
  { fileName, bytes, replaces, ...request }: ImportRequest,
  use: 'preview' | 'import',
): Promise<Read> {
  const { mapping = {} } = parseWith(optionsSchema, { mapping: request.mapping })
  const before = replaces === undefined ? null : await getRow(replaces)
  const unit = request.unit === undefined ? (before?.unit ?? null) : request.unit
  const earlier = (before && storedInventory.corrections.readOrSkip(before.columnsJson)) ?? []
  const digest = await inPool('readInventory', [
    { fileName, bytes, mapping, corrections: earlier, unit },
    use,
  ])
  const chosen = digest.preview.tables.flatMap(({ columns }, table) =>
    columns
      .filter(({ heading }, at) => heading && mapping[table + 1]?.columns?.[at + 1])
      .map(({ heading, field }) => ({ heading, field })),
  )
  const kept = earlier.filter(({ heading }) => !chosen.some((each) => each.heading === heading))
  return { ...digest, unit, corrections: [...chosen, ...kept] }
}

/** What importing the file would give. Nothing is stored. */
export async function previewInventory(actor: Actor, file: ImportRequest): Promise<InventoryPreview> {
  requireRole(actor, 'analyst')
  return (await read(file, 'preview')).preview
}

export async function importInventory(actor: Actor, request: ImportRequest): Promise<InventorySummary> {
  requireRole(actor, 'analyst')
  const { replaces, fileName } = request
  const { name } = parseWith(optionsSchema, { name: request.name })
  const digest = await read(request, 'import')
  return db().$transaction(
    (tx) => storeInventory(tx, actor, { name, replaces, fileName }, digest),
    LONG_TRANSACTION,
  )
}

/** `tx` is a `LONG_TRANSACTION`. */
export async function storeInventory(
  tx: Transaction,
  author: Author,
  { name, replaces, fileName }: Pick<ImportRequest, 'name' | 'replaces' | 'fileName'>,
  { preview, label, unreadJson, batches, unit, corrections }: Read,
): Promise<InventorySummary> {
  const { format, problem } = preview
  if (problem) throw new AppError('no-inventory-columns', problem)
  const data = {
    fileName: storable(fileName),
    format,
    componentCount: preview.components,
    hostCount: preview.hosts,
    unit,
    unitsJson: storedInventory.units.write(preview.units),
    columnsJson: storedInventory.corrections.write(corrections),
    unreadCount: preview.unread,
    unreadJson,
    takenAt: plausible(preview.takenAt),
    keysVersion: KEYS_VERSION,
    uploadedByName: author.name,
    uploadedAt: new Date(),
  }
  const wanted = name ?? (replaces === undefined ? label : undefined)
  const free = wanted === undefined ? undefined : await claimName(tx, storable(wanted), replaces)
  const renamed = free && wanted && free !== storable(wanted) ? [nameTaken(wanted, free)] : []
  const warningsJson = storedInventory.warnings.write([...preview.warnings, ...renamed])
  const [row] =
    replaces === undefined
      ? [await tx.inventory.create({ data: { ...data, warningsJson, name: free ?? '' } })]
      : await tx.inventory.updateManyAndReturn({
          where: { id: storable(replaces) },
          data: { ...data, warningsJson, name: free, revision: { increment: 1 } },
        })
  if (!row) throw inventoryNotFound(replaces ?? '')
  if (replaces) await tx.inventoryComponent.deleteMany({ where: { inventoryId: row.id } })
  await insertComponents(tx, row.id, batches)
  const detail = { fileName: row.fileName, revision: row.revision, components: row.componentCount }
  await audit(tx, author, replaces ? 'inventory.replace' : 'inventory.import', row.id, detail)
  return summaryOf(row)
}

/** Its source has listed just the same again. The revision stays, so that no triage seems out of date. */
export async function confirmInventory(tx: Transaction, id: string): Promise<void> {
  await tx.inventory.updateMany({ where: { id }, data: { takenAt: new Date() } })
}

async function claimName(tx: Transaction, wanted: string, ownId: string | undefined): Promise<string> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('inventory names'))`
  const stored = await tx.inventory.findMany({ select: { id: true, name: true } })
  return findFreeName(
    wanted,
    stored.filter(({ id }) => id !== ownId),
  )
}

function nameTaken(wanted: string, free: string): Phrase {
  return {
    en: `Another inventory is called “${wanted}”, so this one is “${free}”. If it is a newer copy, delete the older one.`,
    zh: `已有名为“${wanted}”的台账，本台账改名为“${free}”。如它是更新的版本，请删除旧台账。`,
  }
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
  return summaryOf(await getRow(id))
}

async function getRow(id: string): Promise<Omit<Inventory, 'unreadJson'>> {
  const row = await db().inventory.findUnique({ where: { id: storable(id) }, omit: WITHOUT_UNREAD })
  if (!row) throw inventoryNotFound(id)
  return row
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
    unit: row.unit,
    units: storedInventory.units.readOrSkip(row.unitsJson) ?? [],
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
