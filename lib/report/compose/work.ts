import { type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, join, listOf, quoted, sentences, typed } from '@/lib/base/text'
import { TOPICS, type Topic } from '@/lib/triage/rules/case'
import { classifyReply, type UnitState } from '@/lib/triage/rules/units'
import { comparisonGaps, describeHolders, describeInventories } from '@/lib/triage/rules/wording/comparison'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { OWN_PART, unitCount } from '@/lib/triage/rules/wording/units'
import { askedOn } from './answers'
import type { Context, Section } from './context'

const CHECKS: Record<Topic, Phrase> = {
  asset: { en: 'affected assets', zh: '受影响资产' },
  exposure: { en: 'exposure', zh: '对外暴露' },
  traces: { en: 'traces of attack', zh: '攻击痕迹' },
  compromise: { en: 'compromise', zh: '入侵' },
  remediation: { en: 'remediation', zh: '处置整改' },
}

const REPLIES: [UnitState, Phrase][] = [
  ['answered', { en: 'replied in full', zh: '已全部反馈' }],
  ['partial', { en: 'replied in part', zh: '部分反馈' }],
  ['silent', { en: 'had not replied', zh: '尚未反馈' }],
]

/** Claims only the checks that were answered, and the inventories that were compared. */
export function writeWorkDone(context: Context): Section {
  const { triage, self, timeZone, counts } = context
  const start = describeDay(triage.startedAt, timeZone)
  const done = TOPICS.filter((topic) =>
    askedOn(context, topic).some(({ answer }) => answer && answer.finding !== 'unknown'),
  )
  const checks = listOf(done.map((topic) => CHECKS[topic]))
  const own = triage.units?.length ? { en: ` for ${OWN_PART.en}`, zh: OWN_PART.zh } : verbatim('')
  const text = sentences(
    { en: `The triage began on ${start.en}.`, zh: `${self.zh}于${start.zh}启动排查。` },
    quoted({ en: 'Scope', zh: '排查范围' }, typed(triage.report?.scope) ?? '××××'),
    compared(context),
    done.length > 0
      ? {
          en: `Analysts have checked ${checks.en}${own.en}.`,
          zh: `分析人员核查了${own.zh}${checks.zh}情况。`,
        }
      : {
          en: `There is no finding yet on assets, exposure, attacks or fixes${own.en}.`,
          zh: `${own.zh}资产、暴露、攻击和整改等方面目前尚无核查结论。`,
        },
    replies(context),
    counts.total > 0 &&
      !triage.comparison && {
        en: 'Host details come from the list kept for this triage.',
        zh: '主机情况取自本次排查登记的主机清单。',
      },
  )
  return { heading: { en: 'Work carried out', zh: '排查工作开展情况' }, passages: [{ text }] }
}

function replies({ triage: { units = [] } }: Context): Phrase | null {
  if (units.length === 0) return null
  const tallies = REPLIES.map(([state, { zh, en }]) => {
    const count = units.filter((unit) => classifyReply(unit) === state).length
    return count > 0 && { en: `${count} ${en}`, zh: `${count}个${zh}` }
  })
  const [asked, list] = [unitCount(units.length), join(tallies, COMMA)]
  return {
    en: `We asked ${asked.en} to check their own hosts: ${list.en}.`,
    zh: `已要求下属${asked.zh}自查，其中${list.zh}。`,
  }
}

function compared({ triage: { comparison, hosts }, timeZone }: Context): Phrase | null {
  if (!comparison) return null
  const { zh, en } = describeInventories(comparison, timeZone)
  const count = hosts.filter(({ match }) => match).length
  const matched = hostCount(count)
  const result =
    count > 0
      ? {
          en: `which relates ${matched.en} to the products concerned`,
          zh: `其中${matched.zh}与该漏洞所涉产品相关`,
        }
      : {
          en: 'with no match; an inventory may be incomplete, so that rules nothing out',
          zh: '没有比对出相关产品，但台账可能不全，不据此判定不受影响',
        }
  return sentences(
    { en: `The inventory ${en} was compared, ${result.en}.`, zh: `已比对资产台账${zh}，${result.zh}。` },
    describeHolders(hosts),
    ...comparisonGaps(comparison),
    { en: 'Assets outside the inventory were not compared.', zh: '台账之外的资产未纳入比对。' },
  )
}
