import { lookupKey } from '@/lib/base/fields'
import type { Language, Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { wallClock } from '@/lib/base/time'
import { type Hit, SEARCH_TOPICS, type SearchTopic } from '@/lib/evidence/searches/model'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { storedSearch } from '@/lib/triage/cases/columns'
import { loadCase } from '@/lib/triage/cases/load-case'
import { headingCell, textCell } from '@/lib/triage/cases/workbook'
import type { PinnedSearch } from '@/lib/triage/rules/case'
import { proposeFromSearches, type SearchProposal } from '@/lib/triage/rules/searches/proposal'
import { listParts } from '@/lib/triage/rules/units'
import { describeExamined, describeFound } from '@/lib/triage/rules/wording/searches'
import { searchNotFound } from './record-search'

export interface PartSearches {
  /** `null` for the organisation itself. */
  unitId: string | null
  searches: PinnedSearch[]
  proposals: (SearchProposal & { topic: SearchTopic })[]
}

/** The parts that have any. */
export async function listSearches(runId: string): Promise<{ parts: PartSearches[] }> {
  const [triage, timeZone] = await Promise.all([loadCase(runId), getTimeZone()])
  const clock = { timeZone, now: new Date().toISOString() }
  const parts = listParts(triage).map(({ unit, triage: part }) => {
    const proposals = SEARCH_TOPICS.map((topic) => {
      const proposal = proposeFromSearches(part, topic, clock)
      return proposal && { topic, ...proposal }
    })
    return (
      part.searches && { unitId: unit?.id ?? null, searches: part.searches, proposals: present(proposals) }
    )
  })
  return { parts: present(parts) }
}

export interface StoredSearch extends PinnedSearch {
  runId: string
  unitId: string | null
  /** When it was replaced or withdrawn. */
  endedAt: string | null
  hits: Hit[]
}

/** Also one that no longer counts, which an issued edition may cite. */
export async function getSearch(id: string): Promise<StoredSearch> {
  const row = await db().search.findUnique({ where: { id: lookupKey(id) } })
  if (!row) throw searchNotFound(id)
  const { runId, unitId, endedAt, summaryJson, hitsJson } = row
  const [summary, hits] = [storedSearch.summary.read(summaryJson), storedSearch.hits.read(hitsJson)]
  return { ...summary, runId, unitId, endedAt: endedAt?.toISOString() ?? null, hits }
}

export async function exportSearchSheet(
  id: string,
  language: Language,
): Promise<{ fileName: string; bytes: Uint8Array }> {
  const [search, timeZone] = await Promise.all([getSearch(id), getTimeZone()])
  const { hits, total } = search
  const moment = (at: string): string => wallClock(new Date(at), timeZone).replace('T', ' ')
  const columns: [Phrase, number, (hit: Hit) => string | null][] = [
    [{ en: `Time (${timeZone})`, zh: `时间（${timeZone}）` }, 22, ({ at }) => at && moment(at)],
    [{ en: 'Source', zh: '来源' }, 18, ({ source }) => source],
    [{ en: 'Target', zh: '目标' }, 18, ({ target }) => target],
    [{ en: 'Host', zh: '主机' }, 18, ({ host }) => host],
    [{ en: 'Request', zh: '请求' }, 70, ({ request }) => request],
    [{ en: 'HTTP status', zh: 'HTTP 状态码' }, 12, ({ status }) => status?.toString() ?? null],
    [{ en: 'Marked successful', zh: '标记为成功' }, 18, (hit) => (hit.succeeded ? YES[language] : null)],
    [{ en: 'Rule', zh: '命中规则' }, 40, ({ rule }) => rule],
    [{ en: 'Rule’s author', zh: '规则作者' }, 24, ({ author }) => author],
  ]
  const [scope, found] = [describeExamined(search, timeZone), describeFound(search)]
  const isCut = hits.length < total
  const title = {
    en: `${scope.en}: ${found.en}.${isCut ? ` These ${hits.length} rows were kept.` : ''}`,
    zh: `${scope.zh}：${found.zh}。${isCut ? `以下为保留的${hits.length}条记录。` : ''}`,
  }
  const { default: writeWorkbook } = await import('write-excel-file/node')
  const bytes = await writeWorkbook(
    [
      [textCell(title[language])],
      columns.map(([heading]) => headingCell(heading[language])),
      ...hits.map((hit) => columns.map(([, , value]) => textCell(value(hit) ?? ''))),
    ],
    { columns: columns.map(([, width]) => ({ width })), stickyRowsCount: 2 },
  ).toBuffer()
  return { fileName: `vul_hits_${moment(search.at).replace(/\D/g, '')}.xlsx`, bytes }
}

const YES = { en: 'Yes', zh: '是' }
