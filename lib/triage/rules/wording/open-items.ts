import type { Phrase } from '@/lib/base/language'
import { distinct, fold, join, present } from '@/lib/base/text'
import { type FindingQuestion, TOPICS, type Topic, type TriageCase } from '../case'
import { listParts, type TriagePart } from '../units'
import { type Assessment, assess, type PartConflict } from '../verdict/assess'
import { FACT_OF_TOPIC } from '../verdict/facts'
import { describeConflicts } from './conflicts'
import { countHosts, hostCount } from './host-counts'
import { isSilent, partNames } from './units'

export const TOPIC_SUBJECTS: Record<Topic, Phrase> = {
  asset: { en: 'whether any asset has run an affected version', zh: '所属资产是否运行过受影响版本' },
  exposure: {
    en: 'whether the hosts concerned are exposed to the internet or a shared network',
    zh: '相关主机是否暴露于互联网或共用网络',
  },
  traces: {
    en: 'whether there are traces of attacks on this vulnerability',
    zh: '相关主机是否留有该漏洞的攻击痕迹',
  },
  compromise: { en: 'whether the hosts concerned have been compromised', zh: '相关主机是否已被入侵' },
  remediation: { en: 'whether the vulnerability has been fixed or mitigated', zh: '漏洞是否已修复或缓解' },
}

/** What is left to ask when host rows have already settled the fact itself. */
export const REMAINDERS: Partial<Record<Topic, Phrase>> = {
  asset: {
    en: 'whether assets beyond the listed hosts are affected',
    zh: '除已登记主机外是否还有资产受影响',
  },
  exposure: { en: 'whether further hosts are exposed', zh: '其他主机是否对外暴露' },
}

/** Every fact that is still open, as the completeness notice lists them. Empty when there is none. */
export function openItems(triage: TriageCase): Phrase[] {
  const assessment = assess(triage)
  const { conflicts } = assessment
  return present([
    ...listParts(triage).map((part) =>
      openConflicts(
        conflicts.filter(({ unit }) => unit?.id === part.unit?.id),
        triage.units?.length ? partNames([part]) : null,
      ),
    ),
    ...(triage.units?.length ? openByPart(triage) : openInPart(triage, assessment)),
    ...openAboutFlaw(assessment),
  ])
}

/** What no source has told of the flaw itself, where the level turns on it. */
export function openAboutFlaw({ decisiveFacts }: Assessment): Phrase[] {
  return present([
    decisiveFacts.includes('exploited') && {
      en: 'whether the vulnerability is being exploited in the wild',
      zh: '该漏洞是否已遭在野利用',
    },
    decisiveFacts.includes('severe') && { en: 'how severe the vulnerability is', zh: '该漏洞的危害等级' },
  ])
}

/** One item for a part, however many of its records disagree. */
export function openConflicts(conflicts: PartConflict[], name: Phrase | null = null): Phrase | null {
  if (conflicts.length === 0) return null
  const { zh, en } = describeConflicts(conflicts)
  return {
    en: `${name ? `for ${name.en}, ` : ''}which of the conflicting records is right (${en})`,
    zh: `${name?.zh ?? ''}相互矛盾的记录何者属实（${zh}）`,
  }
}

/** Silent units come first. Parts with the same open points share an item. */
function openByPart(triage: TriageCase): Phrase[] {
  const groups = new Map<string, { parts: TriagePart[]; points: Phrase; silent: boolean }>()
  for (const part of listParts(triage)) {
    const [points, silent] = [join(openInPart(part.triage), { en: ', ', zh: '、' }), isSilent(part)]
    if (!points.zh) continue
    const key = `${silent} ${points.zh}`
    groups.set(key, { parts: [...(groups.get(key)?.parts ?? []), part], points, silent })
  }
  return [...groups.values()]
    .sort((a, b) => Number(b.silent) - Number(a.silent))
    .map(({ parts, points, silent }) => {
      const { zh, en } = partNames(parts)
      return silent
        ? { en: `for ${en} (no reply yet), ${points.en}`, zh: `${zh}尚未反馈的各项情况（${points.zh}）` }
        : { en: `for ${en}, ${points.en}`, zh: `${zh}的有关情况（${points.zh}）` }
    })
}

/** `assessment` rates the part alone. */
export function openInPart(triage: TriageCase, assessment = assess(triage)): Phrase[] {
  const { verdict } = assessment
  const { unknown } = countHosts(triage.hosts)
  const hosts = hostCount(unknown)
  const added = triage.questions.filter(({ topic, nodeId }) => !topic && verdict.unconfirmed.includes(nodeId))
  const items = present([
    ...TOPICS.flatMap((topic) => openOnTopic(topic, triage, assessment)),
    ...added.map(nameSubject),
    unknown > 0 && {
      en: `whether ${hosts.en} of unknown status ${unknown === 1 ? 'is' : 'are'} affected`,
      zh: `状态不明的${hosts.zh}是否受影响`,
    },
  ])
  return distinct(items)
}

function openOnTopic(topic: Topic, triage: TriageCase, { verdict, facts }: Assessment): Phrase[] {
  const questions = triage.questions.filter((question) => question.topic === topic)
  const unconfirmed = questions.filter(({ nodeId }) => verdict.unconfirmed.includes(nodeId))
  const unknown = facts[FACT_OF_TOPIC[topic]] === 'unknown'
  // A workflow that never asks leaves the fact just as open.
  if (questions.length === 0) return unknown && facts.affected !== 'no' ? [TOPIC_SUBJECTS[topic]] : []
  if (questions.length > 1) return unconfirmed.map(nameSubject)
  return unconfirmed.map(() => (unknown ? null : REMAINDERS[topic]) ?? TOPIC_SUBJECTS[topic])
}

/** Editors may write a subject as a question; it is used inside sentences. */
export function nameSubject({ subject }: FindingQuestion): Phrase {
  const bare = (text: string): string => fold(text).replace(/[？?。.：:]$/, '')
  return { en: bare(subject.en), zh: bare(subject.zh) }
}
