import type { Language, Phrase } from '@/lib/base/language'
import { capitalise } from '@/lib/base/text'
import type { TriageCase } from '@/lib/triage/rules/case'
import {
  classifyReply,
  hasUnits,
  lastAnswerAt,
  listParts,
  type TriagePart,
  unitPart,
} from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { countHosts, type HostCounts } from '@/lib/triage/rules/wording/host-counts'
import { nameFinding, nameLevel } from '@/lib/triage/rules/wording/summary'
import { isSilent, NO_REPLY, partName } from '@/lib/triage/rules/wording/units'
import { type Field, type Table, tabulate } from './tables'

type Row = TriagePart & { removed?: true }

export function unitTable(whole: TriageCase, language: Language, timeZone: string): Table | null {
  if (!hasUnits(whole)) return null
  const rows: Row[] = [
    ...listParts(whole),
    ...(whole.removedUnits ?? []).map((unit) => ({
      unit,
      triage: unitPart(whole, unit),
      removed: true as const,
    })),
  ]
  const text = (phrase: Phrase): string => capitalise(phrase[language])
  const name = (row: Row): string => (row.unit ? partName(row)[language] : text(partName(row)))
  const reply = (row: Row): string => {
    if (row.removed) return text({ en: 'taken off', zh: '已移出' })
    const at = lastAnswerAt(row.triage)
    if (!at) return text(isSilent(row) ? NO_REPLY : { en: 'not yet checked', zh: '尚未核查' })
    const state =
      classifyReply(row.triage) === 'answered'
        ? { en: 'replied', zh: '已反馈' }
        : { en: 'in part', zh: '部分反馈' }
    return `${text(state)}\n${dayOf(at, timeZone)}`
  }
  const align = 'center'
  return tabulate({ en: 'Findings by unit', zh: '各单位排查情况表' }, rows, language, [
    { heading: { en: 'Unit', zh: '单位' }, weight: 22, align: 'left', value: name },
    { heading: { en: 'Reply', zh: '反馈情况' }, weight: 17, align, value: reply },
    {
      heading: { en: 'Finding', zh: '排查结论' },
      weight: 15,
      align,
      value: (row) => (row.removed ? null : text(nameFinding(assess(row.triage).verdict))),
    },
    {
      heading: { en: 'Risk level', zh: '风险等级' },
      weight: 17,
      align,
      value: (row) => (row.removed ? null : text(nameLevel(assess(row.triage).verdict))),
    },
    ...hostCountFields((row: Row) => countHosts(row.removed ? [] : row.triage.hosts), null),
  ])
}

/** With no host listed, a zero would read as a count that somebody made, so the cell holds `blank`. */
export function hostCountFields<Of>(count: (row: Of) => HostCounts, blank: string | null): Field<Of>[] {
  const field = (key: keyof HostCounts, weight: number, heading: Phrase): Field<Of> => ({
    heading,
    weight,
    align: 'center',
    value(row) {
      const counts = count(row)
      return counts.total > 0 ? String(counts[key]) : blank
    },
  })
  return [
    field('hit', 12, { en: 'Affected hosts', zh: '受影响\n主机' }),
    field('fixed', 11, { en: 'Of them fixed', zh: '其中\n已修复' }),
    field('unknown', 13, { en: 'Unknown hosts', zh: '状态不\n明主机' }),
  ]
}
