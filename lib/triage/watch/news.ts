import type { Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { loadDirectory } from '@/lib/triage/cases/directory'
import { type Flaw, matchHosts } from '@/lib/triage/cases/findings'
import { createJudge } from '@/lib/triage/cases/host-judge'
import type { Host, Proposal, TriageCase } from '@/lib/triage/rules/case'
import { weighHost } from '@/lib/triage/rules/hosts/host-checks'
import { reconcileParts } from '@/lib/triage/rules/hosts/ownership'
import { hostsByUnit } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { LEVEL_NAMES } from '@/lib/triage/rules/wording/summary'
import { hostCount } from '../rules/wording/host-counts'

/** What matching again would do to a triage's hosts. */
export interface HostChanges {
  raised: Host[]
  proposals: Proposal[]
  /** Rows that were unknown, and would be cleared at once. */
  settled: Host[]
}

export const NO_CHANGES: HostChanges = { raised: [], proposals: [], settled: [] }

export async function matchAgain(
  triage: Flaw & Pick<TriageCase, 'hosts' | 'units'>,
  inventories: InventorySummary[],
): Promise<HostChanges> {
  if (inventories.length === 0) return NO_CHANGES
  const { components } = await matchHosts(triage, inventories)
  const { before, hosts, raised, proposals } = reconcileParts(
    { hosts: triage.hosts, units: triage.units ?? [] },
    { components, listed: [] },
    await loadDirectory(db()),
  )
  const settled = before.filter((row, at) => row.status === 'unknown' && hosts[at]?.status === 'not_affected')
  return { raised, proposals, settled }
}

/** The rows that people typed, in any part, which these ranges make affected. */
export function weighAgain(triage: TriageCase): HostChanges {
  const judge = createJudge(triage)
  const raised = hostsByUnit(triage).flatMap((row) => {
    const weighed = weighHost(row, judge)
    return weighed.status === row.status ? [] : weighed
  })
  return { ...NO_CHANGES, raised }
}

const keyOfRow = ({ host, ip, status, unit }: Host): string =>
  JSON.stringify([host, ip, status, ...present([unit])])
const keyOfProposal = ({ kind, before }: Proposal): string =>
  JSON.stringify([before.host, before.ip, kind, ...present([before.unit])])

export function listKeys({ raised, proposals, settled }: HostChanges): string[] {
  return [...[...raised, ...settled].map(keyOfRow), ...proposals.map(keyOfProposal)].sort()
}

export function subtractChanges(changes: HostChanges, known: HostChanges): HostChanges {
  const keys = new Set(listKeys(known))
  return {
    raised: changes.raised.filter((host) => !keys.has(keyOfRow(host))),
    proposals: changes.proposals.filter((proposal) => !keys.has(keyOfProposal(proposal))),
    settled: changes.settled.filter((host) => !keys.has(keyOfRow(host))),
  }
}

export function mergeChanges(...all: HostChanges[]): HostChanges {
  return all.reduce((known, changes) => {
    const more = subtractChanges(changes, known)
    return {
      raised: [...known.raised, ...more.raised],
      proposals: [...known.proposals, ...more.proposals],
      settled: [...known.settled, ...more.settled],
    }
  }, NO_CHANGES)
}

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
  return describeCounts([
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
  ])
}

export function describeCounts(counted: [hosts: number, label: Phrase][]): Phrase[] {
  return counted
    .filter(([count]) => count > 0)
    .map(([count, { zh, en }]) => ({
      en: `${en}: ${hostCount(count).en}.`,
      zh: `${zh}：${hostCount(count).zh}。`,
    }))
}
