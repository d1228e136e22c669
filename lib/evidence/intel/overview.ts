import type { SourceName } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { LIVE_SOURCES, loadServices } from './sources'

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
  return [...LIVE_SOURCES, 'cnvd' as const].map((source) => {
    const group = groups.find((each) => each.source === source)
    const times =
      source === 'kev' ? { updatedAt: catalog?.releasedAt, fetchedAt: catalog?.fetchedAt } : group?._max
    const isLive = source !== 'cnvd' && services[source].address !== null
    return {
      source,
      mode: isLive ? 'live' : source === 'threatbook' && !services[source].key ? 'needsKey' : 'stored',
      count: group?._count ?? 0,
      newestAt: times?.updatedAt?.toISOString() ?? null,
      fetchedAt: times?.fetchedAt?.toISOString() ?? null,
    }
  })
}
