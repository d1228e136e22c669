import type { Language, Phrase } from '@/lib/base/language'
import { capitalise, say } from '@/lib/base/text'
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
  return incident ? say('已被入侵', 'compromised') : STATUS_NAMES[status]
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
    if (row.removed) return text(say('已移出', 'taken off'))
    const at = lastAnswerAt(row.triage)
    if (!at) return text(isSilent(row) ? NO_REPLY : say('尚未核查', 'not yet checked'))
    const state = stateOf(row.triage) === 'answered' ? say('已反馈', 'replied') : say('部分反馈', 'in part')
    return `${text(state)}\n${dayOf(at, timeZone)}`
  }
  const level = ({ triage }: Row): string => {
    const { level, bestCase } = assess(triage).verdict
    const { zh, en } = LEVEL_NAMES[level]
    return text(level === bestCase ? say(zh, en) : say(`${zh}（暂定）`, `${en} (provisional)`))
  }
  // With no host listed, a zero would read as a count that somebody made.
  const count = (key: 'hit' | 'fixed' | 'unknown') => (row: Row) =>
    row.removed || row.triage.hosts.length === 0 ? null : String(countHosts(row.triage.hosts)[key])
  const align = 'center'
  return tabulate(say('各单位排查情况表', 'Findings by unit'), rows, language, [
    { heading: say('单位', 'Unit'), weight: 22, align: 'left', value: name },
    { heading: say('反馈情况', 'Reply'), weight: 17, align, value: reply },
    {
      heading: say('排查结论', 'Finding'),
      weight: 15,
      align,
      value: (row) => (row.removed ? null : text(findingOf(row.triage))),
    },
    {
      heading: say('风险等级', 'Risk level'),
      weight: 17,
      align,
      value: (row) => (row.removed ? null : level(row)),
    },
    { heading: say('受影响\n主机', 'Affected hosts'), weight: 12, align, value: count('hit') },
    { heading: say('其中\n已修复', 'Of them fixed'), weight: 11, align, value: count('fixed') },
    { heading: say('状态不\n明主机', 'Unknown hosts'), weight: 13, align, value: count('unknown') },
  ])
}
