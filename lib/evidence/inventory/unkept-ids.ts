import type { Sheet } from '@/lib/base/tables/sheet'
import type { Listing } from './listing'

const ID = /\b(?:(?:CVE|CNVD)-\d{4}|CNNVD-\d{6})-\d{3,19}/gi
const MOST_NAMED = 20

/** Whatever the format, an id that the file holds and no component carries is told to the user. */
export function warnOfUnkeptIds(content: string | Sheet[], listing: Listing): void {
  const texts =
    typeof content === 'string'
      ? [content]
      : content.flatMap(({ rows }) => rows.map(({ cells }) => cells.join('\n')))
  const unkept = new Set<string>()
  for (const text of texts) for (const [id] of text.matchAll(ID)) unkept.add(id.toUpperCase())
  if (unkept.size === 0) return
  for (const { findings } of listing.components) for (const id of findings) unkept.delete(id)
  if (unkept.size === 0) return
  const named = [...unkept].slice(0, MOST_NAMED)
  const more = unkept.size > named.length ? '…' : ''
  listing.warn({
    en: `Vulnerability ids in the file that were not kept as findings, because they stand in a description or a column that is not read, or are marked as not affected (${unkept.size}): ${named.join(', ')}${more || '.'}`,
    zh: `文件中有 ${unkept.size} 个漏洞编号未记为扫描结果（位于描述文字或未读取的列中，或已标为不受影响）：${named.join('、')}${more || '。'}`,
  })
}
