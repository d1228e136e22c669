import type { Language, Phrase } from '@/lib/base/language'
import { hostCount, join, say, sentences, stop } from '@/lib/base/text'
import type { TriageCase } from '../case'
import type { Facts } from '../facts'
import { allHosts } from '../units'
import { assess, type Level, type Verdict } from '../verdict'
import { countWithoutLibraries } from './comparison'
import { describeMoment } from './dates'
import { countHosts, type HostCounts } from './host-counts'
import { unitTotals } from './units'

export const LEVEL_NAMES: Record<Level, Phrase> = {
  none: say('无', 'none'),
  low: say('低', 'low'),
  medium: say('中', 'medium'),
  high: say('高', 'high'),
}

export const STATUS_NAMES: Record<Verdict['status'], Phrase> = {
  affected: say('受影响', 'affected'),
  under_investigation: say('尚未核实', 'not verified'),
  fixed: say('已修复', 'fixed'),
  not_affected: say('不受影响', 'not affected'),
}

export const INCIDENT = say(
  '已确认发生入侵事件，有主机被攻陷。',
  'A security incident is confirmed: a host was compromised.',
)

const REMEDIATION: Record<Facts['remediation'], Phrase | null> = {
  fixed: say('已全部修复', 'all affected hosts are fixed'),
  mitigated: say('尚未全部修复，已采取临时缓解措施', 'fixing is incomplete, with stopgaps in place'),
  open: say('尚未全部修复', 'fixing is incomplete'),
  unknown: null,
}

interface SummaryOptions {
  language: Language
  timeZone: string
  /** The cut-off time, in ISO form. */
  asOf: string
}

/** The conclusion of the opening paragraph. A confirmed compromise comes before everything else. */
export function summarize(triage: TriageCase, { language, timeZone, asOf }: SummaryOptions): string {
  const { incident } = assess(triage).verdict
  return sentences(incident && INCIDENT, conclusion(triage, timeZone, asOf))[language]
}

/** The counts and the level at the cut-off time. */
export function conclusion(triage: TriageCase, timeZone: string, asOf: string): Phrase {
  const { facts, verdict } = assess(triage)
  const counts = countHosts(allHosts(triage))
  const moment = describeMoment(asOf, timeZone)
  const unknown = hostCount(counts.unknown)
  const shallow = countWithoutLibraries(triage.comparison)
  const findings = join(
    [
      reach(facts, counts),
      facts.affected === 'yes' && REMEDIATION[facts.remediation],
      facts.attacked === 'yes' && say('已发现攻击痕迹', 'traces of attack were found'),
      counts.unknown > 0 &&
        say(
          `${facts.affected === 'yes' ? '另' : ''}有${unknown.zh}状态不明`,
          `the status of ${unknown.en} is unknown`,
        ),
      describeLevel(verdict),
    ],
    '，',
    '; ',
  )
  return sentences(
    stop(say(`截至${moment.zh}，${findings.zh}`, `as of ${moment.en}, ${findings.en}`)),
    shallow > 0 &&
      say(
        `此外，${hostCount(shallow).zh}的台账未登记内含组件，无法通过比对排除。`,
        `Comparison could not rule out ${hostCount(shallow).en} for which the inventory lists no libraries.`,
      ),
    unitTotals(triage),
  )
}

export function describeLevel({ level, bestCase }: Verdict): Phrase {
  const { zh, en } = LEVEL_NAMES[level]
  return level === bestCase
    ? say(`风险等级为${zh}`, `the risk level is ${en}`)
    : say(`风险等级暂定为${zh}`, `the risk level is provisionally ${en}`)
}

function reach({ affected, exposed }: Facts, counts: HostCounts): Phrase {
  if (affected === 'unknown')
    return say('是否受该漏洞影响尚未核实', 'it has not been verified whether any asset is affected')
  if (affected === 'no')
    return say('确认排查范围内的资产不受影响', 'the assets in scope are confirmed not affected')
  const hosts = hostCount(counts.hit)
  const hit =
    counts.hit > 0
      ? say(`确认${hosts.zh}受影响`, `${hosts.en} ${counts.hit === 1 ? 'is' : 'are'} confirmed affected`)
      : say(
          '确认有资产受影响（主机数量未登记）',
          'assets are confirmed affected (the number of hosts is not recorded)',
        )
  if (exposed !== 'yes') return hit
  const outside = say('暴露于互联网或共用网络', 'to the internet or a shared network')
  if (counts.exposed === 0)
    return say(`${hit.zh}，且有主机${outside.zh}`, `${hit.en}, with exposure ${outside.en}`)
  return counts.exposed === counts.hit
    ? say(`${hit.zh}且${outside.zh}`, `${hit.en} and exposed ${outside.en}`)
    : say(
        `${hit.zh}，其中${counts.exposed}台${outside.zh}`,
        `${hit.en}, ${counts.exposed} of them exposed ${outside.en}`,
      )
}
