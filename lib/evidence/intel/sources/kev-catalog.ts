import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { listOf, objectOf, textOf, timeOf } from '@/lib/base/loose-json'
import { isCveId } from '@/lib/evidence/model/ids'
import type { KevEntry, Origin } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { storedIntel } from '../store'

/** Among the changes, stands for the catalog's date, which decides what absence from it means. */
export const KEV_CATALOG = 'KEV'

export interface KevCatalog {
  version: string
  releasedAt: Date
  /** Each entry as published, by CVE id. */
  entries: Map<string, JsonObject>
}

/** Reads CISA's catalog whole or not at all, since an entry that went missing would read as "not exploited". */
export function readKevCatalog(json: unknown): KevCatalog {
  const { catalogVersion, dateReleased, count, vulnerabilities: list } = objectOf(json)
  if (!Array.isArray(list) || list.length === 0)
    throw refusedCatalog({ en: 'it has no entries', zh: '其中没有任何条目' })
  const declared = typeof count === 'string' ? Number(count) : count
  if (typeof declared !== 'number') {
    throw refusedCatalog({
      en: 'it has no "count" to show that it is whole',
      zh: '缺少 count，无法确认是否完整',
    })
  }
  if (declared !== list.length) {
    throw refusedCatalog({
      en: `its "count" is ${count} but it holds ${list.length} entries`,
      zh: `count 为 ${count}，实际有 ${list.length} 条`,
    })
  }
  const releasedAt = timeOf(dateReleased)
  if (!releasedAt)
    throw refusedCatalog({ en: 'its "dateReleased" is not an ISO date', zh: 'dateReleased 不是 ISO 日期' })
  const entries = new Map<string, JsonObject>()
  for (const [index, entry] of list.map(objectOf).entries()) {
    const id = textOf(entry.cveID)?.toUpperCase() ?? ''
    if (!isCveId(id)) {
      throw refusedCatalog({
        en: `entry ${index + 1} has no valid "cveID"`,
        zh: `第 ${index + 1} 条没有有效的 cveID`,
      })
    }
    entries.set(id, entry)
  }
  const version = textOf(catalogVersion)?.replace(/\p{C}/gu, '') ?? releasedAt.slice(0, 10)
  return { version, releasedAt: new Date(releasedAt), entries }
}

export function readKevEntry(json: unknown): KevEntry {
  const entry = objectOf(json)
  return {
    vendor: textOf(entry.vendorProject) ?? '',
    product: textOf(entry.product) ?? '',
    name: textOf(entry.vulnerabilityName) ?? '',
    addedOn: textOf(entry.dateAdded) ?? '',
    ransomware: textOf(entry.knownRansomwareCampaignUse)?.toLowerCase() === 'known',
    weaknesses: listOf(entry.cwes).flatMap((each) => textOf(each)?.match(/^CWE-\d+$/) ?? []),
  }
}

function refusedCatalog({ en, zh }: Phrase): AppError {
  return new AppError('invalid-kev-catalog', {
    en: `The KEV catalog was refused: ${en}. Download the whole catalog again.`,
    zh: `KEV 目录未被采用：${zh}。请重新下载完整目录。`,
  })
}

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
  return { ...catalog, entry: bodyJson === null ? null : readKevEntry(storedIntel.record.read(bodyJson)) }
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
    const before = await tx.intelRecord.findMany({ where: { source }, select: { id: true, bodyJson: true } })
    const old = new Map(before.map(({ id, bodyJson }) => [id, bodyJson]))
    const bodies = new Map([...entries].map(([id, entry]) => [id, storedIntel.record.write(entry)]))
    await tx.intelRecord.deleteMany({ where: { source } })
    await tx.intelRecord.createMany({
      data: [...bodies].map(([id, bodyJson]) => ({ source, id, origin, fetchedAt, bodyJson })),
    })
    const changed = [...new Set([...old.keys(), ...bodies.keys()])].filter(
      (id) => old.get(id) !== bodies.get(id),
    )
    await tx.intelChange.createMany({ data: [KEV_CATALOG, ...changed].map((id) => ({ source, id })) })
    return 'saved'
  })
}
