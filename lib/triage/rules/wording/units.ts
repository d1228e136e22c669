import { type Phrase, verbatim } from '@/lib/base/language'
import { fold, hostCount, join, listOf, say, sentences, stop } from '@/lib/base/text'
import type { TriageCase } from '../case'
import { allHosts, partsOf, stateOf, type TriagePart, unitPart } from '../units'
import { assess } from '../verdict'
import { countHosts } from './host-counts'

export const OWN_PART = say('本级', 'the organisation itself')
export const NO_REPLY = say('尚未反馈', 'no reply yet')

export function partName({ unit }: Pick<TriagePart, 'unit'>): Phrase {
  return unit ? verbatim(fold(unit.name)) : OWN_PART
}

export function partNames(parts: Pick<TriagePart, 'unit'>[]): Phrase {
  return listOf(parts.map(partName))
}

export function isSilent({ unit, triage }: TriagePart): boolean {
  return unit !== null && stateOf(triage) === 'silent'
}

export function unitCount(count: number): Phrase {
  return say(`${count}个单位`, `${count} ${count === 1 ? 'unit' : 'units'}`)
}

const STANDINGS = {
  affected: say('确有资产受影响', 'affected'),
  fixed: say('曾受影响、现已修复', 'affected and since fixed'),
  not_affected: say('未运行过受影响版本', 'with no affected version'),
  under_investigation: say('尚未核实', 'not yet verified'),
  silent: say('尚未反馈', 'yet to reply'),
}

/** The totals over all parts. Each part is counted once, and so is each host. */
export function unitTotals(triage: TriageCase): Phrase | null {
  const taken = takenOff(triage)
  if (!triage.units?.length) return taken
  const parts = partsOf(triage)
  const standings = parts.map((part) => (isSilent(part) ? 'silent' : assess(part.triage).verdict.status))
  const tallies = Object.entries(STANDINGS).map(([standing, { zh, en }]) => {
    const count = standings.filter((each) => each === standing).length
    return count > 0 && say(`${count}个${zh}`, `${count} ${en}`)
  })
  const [units, list] = [unitCount(triage.units.length), join(tallies, '，', ', ')]
  const covered = say(
    `本次排查覆盖本级及下属${units.zh}，共${parts.length}个，其中${list.zh}`,
    `the triage covers ${OWN_PART.en} and ${units.en}, ${parts.length} in all: ${list.en}`,
  )
  return sentences(stop(covered), hostTotals(triage), taken)
}

/** Taking a unit off must not read as clearing it. */
function takenOff(triage: TriageCase): Phrase | null {
  const removed = triage.removedUnits ?? []
  if (removed.length === 0) return null
  const open = removed.filter((unit) => assess(unitPart(triage, unit)).facts.affected === 'unknown')
  const [gone, names] = [unitCount(removed.length), partNames(open.map((unit) => ({ unit })))]
  return stop(
    join(
      [
        say(
          `另有${gone.zh}已移出本次排查，不计入结论`,
          `the verdict leaves out ${gone.en} taken off this triage`,
        ),
        open.length > 0 && say(`其中${names.zh}的情况未经核实`, `nothing was verified for ${names.en}`),
      ],
      '，',
      '; ',
    ),
  )
}

function hostTotals(triage: TriageCase): Phrase | null {
  const { total, hit, unknown, not_affected: clear } = countHosts(allHosts(triage))
  if (total === 0) return null
  const uncounted = partsOf(triage).filter(
    (part) => assess(part.triage).facts.affected === 'yes' && countHosts(part.triage.hosts).hit === 0,
  )
  const groups = join(
    [
      hit > 0 && say(`${hit}台受影响`, `${hit} affected`),
      clear > 0 && say(`${clear}台已排除`, `${clear} cleared`),
      unknown > 0 && say(`${unknown}台状态不明`, `${unknown} of unknown status`),
    ],
    '，',
    ', ',
  )
  const [all, names] = [hostCount(total), partNames(uncounted)]
  return sentences(
    say(`合计登记${all.zh}：${groups.zh}。`, `Together they list ${all.en}: ${groups.en}.`),
    uncounted.length > 0 &&
      say(
        `${names.zh}的受影响主机数量未登记，不在其中。`,
        `That leaves out ${names.en}, whose affected hosts are not listed.`,
      ),
  )
}
