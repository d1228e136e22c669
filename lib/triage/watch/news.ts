import type { Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import type { Host, Proposal, TriageCase } from '@/lib/triage/rules/case'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { LEVEL_NAMES } from '@/lib/triage/rules/wording/summary'
import { hostCount } from '../rules/wording/host-counts'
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
    isRejected && { en: 'Its record has been rejected.', zh: '该漏洞记录已被撤销。' },
    now === 'PUBLISHED' &&
      was !== now && { en: 'There is now a published record of it.', zh: '现已查到该漏洞的记录。' },
    after.facts.exploited === 'yes' &&
      before.facts.exploited !== 'yes' &&
      after.facts.affected !== 'no' && {
        en: 'It is now known to be exploited.',
        zh: '现已确认该漏洞遭在野利用。',
      },
    !isRejected &&
      from !== to && {
        en: `The risk level would go from ${from.en} to ${to.en}.`,
        zh: `风险等级将由${from.zh}变为${to.zh}。`,
      },
  ])
}

export function hostNews({ raised, proposals, settled }: HostChanges): Phrase[] {
  const proposed = (...kinds: Proposal['kind'][]): number =>
    proposals.filter(({ kind }) => kinds.includes(kind)).length
  const raisedTo = (wanted: Host['status']): number => raised.filter(({ status }) => status === wanted).length
  const counted: [number, Phrase][] = [
    [raisedTo('affected'), { en: 'Newly found affected', zh: '新发现受影响' }],
    [raisedTo('unknown'), { en: 'Possibly affected, to be checked', zh: '可能受影响，有待核实' }],
    [
      proposed('regressed'),
      { en: 'Recorded as fixed, but on an affected version', zh: '已记为修复但仍是受影响版本' },
    ],
    [proposed('fixed'), { en: 'Now fixed', zh: '现已修复' }],
    [
      proposed('cleared') + settled.length,
      { en: 'Now outside the affected range', zh: '现判定不在影响范围内' },
    ],
  ]
  return counted
    .filter(([count]) => count > 0)
    .map(([count, { zh, en }]) => ({
      en: `${en}: ${hostCount(count).en}.`,
      zh: `${zh}：${hostCount(count).zh}。`,
    }))
}
