import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { say } from '@/lib/base/text'
import type { Criticality, Finding, HostStatus, TriageCase } from '../case'
import { type DueDays, dueDate, fixOrder, type RankedHost } from '../fix-order'
import { partsOf, type TriagePart } from '../units'
import { describeEvidence } from '../wording/host-evidence'
import { LEVEL_NAMES } from '../wording/summary'
import { partName } from '../wording/units'
import { KEY_HEADING, writeRowKey } from './row-key'
import { scopeOf, UNIT_HEADING } from './sheet-parts'

export interface HostSheet {
  instructions: string
  columns: { heading: string; width: number }[]
  rows: string[][]
}

// Every word here must read back as what it stands for.
const STATUSES: Record<HostStatus, Phrase> = {
  affected: say('受影响', 'affected'),
  mitigated: say('已缓解', 'mitigated'),
  fixed: say('已修复', 'fixed'),
  not_affected: say('不受影响', 'not affected'),
  unknown: say('未知', 'unknown'),
}
const EXPOSURES: Record<Finding, Phrase> = {
  yes: say('是', 'yes'),
  no: say('否', 'no'),
  unknown: STATUSES.unknown,
}
const CRITICALITY: Record<Criticality, Phrase> = {
  critical: say('核心', 'critical'),
  high: say('重要', 'high'),
  normal: say('一般', 'normal'),
  low: say('低', 'low'),
}

/** The host table for its owners to fill in, part by part in the order to fix. */
export function hostSheet(
  triage: TriageCase,
  { language, startDay, dueDays }: { language: Language; startDay: string; dueDays: DueDays },
): HostSheet {
  type Value = Phrase | string | null | undefined
  type Column = [
    heading: Phrase,
    width: number,
    value: (row: RankedHost & Pick<TriagePart, 'unit'>, at: number) => Value,
  ]
  const byUnit: Column[] = triage.units?.length ? [[UNIT_HEADING, 20, partName]] : []
  const rows = partsOf(triage).flatMap(({ unit, triage: part }) =>
    fixOrder(part).map((row) => ({ ...row, unit })),
  )
  const columns: Column[] = [
    [say('序号', 'No.'), 6, (_, at) => String(at + 1)],
    ...byUnit,
    [say('主机', 'Host'), 22, ({ host }) => host.host],
    [say('IP 地址', 'IP address'), 16, ({ host }) => host.ip],
    [say('产品', 'Product'), 20, ({ host }) => host.product],
    [say('版本', 'Version'), 12, ({ host }) => host.version],
    [say('状态', 'Status'), 13, ({ host }) => STATUSES[host.status]],
    [say('对外暴露', 'Exposed'), 10, ({ host }) => EXPOSURES[host.exposure]],
    [say('重要程度', 'Criticality'), 11, ({ host }) => host.criticality && CRITICALITY[host.criticality]],
    [say('负责人', 'Owner'), 14, ({ host }) => host.owner],
    [say('风险等级', 'Risk'), 18, describeRisk],
    [say('整改时限', 'Due'), 12, (row) => dueDate(row, startDay, dueDays)],
    [say('日期', 'Date'), 12, ({ host }) => host.date],
    [say('判定理由', 'Justification'), 28, ({ host }) => host.justification],
    [say('比对依据', 'What the inventory showed'), 70, ({ host }) => describeEvidence(host)],
    [KEY_HEADING, 24, ({ host, unit }) => writeRowKey(scopeOf(triage.id, unit), host)],
  ]
  const textOf = (value: Value): string =>
    typeof value === 'string' ? value : (value ?? verbatim(''))[language]
  return {
    instructions: say(
      `${triage.id}：请更新版本、状态（受影响、已缓解、已修复、不受影响、未知）、对外暴露和日期（YYYY-MM-DD）。版本在影响范围内的主机，记为不受影响或已修复时须填写判定理由。留空的单元格不作修改。`,
      `${triage.id}: update Version, Status (affected, mitigated, fixed, not affected, unknown), Exposed and Date (YYYY-MM-DD). A host on an affected version needs a justification to be not affected or fixed. An empty cell changes nothing.`,
    )[language],
    columns: columns.map(([heading, width]) => ({ heading: heading[language], width })),
    rows: rows.map((row, at) => columns.map(([, , value]) => textOf(value(row, at)))),
  }
}

function describeRisk({ risk }: RankedHost): Phrase | null {
  if (!risk) return null
  const { zh, en } = LEVEL_NAMES[risk.level]
  return risk.level === risk.bestCase ? say(zh, en) : say(`${zh}（暂定）`, `${en} (provisional)`)
}
