import { promisify } from 'node:util'
import { inflateRaw } from 'node:zlib'
import { KEYS_VERSION } from '@/lib/evidence/matching/keys'
import type { Component } from '@/lib/evidence/model/component'
import { db, escapeLike, type Transaction } from '@/lib/platform/db/client'
import { BATCH, packComponents, searchable, storedComponent } from './packed-rows'

export const COMPONENTS_PER_PAGE = 50
/** Long enough for the largest inventory on a slow disk. */
export const LONG_TRANSACTION = { timeout: 600_000 }

/** Takes what `packComponents` made. Prisma's `createMany` takes several times as long. */
export async function insertComponents(
  tx: Transaction,
  inventoryId: string,
  batches: Uint8Array[],
): Promise<void> {
  for (const [at, batch] of batches.entries()) await insertBatch(tx, inventoryId, at * BATCH, batch)
  // Without statistics the planner would read the whole inventory instead of the index on keys.
  if (batches.length > 1)
    await tx.$executeRaw`ANALYZE (SKIP_LOCKED) "InventoryComponent" ("inventoryId", keys)`
}

async function insertBatch(
  tx: Transaction,
  inventoryId: string,
  start: number,
  batch: Uint8Array,
): Promise<void> {
  const rows = (await promisify(inflateRaw)(batch)).toString()
  await tx.$executeRaw`
    INSERT INTO "InventoryComponent" ("inventoryId", position, "bodyJson", "searchText", keys)
    SELECT ${inventoryId}, ${start}::int + number, split_part(line, E'\t', 1), split_part(line, E'\t', 2),
      string_to_array(split_part(line, E'\t', 3), chr(11))
    FROM unnest(string_to_array(${rows}, chr(10))) WITH ORDINALITY AS lines(line, number)`
}

export function componentsOf(rows: { bodyJson: string }[]): Component[] {
  return rows.map(({ bodyJson }) => storedComponent.read(bodyJson))
}

/** Makes the keys again under today's rules. The update locks the inventory, so only one caller does the work. */
export async function renewKeys(inventoryId: string): Promise<void> {
  await db().$transaction(async (tx) => {
    const { count } = await tx.inventory.updateMany({
      where: { id: inventoryId, keysVersion: { not: KEYS_VERSION } },
      data: { keysVersion: KEYS_VERSION },
    })
    if (count === 0) return
    const batches: Uint8Array[] = []
    // A batch at a time, since the largest inventory would not fit the server's heap.
    for (let after = -1; ; ) {
      const rows = await tx.inventoryComponent.findMany({
        where: { inventoryId, position: { gt: after } },
        orderBy: { position: 'asc' },
        select: { position: true, bodyJson: true },
        take: BATCH,
      })
      batches.push(...packComponents(componentsOf(rows)))
      if (rows.length < BATCH) break
      after = rows.at(-1)?.position ?? after
    }
    await tx.inventoryComponent.deleteMany({ where: { inventoryId } })
    await insertComponents(tx, inventoryId, batches)
  }, LONG_TRANSACTION)
}

/** Those that hold every word of `search`, in the file's order. */
export async function searchComponents(
  inventoryId: string,
  search: string,
  page: number,
): Promise<{ items: Component[]; total: number }> {
  const words = searchable(search).split(/\s+/).filter(Boolean)
  const where = { inventoryId, AND: words.map((word) => ({ searchText: { contains: escapeLike(word) } })) }
  const [rows, total] = await Promise.all([
    db().inventoryComponent.findMany({
      where,
      orderBy: { position: 'asc' },
      select: { bodyJson: true },
      skip: (page - 1) * COMPONENTS_PER_PAGE,
      take: COMPONENTS_PER_PAGE,
    }),
    db().inventoryComponent.count({ where }),
  ])
  return { items: componentsOf(rows), total }
}
