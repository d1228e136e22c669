import type { Finding } from '@/lib/base/finding'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import type { Criticality } from '@/lib/evidence/model/component'
import type { HostStatus, TriageCase } from '../case'
import { listParts, type TriagePart } from '../units'
import { type DueDays, dueDate, fixOrder, type RankedHost } from '../verdict/fix-order'
import { describeDetails, describeEvidence } from '../wording/comparison'
import { nameLevel } from '../wording/summary'
import { partName } from '../wording/units'
import { KEY_HEADING, scopeOf, UNIT_HEADING, writeRowKey } from './row-key'

export interface HostSheet {
  instructions: string
  columns: { heading: string; width: number }[]
  rows: string[][]
}

// Every word here must read back as what it stands for.
const STATUSES: Record<HostStatus, Phrase> = {
  affected: { en: 'affected', zh: '受影响' },
  mitigated: { en: 'mitigated', zh: '已缓解' },
  fixed: { en: 'fixed', zh: '已修复' },
  not_affected: { en: 'not affected', zh: '不受影响' },
  unknown: { en: 'unknown', zh: '未知' },
}
const EXPOSURES: Record<Finding, Phrase> = {
  yes: { en: 'yes', zh: '是' },
  no: { en: 'no', zh: '否' },
  unknown: STATUSES.unknown,
}
const CRITICALITY: Record<Criticality, Phrase> = {
  critical: { en: 'critical', zh: '核心' },
  high: { en: 'high', zh: '重要' },
  normal: { en: 'normal', zh: '一般' },
  low: { en: 'low', zh: '低' },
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
  const byUnit: Column[] =
    triage.units?.length || triage.hosts.some(({ unit }) => unit)
      ? [[UNIT_HEADING, 20, (row) => row.host.unit ?? partName(row)]]
      : []
  const rows = listParts(triage).flatMap(({ unit, triage: part }) =>
    fixOrder(part).map((row) => ({ ...row, unit })),
  )
  // In one column, since a heading of the user's could be read back as one of ours.
  const further: Column[] = rows.some(({ host }) => host.details)
    ? [[{ en: 'Further columns', zh: '台账附加信息' }, 40, ({ host }) => describeDetails(host)]]
    : []
  const columns: Column[] = [
    [{ en: 'No.', zh: '序号' }, 6, (_, at) => String(at + 1)],
    ...byUnit,
    [{ en: 'Host', zh: '主机' }, 22, ({ host }) => host.host],
    [{ en: 'IP address', zh: 'IP 地址' }, 16, ({ host }) => host.ip],
    [{ en: 'System', zh: '所属系统' }, 16, ({ host }) => host.system],
    [{ en: 'Product', zh: '产品' }, 20, ({ host }) => host.product],
    [{ en: 'Version', zh: '版本' }, 12, ({ host }) => host.version],
    [{ en: 'Status', zh: '状态' }, 13, ({ host }) => STATUSES[host.status]],
    [{ en: 'Exposed', zh: '对外暴露' }, 10, ({ host }) => EXPOSURES[host.exposure]],
    [
      { en: 'Criticality', zh: '重要程度' },
      11,
      ({ host }) => host.criticality && CRITICALITY[host.criticality],
    ],
    [{ en: 'Owner', zh: '负责人' }, 14, ({ host }) => host.owner],
    [{ en: 'Risk', zh: '风险等级' }, 18, ({ risk }) => risk && nameLevel(risk)],
    [{ en: 'Due', zh: '整改时限' }, 12, (row) => dueDate(row, startDay, dueDays)],
    [{ en: 'Date', zh: '日期' }, 12, ({ host }) => host.date],
    [{ en: 'Measure', zh: '处置措施' }, 24, ({ host }) => host.measure],
    [{ en: 'Retest date', zh: '复测日期' }, 12, ({ host }) => host.retestDate],
    [{ en: 'Justification', zh: '判定理由' }, 28, ({ host }) => host.justification],
    [{ en: 'What the inventory showed', zh: '比对依据' }, 70, ({ host }) => describeEvidence(host)],
    ...further,
    [KEY_HEADING, 24, ({ host, unit }) => writeRowKey(scopeOf(triage.id, unit), host)],
  ]
  const textOf = (value: Value): string =>
    typeof value === 'string' ? value : (value ?? verbatim(''))[language]
  return {
    instructions: {
      en: `${triage.id}: update Version, Status (affected, mitigated, fixed, not affected, unknown), Exposed and Date (YYYY-MM-DD). A host on an affected version needs a justification to be not affected or fixed. An empty cell changes nothing.`,
      zh: `${triage.id}：请更新版本、状态（受影响、已缓解、已修复、不受影响、未知）、对外暴露和日期（YYYY-MM-DD）。版本在影响范围内的主机，记为不受影响或已修复时须填写判定理由。留空的单元格不作修改。`,
    }[language],
    columns: columns.map(([heading, width]) => ({ heading: heading[language], width })),
    rows: rows.map((row, at) => columns.map(([, , value]) => textOf(value(row, at)))),
  }
}
