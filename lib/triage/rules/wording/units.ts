import { type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, distinct, fold, join, listOf, sentences, stop } from '@/lib/base/text'
import type { TriageCase } from '../case'
import { allHosts, classifyReply, listParts, type TriagePart, unitPart } from '../units'
import { assess } from '../verdict/assess'
import { countHosts, hostCount } from './host-counts'

export const OWN_PART = { en: 'the organisation itself', zh: '本级' }
export const NO_REPLY = { en: 'no reply yet', zh: '尚未反馈' }

export function partName({ unit }: Pick<TriagePart, 'unit'>): Phrase {
  return unit ? verbatim(fold(unit.name)) : OWN_PART
}

export function partNames(parts: Pick<TriagePart, 'unit'>[]): Phrase {
  return listOf(parts.map(partName))
}

export function isSilent({ unit, triage }: TriagePart): boolean {
  return unit !== null && classifyReply(triage) === 'silent'
}

export function unitCount(count: number): Phrase {
  return { en: `${count} ${count === 1 ? 'unit' : 'units'}`, zh: `${count}个单位` }
}

const STANDINGS = {
  affected: { en: 'affected', zh: '确有资产受影响' },
  fixed: { en: 'affected and since fixed', zh: '曾受影响、现已修复' },
  not_affected: { en: 'with no affected version', zh: '未运行过受影响版本' },
  under_investigation: { en: 'not yet verified', zh: '尚未核实' },
  silent: { en: 'yet to reply', zh: '尚未反馈' },
}

/** The totals over all parts. Each part is counted once, and so is each host. */
export function unitTotals(triage: TriageCase): Phrase | null {
  const taken = describeTakenOff([triage])
  if (!triage.units?.length) return taken
  const parts = listParts(triage)
  const standings = parts.map((part) => (isSilent(part) ? 'silent' : assess(part.triage).verdict.status))
  const tallies = Object.entries(STANDINGS).map(([standing, { zh, en }]) => {
    const count = standings.filter((each) => each === standing).length
    return count > 0 && { en: `${count} ${en}`, zh: `${count}个${zh}` }
  })
  const [units, list] = [unitCount(triage.units.length), join(tallies, COMMA)]
  const covered = {
    en: `the triage covers ${OWN_PART.en} and ${units.en}, ${parts.length} in all: ${list.en}`,
    zh: `本次排查覆盖本级及下属${units.zh}，共${parts.length}个，其中${list.zh}`,
  }
  return sentences(stop(covered), hostTotals(triage), taken)
}

/** Taking a unit off must not read as clearing it. */
export function describeTakenOff(triages: TriageCase[]): Phrase | null {
  const removed = triages.flatMap((triage) =>
    (triage.removedUnits ?? []).map((unit) => ({ unit, part: unitPart(triage, unit) })),
  )
  if (removed.length === 0) return null
  const open = removed.filter(({ part }) => assess(part).facts.affected === 'unknown')
  const gone = unitCount(new Set(removed.map(({ unit }) => unit.id)).size)
  const names = listOf(distinct(open.map(partName)))
  return stop(
    join(
      [
        {
          en: `the verdict leaves out ${gone.en} taken off this triage`,
          zh: `另有${gone.zh}已移出本次排查，不计入结论`,
        },
        open.length > 0 && {
          en: `nothing was verified for ${names.en}`,
          zh: `其中${names.zh}的情况未经核实`,
        },
      ],
      { en: '; ', zh: '，' },
    ),
  )
}

function hostTotals(triage: TriageCase): Phrase | null {
  const { total, hit, unknown, not_affected: clear } = countHosts(allHosts(triage))
  if (total === 0) return null
  const uncounted = listParts(triage).filter(
    (part) => assess(part.triage).facts.affected === 'yes' && countHosts(part.triage.hosts).hit === 0,
  )
  const groups = join(
    [
      hit > 0 && { en: `${hit} affected`, zh: `${hit}台受影响` },
      clear > 0 && { en: `${clear} cleared`, zh: `${clear}台已排除` },
      unknown > 0 && { en: `${unknown} of unknown status`, zh: `${unknown}台状态不明` },
    ],
    COMMA,
  )
  const [all, names] = [hostCount(total), partNames(uncounted)]
  return sentences(
    { en: `Together they list ${all.en}: ${groups.en}.`, zh: `合计登记${all.zh}：${groups.zh}。` },
    uncounted.length > 0 && {
      en: `That leaves out ${names.en}, whose affected hosts are not listed.`,
      zh: `${names.zh}的受影响主机数量未登记，不在其中。`,
    },
  )
}
