import { environment } from '@/lib/config/environment'
import { db } from '@/lib/db/client'
import type { Origin } from '@/lib/triage/vulnerability'
import { SAMPLES } from './samples'

export interface IntelOverview {
  records: number
  /** The latest time that a publisher changed one of the stored records. */
  newestRecordAt: string | null
  kev: { version: string; releasedAt: string; origin: Origin; entries: number } | null
  offline: boolean
  samples: string[]
}

export async function intelOverview(): Promise<IntelOverview> {
  const [records, catalog, entries] = await Promise.all([
    db().intelRecord.aggregate({ where: { source: 'cve' }, _count: true, _max: { updatedAt: true } }),
    db().intelCatalog.findUnique({ where: { source: 'kev' } }),
    db().intelRecord.count({ where: { source: 'kev' } }),
  ])
  return {
    records: records._count,
    newestRecordAt: records._max.updatedAt?.toISOString() ?? null,
    kev: catalog && {
      version: catalog.version,
      releasedAt: catalog.releasedAt.toISOString(),
      origin: catalog.origin as Origin,
      entries,
    },
    offline: environment().offline,
    samples: SAMPLES.map((sample) => sample.id),
  }
}
