import { SOURCE_IDS, type SourceName } from '@/lib/evidence/model/sources'
import type { KevEntry } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { loadServices } from './setup'
import { refreshKevCopy } from './sources/kev'
import { readKevEntry } from './sources/kev-catalog'
import { SOURCES } from './sources/list'
import { storedIntel } from './store'

export interface SourceStock {
  source: SourceName
  mode: 'live' | 'stored' | 'needsKey'
  count: number
  /** The publisher's date of the newest record, or of the catalog. */
  newestAt: string | null
  /** When anything of it was last imported or fetched. */
  fetchedAt: string | null
}

export async function listStock(): Promise<SourceStock[]> {
  const [groups, catalog, services] = await Promise.all([
    db().intelRecord.groupBy({ by: 'source', _count: true, _max: { updatedAt: true, fetchedAt: true } }),
    db().intelCatalog.findUnique({ where: { source: 'kev' } }),
    loadServices(),
  ])
  const liveFirst = SOURCE_IDS.toSorted((a, b) => Number(!SOURCES[a].service) - Number(!SOURCES[b].service))
  return liveFirst.map((source) => {
    const group = groups.find((each) => each.source === source)
    const times =
      source === 'kev' ? { updatedAt: catalog?.releasedAt, fetchedAt: catalog?.fetchedAt } : group?._max
    const { address, key } = services[source]
    const needsKey = SOURCES[source].service?.key === 'required' && !key
    return {
      source,
      mode: address !== null ? 'live' : needsKey ? 'needsKey' : 'stored',
      count: group?._count ?? 0,
      newestAt: times?.updatedAt?.toISOString() ?? null,
      fetchedAt: times?.fetchedAt?.toISOString() ?? null,
    }
  })
}

export async function listKev(): Promise<{ id: string; entry: KevEntry }[]> {
  const rows = await db().intelRecord.findMany({ where: { source: 'kev' }, orderBy: { id: 'asc' } })
  return rows.map(({ id, bodyJson }) => ({ id, entry: readKevEntry(storedIntel.record.read(bodyJson)) }))
}

/** Downloads the catalog if it is due. A service that fails leaves the stored copy as it is. */
export async function refreshKev(): Promise<void> {
  await refreshKevCopy((await loadServices()).kev)
}
