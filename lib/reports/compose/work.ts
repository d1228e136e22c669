import type { Phrase } from '@/lib/base/language'
import { TOPICS, type Topic } from '@/lib/triage/case'
import { describeDay } from '@/lib/triage/wording/dates'
import { listOf, quoted, say, sentences, typed } from '@/lib/triage/wording/text'
import { askedOn } from './answers'
import type { Context, Section } from './context'

const CHECKS: Record<Topic, Phrase> = {
  asset: say('受影响资产', 'affected assets'),
  exposure: say('对外暴露', 'exposure'),
  traces: say('攻击痕迹', 'traces of attack'),
  compromise: say('入侵', 'compromise'),
  remediation: say('处置整改', 'remediation'),
}

/** Claims only the checks that were answered. No inventory is compared, so none is mentioned. */
export function workDone(context: Context): Section {
  const { triage, self, timeZone, counts } = context
  const start = describeDay(triage.startedAt, timeZone)
  const done = TOPICS.filter((topic) =>
    askedOn(context, topic).some(({ answer }) => answer && answer.finding !== 'unknown'),
  )
  const checks = listOf(done.map((topic) => CHECKS[topic]))
  const text = sentences(
    say(`${self.zh}于${start.zh}启动排查。`, `The triage began on ${start.en}.`),
    quoted(say('排查范围', 'Scope'), typed(triage.report?.scope) ?? '××××'),
    done.length > 0
      ? say(`分析人员核查了${checks.zh}情况。`, `Analysts have checked ${checks.en}.`)
      : say(
          '资产、暴露、攻击和整改等方面目前尚无核查结论。',
          'There is no finding yet on assets, exposure, attacks or fixes.',
        ),
    counts.total > 0 &&
      say('主机情况取自本次排查登记的主机清单。', 'Host details come from the list kept for this triage.'),
  )
  return { heading: say('排查工作开展情况', 'Work carried out'), passages: [{ text }] }
}
