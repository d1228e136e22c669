import type { KevEntry, Origin } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { markChanged } from '../store'
import { type KevCatalog, readKevEntry, refusedCatalog } from './read-catalog'

/** The stored catalog, and what it holds for one id. */
export interface StoredKev {
  origin: Origin
  releasedAt: Date
  fetchedAt: Date
  entry: KevEntry | null
}

export async function loadKev(id: string): Promise<StoredKev | null> {
  // One statement, so that the date and the entry come from the same copy.
  const [row] = await db().$queryRaw<(Omit<StoredKev, 'entry'> & { bodyJson: string | null })[]>`
    SELECT catalog.origin, catalog."releasedAt", catalog."fetchedAt", entry."bodyJson"
    FROM "IntelCatalog" catalog
    LEFT JOIN "IntelRecord" entry ON entry.source = catalog.source AND entry.id = ${id}
    WHERE catalog.source = 'kev'`
  if (!row) return null
  const { bodyJson, ...catalog } = row
  return { ...catalog, entry: bodyJson === null ? null : readKevEntry(JSON.parse(bodyJson)) }
}

/** Replaces the stored catalog, unless that one is newer or the same. */
export async function saveKev(
  { version, releasedAt, entries }: KevCatalog,
  origin: 'live' | 'import',
): Promise<'saved' | 'same' | 'older'> {
  const source = 'kev'
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha.intel.kev'))`
    const stored = await tx.intelCatalog.findUnique({ where: { source } })
    if (stored && stored.releasedAt > releasedAt) return 'older'
    const count = await tx.intelRecord.count({ where: { source } })
    // CISA seldom removes an entry, so a much shorter catalog is an extract.
    if (entries.size < count / 2) {
      throw refusedCatalog({
        en: `it holds ${entries.size} entries, less than half of the ${count} already stored`,
        zh: `仅有 ${entries.size} 条，不足已存 ${count} 条的一半`,
      })
    }
    const isSame = stored?.releasedAt.getTime() === releasedAt.getTime() && entries.size <= count
    if (isSame && origin === 'import') return 'same'
    const fetchedAt = new Date()
    const catalog = { version, origin, releasedAt, fetchedAt }
    await tx.intelCatalog.upsert({ where: { source }, create: { source, ...catalog }, update: catalog })
    if (isSame) return 'same'
    await tx.intelRecord.deleteMany({ where: { source } })
    await tx.intelRecord.createMany({
      data: [...entries].map(([id, entry]) => ({
        source,
        id,
        origin,
        fetchedAt,
        bodyJson: JSON.stringify(entry),
      })),
    })
    await markChanged(tx)
    return 'saved'
  })
}
