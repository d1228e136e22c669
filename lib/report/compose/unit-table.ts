import type { Language, Phrase } from '@/lib/base/language'
import { capitalise } from '@/lib/base/text'
import type { TriageCase } from '@/lib/triage/rules/case'
import { hasUnits, lastAnswerAt, partsOf, stateOf, type TriagePart, unitPart } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { LEVEL_NAMES, STATUS_NAMES } from '@/lib/triage/rules/wording/summary'
import { isSilent, NO_REPLY, partName } from '@/lib/triage/rules/wording/units'
import { type Table, tabulate } from './tables'

type Row = TriagePart & { removed?: true }

export function findingOf(triage: TriageCase): Phrase {
  const { incident, status } = assess(triage).verdict
  return incident ? { en: 'compromised', zh: '已被入侵' } : STATUS_NAMES[status]
}

export function unitTable(whole: TriageCase, language: Language, timeZone: string): Table | null {
  if (!hasUnits(whole)) return null
  const rows: Row[] = [
    ...partsOf(whole),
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
      stateOf(row.triage) === 'answered' ? { en: 'replied', zh: '已反馈' } : { en: 'in part', zh: '部分反馈' }
    return `${text(state)}\n${dayOf(at, timeZone)}`
  }
  const level = ({ triage }: Row): string => {
    const { level, bestCase } = assess(triage).verdict
    const { zh, en } = LEVEL_NAMES[level]
    return text(level === bestCase ? { en, zh } : { en: `${en} (provisional)`, zh: `${zh}（暂定）` })
  }
  // With no host listed, a zero would read as a count that somebody made.
  const count = (key: 'hit' | 'fixed' | 'unknown') => (row: Row) =>
    row.removed || row.triage.hosts.length === 0 ? null : String(countHosts(row.triage.hosts)[key])
  const align = 'center'
  return tabulate({ en: 'Findings by unit', zh: '各单位排查情况表' }, rows, language, [
    { heading: { en: 'Unit', zh: '单位' }, weight: 22, align: 'left', value: name },
    { heading: { en: 'Reply', zh: '反馈情况' }, weight: 17, align, value: reply },
    {
      heading: { en: 'Finding', zh: '排查结论' },
      weight: 15,
      align,
      value: (row) => (row.removed ? null : text(findingOf(row.triage))),
    },
    {
      heading: { en: 'Risk level', zh: '风险等级' },
      weight: 17,
      align,
      value: (row) => (row.removed ? null : level(row)),
    },
    { heading: { en: 'Affected hosts', zh: '受影响\n主机' }, weight: 12, align, value: count('hit') },
    { heading: { en: 'Of them fixed', zh: '其中\n已修复' }, weight: 11, align, value: count('fixed') },
    { heading: { en: 'Unknown hosts', zh: '状态不\n明主机' }, weight: 13, align, value: count('unknown') },
  ])
}
