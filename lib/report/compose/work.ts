import type { Phrase } from '@/lib/base/language'
import { COMMA, distinct, join, listOf, present, quoted, sentences, stop } from '@/lib/base/text'
import { type Comparison, TOPICS, type Topic } from '@/lib/triage/rules/case'
import { describeHolders, describeLibraryGap } from '@/lib/triage/rules/wording/comparison'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { unitCount } from '@/lib/triage/rules/wording/units'
import type { Context, Section } from './context'
import { chain, flawCount, seeAlso } from './counts'
import { tallyHosts } from './survey'
import { SECTION_NAMES } from './wording'

const CHECKS: Record<Topic, Phrase> = {
  asset: { en: 'affected assets', zh: '受影响资产' },
  exposure: { en: 'exposure', zh: '对外暴露' },
  traces: { en: 'traces of attack', zh: '攻击痕迹' },
  compromise: { en: 'compromise', zh: '入侵' },
  remediation: { en: 'remediation', zh: '处置整改' },
}

/** Claims only the checks that were answered, and the inventories that were compared. */
export function writeWorkDone(context: Context): Section | null {
  const { flaws, parts, replies, self, wording, see } = context
  const triages = present(flaws.map(({ triage }) => triage))
  const [start] = triages.map(({ startedAt }) => startedAt).sort()
  if (!start) return null
  const answered = parts
    .filter(({ unit }) => !unit)
    .flatMap(({ triage }) =>
      triage.questions.filter(({ answer, skipped }) => !skipped && answer && answer.finding !== 'unknown'),
    )
  const checks = listOf(
    TOPICS.filter((topic) => answered.some((each) => each.topic === topic)).map((topic) => CHECKS[topic]),
  )
  const [day, units, hasUnits] = [context.day(start), unitCount(replies.size), replies.size > 0]
  const steps = [
    { en: `we began on ${day.en}`, zh: `${self.zh}于${day.zh}启动排查` },
    answered.length > 0 && {
      en: `checked ${checks.en}${hasUnits ? ' for our own systems' : ''}`,
      zh: `核查了${hasUnits ? '本级' : ''}${checks.zh}情况`,
    },
    hasUnits &&
      chain({ en: `asked ${units.en} to check theirs`, zh: `并要求${units.zh}自查反馈` }, seeAlso(see.units)),
  ]
  const text = sentences(
    stop(join(steps, COMMA)),
    quoted({ en: 'Scope', zh: '排查范围' }, wording.scope),
    describeComparison(context),
  )
  return { heading: SECTION_NAMES.work, passages: [{ text }] }
}

function listComparisons({ flaws }: Context): Comparison[] {
  return present(flaws.map(({ triage }) => triage?.comparison))
}

/**
 * 资产台账所列800台主机, with what could not be compared. `null` unless that is true of every flaw, or of
 * every one of `comparisons`: an inventory that could show little is not cited as a check.
 */
export function describeLedger(context: Context, comparisons?: Comparison[]): Phrase | null {
  const usable = comparisons ?? listComparisons(context).filter(({ caveat }) => !caveat)
  const [first, ...rest] = usable
  const shared = (first?.inventories ?? []).filter(({ id }) =>
    rest.every((each) => each.inventories.some((other) => other.id === id)),
  )
  if (shared.length === 0 || (!comparisons && usable.length < context.flaws.length)) return null
  const sum = (key: 'hosts' | 'withoutSoftware' | 'unread'): number =>
    shared.reduce((total, each) => total + each[key], 0)
  const [hosts, bare, unread] = [sum('hosts'), sum('withoutSoftware'), sum('unread')]
  const gaps = join(
    [
      bare > 0 && {
        en: `${hostCount(bare).en} with no software listed`,
        zh: `${hostCount(bare).zh}未登记软件`,
      },
      unread > 0 && {
        en: `${unread} unreadable ${unread === 1 ? 'row' : 'rows'}`,
        zh: `${unread}行记录无法识别`,
      },
    ],
    { en: ' and ', zh: '、' },
  )
  return chain(
    // Two inventories may list the same host.
    shared.length > 1
      ? {
          en: `the ${hosts} host entries in ${shared.length} inventories`,
          zh: `${shared.length}份资产台账所列${hosts}条主机记录`,
        }
      : { en: `the ${hostCount(hosts).en} in the inventory`, zh: `资产台账所列${hostCount(hosts).zh}` },
    gaps.zh !== '' && { en: ` (but for ${gaps.en})`, zh: `（${gaps.zh}，未能比对）` },
  )
}

function describeComparison(context: Context): Phrase | null {
  const { flaws, rows } = context
  const comparisons = listComparisons(context)
  const [oldest] = comparisons.flatMap(({ inventories }) => inventories.map(({ date }) => date)).sort()
  if (!oldest) return null
  const ledger = describeLedger(context, comparisons) ?? { en: 'the inventories', zh: '资产台账' }
  const [day, some] = [
    context.day(oldest),
    comparisons.length < flaws.length && flawCount(comparisons.length),
  ]
  const matched = rows.filter(({ host }) => host.match)
  const hosts = hostCount(tallyHosts(matched).total)
  const clauses = [
    {
      en: `${some ? `for ${some.en} ` : ''}we compared ${ledger.en}, as recorded on ${day.en}`,
      zh: `${some ? `针对其中${some.zh}，` : ''}按${day.zh}的登记情况比对了${ledger.zh}`,
    },
    matched.length > 0
      ? { en: `and found the products concerned on ${hosts.en}`, zh: `其中${hosts.zh}与漏洞所涉产品相关` }
      : { en: 'with no match', zh: '没有比对出相关产品' },
  ]
  return sentences(
    stop(join(clauses, COMMA)),
    flaws.length === 1 && describeHolders(rows.map(({ host }) => host)),
    ...distinct(
      present(comparisons.flatMap((each) => [each.caveat, flaws.length === 1 && describeLibraryGap(each)])),
    ),
    { en: 'Assets outside the inventory were not compared.', zh: '台账外资产未纳入比对。' },
  )
}
