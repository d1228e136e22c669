import type { Phrase } from '@/lib/base/language'
import { hostCount, join, listOf, quoted, say, sentences, typed } from '@/lib/base/text'
import { TOPICS, type Topic } from '@/lib/triage/rules/case'
import { stateOf, type UnitState } from '@/lib/triage/rules/units'
import { comparisonGaps, describeHolders, describeInventories } from '@/lib/triage/rules/wording/comparison'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { OWN_PART, unitCount } from '@/lib/triage/rules/wording/units'
import { askedOn } from './answers'
import type { Context, Section } from './context'

const CHECKS: Record<Topic, Phrase> = {
  asset: say('受影响资产', 'affected assets'),
  exposure: say('对外暴露', 'exposure'),
  traces: say('攻击痕迹', 'traces of attack'),
  compromise: say('入侵', 'compromise'),
  remediation: say('处置整改', 'remediation'),
}

const REPLIES: [UnitState, Phrase][] = [
  ['answered', say('已全部反馈', 'replied in full')],
  ['partial', say('部分反馈', 'replied in part')],
  ['silent', say('尚未反馈', 'had not replied')],
]

/** Claims only the checks that were answered, and the inventories that were compared. */
export function workDone(context: Context): Section {
  const { triage, self, timeZone, counts } = context
  const start = describeDay(triage.startedAt, timeZone)
  const done = TOPICS.filter((topic) =>
    askedOn(context, topic).some(({ answer }) => answer && answer.finding !== 'unknown'),
  )
  const checks = listOf(done.map((topic) => CHECKS[topic]))
  const own = triage.units?.length ? say(OWN_PART.zh, ` for ${OWN_PART.en}`) : say('', '')
  const text = sentences(
    say(`${self.zh}于${start.zh}启动排查。`, `The triage began on ${start.en}.`),
    quoted(say('排查范围', 'Scope'), typed(triage.report?.scope) ?? '××××'),
    compared(context),
    done.length > 0
      ? say(`分析人员核查了${own.zh}${checks.zh}情况。`, `Analysts have checked ${checks.en}${own.en}.`)
      : say(
          `${own.zh}资产、暴露、攻击和整改等方面目前尚无核查结论。`,
          `There is no finding yet on assets, exposure, attacks or fixes${own.en}.`,
        ),
    replies(context),
    counts.total > 0 &&
      !triage.comparison &&
      say('主机情况取自本次排查登记的主机清单。', 'Host details come from the list kept for this triage.'),
  )
  return { heading: say('排查工作开展情况', 'Work carried out'), passages: [{ text }] }
}

function replies({ triage: { units = [] } }: Context): Phrase | null {
  if (units.length === 0) return null
  const tallies = REPLIES.map(([state, { zh, en }]) => {
    const count = units.filter((unit) => stateOf(unit) === state).length
    return count > 0 && say(`${count}个${zh}`, `${count} ${en}`)
  })
  const [asked, list] = [unitCount(units.length), join(tallies, '，', ', ')]
  return say(
    `已要求下属${asked.zh}自查，其中${list.zh}。`,
    `We asked ${asked.en} to check their own hosts: ${list.en}.`,
  )
}

function compared({ triage: { comparison, hosts }, timeZone }: Context): Phrase | null {
  if (!comparison) return null
  const { zh, en } = describeInventories(comparison, timeZone)
  const count = hosts.filter(({ match }) => match).length
  const matched = hostCount(count)
  const result =
    count > 0
      ? say(`其中${matched.zh}与该漏洞所涉产品相关`, `which relates ${matched.en} to the products concerned`)
      : say(
          '没有比对出相关产品，但台账可能不全，不据此判定不受影响',
          'with no match; an inventory may be incomplete, so that rules nothing out',
        )
  return sentences(
    say(`已比对资产台账${zh}，${result.zh}。`, `The inventory ${en} was compared, ${result.en}.`),
    describeHolders(hosts),
    ...comparisonGaps(comparison),
    say('台账之外的资产未纳入比对。', 'Assets outside the inventory were not compared.'),
  )
}
