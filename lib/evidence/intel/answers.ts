import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { homeOf } from '@/lib/evidence/model/describe-sources'
import type { Origin, SourceResult } from '@/lib/evidence/model/vulnerability'
import { readCnvd } from './cnvd/read-record'
import type { Consulted } from './consult'
import { readNvd } from './nvd/read-record'
import { readOsv } from './osv/read-record'
import type { Reading } from './reading'
import { sentences, storedCopyNote } from './service'
import { holdsAny, type RowSource, type StoredRow } from './store'
import { readThreatBook } from './threatbook/read-record'

type Reader = (id: string, json: JsonObject, origin: Origin) => Reading | Promise<Reading>

const READERS: Partial<Record<RowSource, Reader>> = {
  nvd: readNvd,
  osv: readOsv,
  cnvd: readCnvd,
  threatbook: readThreatBook,
}

const NOT_IMPORTED: Phrase = {
  en: 'It is not among the stored records, and the service was not asked.',
  zh: '本地记录中没有该漏洞，且未查询在线服务。',
}
const WHY_NOT_ASKED: Partial<Record<RowSource, Phrase>> = {
  cnvd: { en: 'It is not among the imported CNVD files.', zh: '已导入的 CNVD 文件中没有该漏洞。' },
  threatbook: {
    en: 'ThreatBook was not asked: it needs a key, and a base URL when offline.',
    zh: '未查询 ThreatBook：需要配置密钥，离线模式下还需配置服务地址。',
  },
}

export async function readRows(rows: StoredRow[]): Promise<Reading[]> {
  const readings: Reading[] = []
  for (const { source, id, bodyJson, origin, aliases } of rows) {
    const reading = await READERS[source]?.(id, JSON.parse(bodyJson), origin)
    if (reading) readings.push({ ...reading, record: { ...reading.record, aliases } })
  }
  return readings
}

/** Nothing for a source that is not in use, unless `id` is one of its own. */
export async function resultOf(
  source: RowSource,
  id: string,
  { rows, answered, failure }: Consulted,
  readings: Reading[],
): Promise<SourceResult[]> {
  const [newest] = rows.toSorted((a, b) => Number(b.updatedAt) - Number(a.updatedAt))
  if (newest) {
    const withdrawn = readings.filter((each) => each.source === source && each.record.state === 'REJECTED')
    const notes = [
      ...(failure ? [failure, storedCopyNote(newest.fetchedAt)] : []),
      ...withdrawn.map(withdrawal),
    ]
    const ids = rows.map((row) => row.id)
    return [
      {
        source,
        status: 'found',
        origin: newest.origin,
        date: newest.updatedAt?.toISOString() ?? null,
        detail: notes.length > 0 ? sentences(...notes) : null,
        ...(ids.some((each) => each !== id) && { ids }),
      },
    ]
  }
  if (answered) return [{ source, status: 'not_found', origin: 'live', date: null, detail: null }]
  if (!failure && source !== homeOf(id) && !(await holdsAny(source))) return []
  const detail = failure ?? WHY_NOT_ASKED[source] ?? NOT_IMPORTED
  return [{ source, status: 'unavailable', origin: null, date: null, detail }]
}

function withdrawal({ source, record: { id, rejectedReason } }: Reading): Phrase {
  const { en, zh } = source === 'osv' ? { en: 'withdrawn', zh: '撤回' } : { en: 'rejected', zh: '撤销' }
  return {
    en: `${id} was ${en}, so no finding rests on it.${rejectedReason ? ` Reason: ${rejectedReason}` : ''}`,
    zh: `${id} 已被${zh}，不作为结论依据。${rejectedReason ? `原因：${rejectedReason}` : ''}`,
  }
}
