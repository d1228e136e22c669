import { type Phrase, verbatim } from '@/lib/base/language'
import { fold, present, typed } from '@/lib/base/text'
import type { TriageCase } from '@/lib/triage/rules/case'
import { allHosts } from '@/lib/triage/rules/units'
import { assess, type Verdict, worstVerdict } from '@/lib/triage/rules/verdict/assess'
import type { Facts } from '@/lib/triage/rules/verdict/facts'
import { countHosts, type HostCounts } from '@/lib/triage/rules/wording/host-counts'
import { publicId } from '@/lib/triage/rules/wording/known'
import { citeName, vulnerabilityName } from '@/lib/triage/rules/wording/name'
import type { Item } from './snapshot'

/** One flaw of a notice, as its report and its page show it. */
export interface Flaw {
  /** With its first id, as a title cites it. */
  name: Phrase
  shortName: Phrase
  /** The public ones, those of the Chinese databases first. */
  ids: string[]
  triage: TriageCase | null
  /** Why its triage cannot be relied on, or `null`. */
  stopped: Phrase | null
  verdict: Verdict
  counts: HostCounts
}

const UNVERIFIED: Verdict = {
  status: 'under_investigation',
  level: 'high',
  bestCase: 'none',
  incident: false,
  unconfirmed: [],
  decisive: [],
}

/** Of a flaw that has no triage. */
export const UNKNOWN_FACTS: Facts = {
  affected: 'unknown',
  exposed: 'unknown',
  attacked: 'unknown',
  compromised: 'unknown',
  remediation: 'unknown',
  exploited: 'unknown',
  severe: 'unknown',
}

function whyStopped({ status, triage }: Item): Phrase | null {
  if (status === 'failed') return { en: 'its triage failed', zh: '排查因故中断' }
  if (status === 'cancelled') return { en: 'its triage was cancelled', zh: '排查已取消' }
  return triage ? null : { en: 'its triage has not been started', zh: '尚未开展排查' }
}

/** Of a triage that was stopped, the bad news stands and the good news does not. */
export function believe(item: Item): TriageCase | null {
  return item.triage && whyStopped(item) ? { ...item.triage, abandoned: true } : item.triage
}

export function assessFlaw(item: Item): Verdict {
  const triage = believe(item)
  return triage ? assess(triage).verdict : UNVERIFIED
}

export function assessFlaws(flaws: Flaw[]): Verdict {
  return { ...UNVERIFIED, ...worstVerdict(flaws.map(({ verdict }) => verdict)) }
}

export function summarizeFlaw(item: Item): Flaw {
  const [triage, ids] = [believe(item), listIds(item)]
  const name = triage ? vulnerabilityName(triage) : verbatim(typed(item.flaw.name) ?? ids[0] ?? '')
  return {
    name: citeName(name, ids[0] ?? null),
    shortName: citeName(name, null),
    ids,
    triage,
    stopped: whyStopped(item),
    verdict: assessFlaw(item),
    counts: countHosts(triage ? allHosts(triage) : []),
  }
}

/** 星桥网关命令执行等8个漏洞. */
export function nameGroup([first, ...rest]: Flaw[]): Phrase {
  const { zh, en } = first?.shortName ?? verbatim('')
  if (rest.length === 0) return { en, zh }
  return { en: `${en} and ${rest.length} more`, zh: `${zh.replace(/漏洞$/, '')}等${rest.length + 1}个漏洞` }
}

function listIds({ flaw, triage }: Item): string[] {
  const listed = (triage?.intelligence?.listings ?? []).map(({ id }) => id).filter(isChinese)
  const ids = present([triage && publicId(triage), ...flaw.ids, ...listed]).map(fold)
  return [...new Set(ids)]
    .filter((id) => !id.startsWith('LOCAL-'))
    .sort((a, b) => Number(isChinese(b)) - Number(isChinese(a)))
}

function isChinese(id: string): boolean {
  return /^CNN?VD-/.test(id)
}
