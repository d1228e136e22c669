import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { listOf, objectOf, textOf, timeOf } from '@/lib/base/loose-json'
import { isCveId } from '@/lib/evidence/model/ids'
import type { KevEntry } from '@/lib/evidence/model/vulnerability'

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

export function refusedCatalog({ en, zh }: Phrase): AppError {
  return new AppError('invalid-kev-catalog', {
    en: `The KEV catalog was refused: ${en}. Download the whole catalog again.`,
    zh: `KEV 目录未被采用：${zh}。请重新下载完整目录。`,
  })
}
