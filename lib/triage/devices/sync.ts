import { createHash } from 'node:crypto'
import { z } from 'zod'
import { isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { phraseSchema } from '@/lib/base/schemas'
import { HOUR_MS } from '@/lib/base/time'
import { LONG_TRANSACTION } from '@/lib/evidence/inventory/component-rows'
import { confirmInventory, listInventories, storeInventory } from '@/lib/evidence/inventory/inventories'
import type { Digest } from '@/lib/evidence/inventory/read-inventory'
import { OWN_UNIT } from '@/lib/evidence/model/unit-names'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { log } from '@/lib/platform/config/log'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { pause } from '@/lib/platform/db/chores'
import { db, type Transaction } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { type ConnectedTool, listConnectedTools, openTool } from './access'
import { requireTool } from './setup'

const sizeSchema = z.object({ hosts: z.number(), components: z.number() })
type Size = z.infer<typeof sizeSchema>

const syncSchema = z
  .object({
    inventoryId: z.string(),
    /** Of what is stored there. */
    sha256: z.string(),
    syncedAt: z.string(),
    /** When the last try that has ended began. */
    triedAt: z.string(),
    /** When an admin last asked for one. */
    askedAt: z.string(),
    failure: phraseSchema.nullable(),
    /** What the last try listed, if it was refused as too little. */
    refused: sizeSchema.nullable(),
    /** The size that an admin has agreed to, in place of the inventory's. */
    agreed: sizeSchema.nullable(),
  })
  .partial()
type Sync = z.infer<typeof syncSchema>

const syncs = jsonSetting('device-syncs', z.record(z.string(), syncSchema), {} as Record<string, Sync>)

/** A list with less than this share of the hosts or of the software is more likely broken than true. */
const LEAST_SHARE = 0.75

export interface SyncState {
  toolId: string
  name: string
  inventoryId: string | null
  syncedAt: string | null
  failure: Phrase | null
  /** The failure is that the device listed too little, which an admin can accept. */
  isSmaller: boolean
  isDue: boolean
}

async function listSyncs(): Promise<{ tool: ConnectedTool; sync: Sync }[]> {
  const tools = (await listConnectedTools()).filter(({ connection }) => connection.syncHours !== null)
  const stored = tools.length > 0 ? await syncs.getOrSkip() : {}
  return tools.map((tool) => ({ tool, sync: stored[tool.id] ?? {} }))
}

/** One for each tool that keeps an inventory. */
export async function listSyncStates(): Promise<SyncState[]> {
  return (await listSyncs()).map((each) => {
    const { inventoryId = null, syncedAt = null, failure = null, refused } = each.sync
    const isSmaller = Boolean(refused?.components)
    return {
      toolId: each.tool.id,
      name: each.tool.name,
      inventoryId,
      syncedAt,
      failure,
      isSmaller,
      isDue: isDue(each),
    }
  })
}

function isDue({ tool: { connection }, sync }: { tool: ConnectedTool; sync: Sync }): boolean {
  const { triedAt, askedAt = '', failure, refused } = sync
  if (!triedAt || askedAt > triedAt || connection.savedAt > triedAt) return true
  const hours = failure && !refused ? 1 : (connection.syncHours ?? 0)
  return Date.now() - Date.parse(triedAt) >= hours * HOUR_MS
}

export async function hasDueSyncs(): Promise<boolean> {
  return (await listSyncs()).some(isDue)
}

/** A worker does it within seconds. With `acceptSmaller`, the list that was last refused becomes the measure. */
export async function askForSync(actor: Actor, id: string, acceptSmaller: boolean): Promise<void> {
  requireRole(actor, 'admin')
  const { name } = requireTool(
    (await listSyncs()).map(({ tool }) => tool),
    id,
  )
  await db().$transaction(async (tx) => {
    const askedAt = new Date().toISOString()
    await changeSync(tx, id, ({ refused }) => ({ askedAt, ...(acceptSmaller && { agreed: refused }) }))
    await audit(tx, actor, 'device.sync-asked', name, { acceptSmaller })
  })
}

async function changeSync(tx: Transaction, id: string, change: (before: Sync) => Sync): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${syncs.key}))`
  const all = await syncs.get(tx)
  await syncs.put({ ...all, [id]: { ...all[id], ...change(all[id] ?? {}) } }, tx)
}

/** One at a time, since each takes a process of the pool. */
export async function syncDueInventories(signal: AbortSignal): Promise<void> {
  for (const { tool, sync } of (await listSyncs()).filter(isDue)) {
    const triedAt = new Date().toISOString()
    try {
      await syncTool(tool, sync, triedAt, signal)
    } catch (error) {
      if (signal.aborted) return
      if (!isAppError(error)) log.error('An inventory was not synced', { tool: tool.name, error })
      await keepOld(tool, { triedAt, failure: isAppError(error) ? error.phrase : SEE_LOG, refused: null })
    }
  }
}

const SEE_LOG: Phrase = { en: 'The server’s log has the cause.', zh: '原因见服务器日志。' }

async function syncTool(
  tool: ConnectedTool,
  sync: Sync,
  triedAt: string,
  signal: AbortSignal,
): Promise<void> {
  const { unitId } = tool.connection
  const unit =
    unitId === null ? OWN_UNIT : (await db().unit.findUniqueOrThrow({ where: { id: unitId } })).name
  const digest = await unlessStopped(
    inPool('readDevice', [await openTool(tool), unit], LIMITS.importSeconds),
    signal,
  )
  // One that someone has replaced with a file is theirs now.
  const old = (await listInventories()).find(
    ({ id, format }) => id === sync.inventoryId && format === 'device',
  )
  const { hosts, components } = digest.preview
  const failure = findShortfall({ hosts, components }, old && (sync.agreed ?? old))
  if (failure) return keepOld(tool, { triedAt, failure, refused: { hosts, components } })
  const sha256 = fingerprintOf(digest)
  await db().$transaction(async (tx) => {
    const same = sha256 === sync.sha256 ? old : undefined
    const target = { replaces: old?.id, fileName: tool.name }
    if (same) await confirmInventory(tx, same.id)
    const { id } = same ?? (await storeInventory(tx, ENGINE, target, { ...digest, unit, corrections: [] }))
    const outcome = { inventoryId: id, sha256, syncedAt: triedAt, failure: null, refused: null, agreed: null }
    await changeSync(tx, tool.id, () => ({ triedAt, ...outcome }))
  }, LONG_TRANSACTION)
}

/** The pool's work cannot be called off, only left behind. */
async function unlessStopped<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const done = new AbortController()
  const stopped = pause(2 * LIMITS.importSeconds * 1000, AbortSignal.any([signal, done.signal]))
  await Promise.race([work, stopped]).finally(() => done.abort())
  signal.throwIfAborted()
  return work
}

function findShortfall(now: Size, before: Size | undefined): Phrase | null {
  if (now.components === 0)
    return { en: 'The device listed no host or software.', zh: '设备未列出任何主机或软件。' }
  if (
    !before ||
    (now.hosts >= before.hosts * LEAST_SHARE && now.components >= before.components * LEAST_SHARE)
  )
    return null
  return {
    en: `The device listed suspiciously little. Hosts: ${now.hosts}, down from ${before.hosts}. Components: ${now.components}, down from ${before.components}.`,
    zh: `设备列出的内容明显偏少：主机由 ${before.hosts} 台变为 ${now.hosts} 台，组件由 ${before.components} 个变为 ${now.components} 个。`,
  }
}

async function keepOld({ id, name }: ConnectedTool, outcome: Sync): Promise<void> {
  await db().$transaction(async (tx) => {
    await changeSync(tx, id, () => ({ ...outcome, agreed: null }))
    await audit(tx, ENGINE, 'device.sync-failed', name, { reason: outcome.failure?.en })
  })
}

function fingerprintOf({ batches, preview, unreadJson }: Digest): string {
  const hash = createHash('sha256').update(JSON.stringify([preview.warnings, unreadJson]))
  for (const batch of batches) hash.update(batch)
  return hash.digest('hex')
}
