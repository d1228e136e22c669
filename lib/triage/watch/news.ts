import type { Phrase } from '@/lib/base/language'
import { hostCount, present, say } from '@/lib/base/text'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import type { Host, Proposal, TriageCase } from '@/lib/triage/rules/case'
import { assess } from '@/lib/triage/rules/verdict'
import { LEVEL_NAMES } from '@/lib/triage/rules/wording/summary'
import type { HostChanges } from './host-news'

// What is worth a flag, in words.

/** What newer intelligence would change in a triage, apart from its hosts. */
export function intelligenceNews(triage: TriageCase, newer: Intelligence): Phrase[] {
  // A KEV copy that has merely grown old is no news.
  const intelligence = { ...newer, kev: newer.kev ?? triage.intelligence?.kev ?? null }
  const [before, after] = [assess(triage), assess({ ...triage, intelligence })]
  const [was, now] = [triage.intelligence?.record?.state, newer.record?.state]
  const [from, to] = [LEVEL_NAMES[before.verdict.level], LEVEL_NAMES[after.verdict.level]]
  const isRejected = now === 'REJECTED' && was !== now
  return present([
    isRejected && say('该漏洞记录已被撤销。', 'Its record has been rejected.'),
    now === 'PUBLISHED' &&
      was !== now &&
      say('现已查到该漏洞的记录。', 'There is now a published record of it.'),
    after.facts.exploited === 'yes' &&
      before.facts.exploited !== 'yes' &&
      after.facts.affected !== 'no' &&
      say('现已确认该漏洞遭在野利用。', 'It is now known to be exploited.'),
    !isRejected &&
      from !== to &&
      say(`风险等级将由${from.zh}变为${to.zh}。`, `The risk level would go from ${from.en} to ${to.en}.`),
  ])
}

export function hostNews({ raised, proposals, settled }: HostChanges): Phrase[] {
  const proposed = (...kinds: Proposal['kind'][]): number =>
    proposals.filter(({ kind }) => kinds.includes(kind)).length
  const raisedTo = (wanted: Host['status']): number => raised.filter(({ status }) => status === wanted).length
  const counted: [number, Phrase][] = [
    [raisedTo('affected'), say('新发现受影响', 'Newly found affected')],
    [raisedTo('unknown'), say('可能受影响，有待核实', 'Possibly affected, to be checked')],
    [
      proposed('regressed'),
      say('已记为修复但仍是受影响版本', 'Recorded as fixed, but on an affected version'),
    ],
    [proposed('fixed'), say('现已修复', 'Now fixed')],
    [proposed('cleared') + settled.length, say('现判定不在影响范围内', 'Now outside the affected range')],
  ]
  return counted
    .filter(([count]) => count > 0)
    .map(([count, { zh, en }]) => say(`${zh}：${hostCount(count).zh}。`, `${en}: ${hostCount(count).en}.`))
}
