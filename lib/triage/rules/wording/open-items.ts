import type { Phrase } from '@/lib/base/language'
import { distinct, fold, hostCount, join, present, say } from '@/lib/base/text'
import { type FindingQuestion, TOPICS, type Topic, type TriageCase } from '../case'
import { FACT_OF_TOPIC } from '../facts'
import { partsOf, type TriagePart } from '../units'
import { type Assessment, assess, type PartConflict } from '../verdict'
import { describeConflicts } from './conflicts'
import { countHosts } from './host-counts'
import { isSilent, partNames } from './units'

export const TOPIC_SUBJECTS: Record<Topic, Phrase> = {
  asset: say('所属资产是否运行过受影响版本', 'whether any asset has run an affected version'),
  exposure: say(
    '相关主机是否暴露于互联网或共用网络',
    'whether the hosts concerned are exposed to the internet or a shared network',
  ),
  traces: say(
    '相关主机是否留有该漏洞的攻击痕迹',
    'whether there are traces of attacks on this vulnerability',
  ),
  compromise: say('相关主机是否已被入侵', 'whether the hosts concerned have been compromised'),
  remediation: say('漏洞是否已修复或缓解', 'whether the vulnerability has been fixed or mitigated'),
}

/** What is left to ask when host rows have already settled the fact itself. */
export const REMAINDERS: Partial<Record<Topic, Phrase>> = {
  asset: say('除已登记主机外是否还有资产受影响', 'whether assets beyond the listed hosts are affected'),
  exposure: say('其他主机是否对外暴露', 'whether further hosts are exposed'),
}

/** Every fact that is still open, as the completeness notice lists them. Empty when there is none. */
export function openItems(triage: TriageCase): Phrase[] {
  const { decisiveFacts, conflicts } = assess(triage)
  return present([
    ...partsOf(triage).map((part) => openConflicts(part, conflicts, Boolean(triage.units?.length))),
    ...(triage.units?.length ? openByPart(triage) : openInPart(triage)),
    decisiveFacts.includes('exploited') &&
      say('该漏洞是否已遭在野利用', 'whether the vulnerability is being exploited in the wild'),
    decisiveFacts.includes('severe') && say('该漏洞的危害等级', 'how severe the vulnerability is'),
  ])
}

/** One item for a part, however many of its records disagree. */
function openConflicts(part: TriagePart, all: PartConflict[], isNamed: boolean): Phrase | null {
  const conflicts = all.filter(({ unit }) => unit?.id === part.unit?.id)
  if (conflicts.length === 0) return null
  const { zh, en } = describeConflicts(conflicts)
  const name = isNamed ? partNames([part]) : null
  return say(
    `${name?.zh ?? ''}相互矛盾的记录何者属实（${zh}）`,
    `${name ? `for ${name.en}, ` : ''}which of the conflicting records is right (${en})`,
  )
}

/** Silent units come first. Parts with the same open points share an item. */
function openByPart(triage: TriageCase): Phrase[] {
  const groups = new Map<string, { parts: TriagePart[]; points: Phrase; silent: boolean }>()
  for (const part of partsOf(triage)) {
    const [points, silent] = [join(openInPart(part.triage), '、', ', '), isSilent(part)]
    if (!points.zh) continue
    const key = `${silent} ${points.zh}`
    groups.set(key, { parts: [...(groups.get(key)?.parts ?? []), part], points, silent })
  }
  return [...groups.values()]
    .sort((a, b) => Number(b.silent) - Number(a.silent))
    .map(({ parts, points, silent }) => {
      const { zh, en } = partNames(parts)
      return silent
        ? say(`${zh}尚未反馈的各项情况（${points.zh}）`, `for ${en} (no reply yet), ${points.en}`)
        : say(`${zh}的有关情况（${points.zh}）`, `for ${en}, ${points.en}`)
    })
}

function openInPart(triage: TriageCase): Phrase[] {
  const assessment = assess(triage)
  const { verdict } = assessment
  const { unknown } = countHosts(triage.hosts)
  const hosts = hostCount(unknown)
  const added = triage.questions.filter(({ topic, nodeId }) => !topic && verdict.unconfirmed.includes(nodeId))
  const items = present([
    ...TOPICS.flatMap((topic) => openOnTopic(topic, triage, assessment)),
    ...added.map(subjectOf),
    unknown > 0 &&
      say(
        `状态不明的${hosts.zh}是否受影响`,
        `whether ${hosts.en} of unknown status ${unknown === 1 ? 'is' : 'are'} affected`,
      ),
  ])
  return distinct(items)
}

function openOnTopic(topic: Topic, triage: TriageCase, { verdict, facts }: Assessment): Phrase[] {
  const questions = triage.questions.filter((question) => question.topic === topic)
  const unconfirmed = questions.filter(({ nodeId }) => verdict.unconfirmed.includes(nodeId))
  const unknown = facts[FACT_OF_TOPIC[topic]] === 'unknown'
  // A workflow that never asks leaves the fact just as open.
  if (questions.length === 0) return unknown && facts.affected !== 'no' ? [TOPIC_SUBJECTS[topic]] : []
  if (questions.length > 1) return unconfirmed.map(subjectOf)
  return unconfirmed.map(() => (unknown ? null : REMAINDERS[topic]) ?? TOPIC_SUBJECTS[topic])
}

/** Editors may write a subject as a question; it is used inside sentences. */
export function subjectOf({ subject }: FindingQuestion): Phrase {
  const bare = (text: string): string => fold(text).replace(/[？?。.：:]$/, '')
  return say(bare(subject.zh), bare(subject.en))
}
