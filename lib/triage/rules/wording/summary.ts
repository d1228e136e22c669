import type { Language, Phrase } from '@/lib/base/language'
import { join, sentences, stop } from '@/lib/base/text'
import type { TriageCase } from '../case'
import { allHosts } from '../units'
import { assess, type Level, type Verdict } from '../verdict/assess'
import type { Facts } from '../verdict/facts'
import { countWithoutLibraries } from './comparison'
import { describeMoment } from './dates'
import { countHosts, type HostCounts, hostCount } from './host-counts'
import { unitTotals } from './units'

export const LEVEL_NAMES: Record<Level, Phrase> = {
  none: { en: 'none', zh: '无' },
  low: { en: 'low', zh: '低' },
  medium: { en: 'medium', zh: '中' },
  high: { en: 'high', zh: '高' },
}

export const STATUS_NAMES: Record<Verdict['status'], Phrase> = {
  affected: { en: 'affected', zh: '受影响' },
  under_investigation: { en: 'not verified', zh: '尚未核实' },
  fixed: { en: 'fixed', zh: '已修复' },
  not_affected: { en: 'not affected', zh: '不受影响' },
}

export const INCIDENT = {
  en: 'A security incident is confirmed: a host was compromised.',
  zh: '已确认发生入侵事件，有主机被攻陷。',
}

const REMEDIATION: Record<Facts['remediation'], Phrase | null> = {
  fixed: { en: 'all affected hosts are fixed', zh: '已全部修复' },
  mitigated: { en: 'fixing is incomplete, with stopgaps in place', zh: '尚未全部修复，已采取临时缓解措施' },
  open: { en: 'fixing is incomplete', zh: '尚未全部修复' },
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
function conclusion(triage: TriageCase, timeZone: string, asOf: string): Phrase {
  const { facts, verdict } = assess(triage)
  const counts = countHosts(allHosts(triage))
  const moment = describeMoment(asOf, timeZone)
  const unknown = hostCount(counts.unknown)
  const shallow = countWithoutLibraries(triage.comparison)
  const findings = join(
    [
      reach(facts, counts),
      facts.affected === 'yes' && REMEDIATION[facts.remediation],
      facts.attacked === 'yes' && { en: 'traces of attack were found', zh: '已发现攻击痕迹' },
      counts.unknown > 0 && {
        en: `the status of ${unknown.en} is unknown`,
        zh: `${facts.affected === 'yes' ? '另' : ''}有${unknown.zh}状态不明`,
      },
      describeLevel(verdict),
    ],
    { en: '; ', zh: '，' },
  )
  return sentences(
    stop({ en: `as of ${moment.en}, ${findings.en}`, zh: `截至${moment.zh}，${findings.zh}` }),
    shallow > 0 && {
      en: `Comparison could not rule out ${hostCount(shallow).en} for which the inventory lists no libraries.`,
      zh: `此外，${hostCount(shallow).zh}的台账未登记内含组件，无法通过比对排除。`,
    },
    unitTotals(triage),
  )
}

/** For a table's cell. */
export function nameFinding({ incident, status }: Pick<Verdict, 'incident' | 'status'>): Phrase {
  return incident ? { en: 'compromised', zh: '已被入侵' } : STATUS_NAMES[status]
}

/** For a table's cell. */
export function nameLevel({ level, bestCase }: Pick<Verdict, 'level' | 'bestCase'>): Phrase {
  const { zh, en } = LEVEL_NAMES[level]
  return level === bestCase ? { en, zh } : { en: `${en} (provisional)`, zh: `${zh}（暂定）` }
}

export function describeLevel({ level, bestCase }: Verdict): Phrase {
  const { zh, en } = LEVEL_NAMES[level]
  return level === bestCase
    ? { en: `the risk level is ${en}`, zh: `风险等级为${zh}` }
    : { en: `the risk level is provisionally ${en}`, zh: `风险等级暂定为${zh}` }
}

function reach({ affected, exposed }: Facts, counts: HostCounts): Phrase {
  if (affected === 'unknown')
    return { en: 'it has not been verified whether any asset is affected', zh: '是否受该漏洞影响尚未核实' }
  if (affected === 'no')
    return { en: 'the assets in scope are confirmed not affected', zh: '确认排查范围内的资产不受影响' }
  const hosts = hostCount(counts.hit)
  const hit =
    counts.hit > 0
      ? {
          en: `${hosts.en} ${counts.hit === 1 ? 'is' : 'are'} confirmed affected`,
          zh: `确认${hosts.zh}受影响`,
        }
      : {
          en: 'assets are confirmed affected (the number of hosts is not recorded)',
          zh: '确认有资产受影响（主机数量未登记）',
        }
  if (exposed !== 'yes') return hit
  const outside = { en: 'to the internet or a shared network', zh: '暴露于互联网或共用网络' }
  if (counts.exposed === 0)
    return { en: `${hit.en}, with exposure ${outside.en}`, zh: `${hit.zh}，且有主机${outside.zh}` }
  return counts.exposed === counts.hit
    ? { en: `${hit.en} and exposed ${outside.en}`, zh: `${hit.zh}且${outside.zh}` }
    : {
        en: `${hit.en}, ${counts.exposed} of them exposed ${outside.en}`,
        zh: `${hit.zh}，其中${counts.exposed}台${outside.zh}`,
      }
}
