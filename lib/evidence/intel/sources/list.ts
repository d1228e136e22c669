import { SOURCE_IDS, type SourceName } from '@/lib/evidence/model/sources'
import { cnvd } from './cnvd'
import { cve } from './cve'
import { epss } from './epss'
import { kev } from './kev'
import { nvd } from './nvd'
import { osv } from './osv'
import type { RowSource, Source } from './source'
import { threatbook } from './threatbook'

export type RowSourceName = Exclude<SourceName, 'cve' | 'kev'>

export const ROW_SOURCES: Record<RowSourceName, RowSource> = { nvd, osv, epss, cnvd, threatbook }
export const ROW_SOURCE_IDS = SOURCE_IDS.filter((name): name is RowSourceName => name in ROW_SOURCES)

/** A look-up calls the first two by name: the CVE record anchors it, and KEV is one whole catalog. */
export const SOURCES: Record<SourceName, Source> = { cve, kev, ...ROW_SOURCES }
