import type { Phrase } from '@/lib/base/language'
import { hostCount, join, quoted, say, sentences, stop } from '@/lib/base/text'
import { basics } from '@/lib/report/compose/basics'
import { remediationOverParts, resultsOverParts } from '@/lib/report/compose/by-unit'
import type { Context, Passage, Section } from '@/lib/report/compose/context'
import { nextSteps } from '@/lib/report/compose/next-steps'
import { basis } from '@/lib/report/compose/opening'
import { workDone } from '@/lib/report/compose/work'
import type { Notice } from '@/lib/triage/rules/case'
import type { Verdict } from '@/lib/triage/rules/verdict'
import { describeMoment } from '@/lib/triage/rules/wording/dates'
import { conclusion, describeLevel, INCIDENT } from '@/lib/triage/rules/wording/summary'
import type { Part } from './parts'

const TALLIES: [Verdict['status'], string, string][] = [
  ['affected', '确认有资产受影响', 'confirmed to affect our assets'],
  ['under_investigation', '是否受影响尚未核实', 'not yet verified'],
  ['fixed', '受影响主机已全部修复', 'fixed on every affected host'],
  ['not_affected', '确认排查范围内的资产不受影响', 'confirmed not to affect the assets in scope'],
]

export function opening(
  parts: Part[],
  notice: Notice,
  verdict: Verdict,
  { self, asOf, timeZone }: Context,
  summary: Phrase,
): Phrase {
  const begun = parts.some(({ verdict: { status } }) => status === 'under_investigation')
  const count = say(
    `${parts.length}个漏洞`,
    parts.length === 1 ? '1 vulnerability' : `${parts.length} vulnerabilities`,
  )
  const action = begun
    ? say(
        `${self.zh}已启动对通知所列${count.zh}的排查`,
        `${self.en} have begun checking our systems for the ${count.en} listed`,
      )
    : say(
        `${self.zh}对通知所列${count.zh}开展了排查`,
        `${self.en} have checked our systems for the ${count.en} listed`,
      )
  const tallies = TALLIES.map(([status, zh, en]) => {
    const number = parts.filter((part) => part.verdict.status === status).length
    return number > 0 && say(`${number}个漏洞${zh}`, `${number} ${number === 1 ? 'is' : 'are'} ${en}`)
  })
  const [moment, found, level] = [
    describeMoment(asOf, timeZone),
    join(tallies, '，', ', '),
    describeLevel(verdict),
  ]
  return sentences(
    stop(join([basis(notice), action], '，', ', ')),
    stop(
      say(
        `截至${moment.zh}，${found.zh}（见${summary.zh}），总体${level.zh}`,
        `as of ${moment.en}, ${found.en} (see ${summary.en}); overall, ${level.en}`,
      ),
    ),
    say('现将有关情况报告如下。', 'Our report follows.'),
  )
}

export function completeness(parts: Part[], verdict: Verdict): Section | null {
  const open = parts.filter((part) => part.open.length > 0)
  if (open.length === 0) return null
  const provisional = parts.some((part) => part.verdict.level !== part.verdict.bestCase)
  const effect = sentences(
    say(
      `以上${open.length}个漏洞有尚未核实的事项。`,
      `Points remain unverified for ${open.length === 1 ? 'this vulnerability' : `these ${open.length} vulnerabilities`}.`,
    ),
    provisional &&
      stop(
        join(
          [
            say('本报告暂按最不利情形评估风险', 'this report rates the risk on the worst case for now'),
            !verdict.incident &&
              say('不表示已发生安全事件', 'which does not mean that an incident has occurred'),
          ],
          '，',
          ', ',
        ),
      ),
  )
  const passages = open.map(({ name, open: items, stopped }): Passage => {
    const list = join(items, '；', '; ')
    return {
      lead: name,
      text: stop(stopped ? list : say(`尚未核实：${list.zh}`, `not verified: ${list.en}`)),
    }
  })
  return { heading: say('报告完整性提示', 'Completeness notice'), passages: [...passages, { text: effect }] }
}

/** The sections of the flaw's own report, each a level lower. */
export function flawSection(part: Part, context: Context | null, hosts: Phrase | null): Section {
  const heading = say(`${part.name.zh}排查情况`, part.name.en)
  if (!context || part.stopped) return { heading, passages: [{ text: stoppedText(part, hosts) }] }
  const { triage, timeZone, asOf, verdict } = context
  const found = sentences(
    verdict.incident && INCIDENT,
    conclusion(triage, timeZone, asOf),
    quoted(say('分析人员意见', "The analyst's summary"), triage.report?.summary),
  )
  const sections = [basics, workDone, resultsOverParts, remediationOverParts, nextSteps].map((write) =>
    write(context),
  )
  return {
    heading,
    passages: [
      { lead: say('排查结论', 'Conclusion'), text: found },
      ...sections.flatMap(({ heading: lead, passages }) =>
        passages.every((passage) => passage.lead)
          ? passages
          : [{ lead, text: sentences(...passages.map(({ text }) => text)) }],
      ),
    ],
  }
}

function stoppedText({ open, verdict, counts }: Part, hosts: Phrase | null): Phrase {
  const hit = hostCount(counts.hit)
  return sentences(
    verdict.incident && INCIDENT,
    stop(join([...open, describeLevel(verdict)], '，', '; ')),
    counts.hit > 0 && say(`此前已登记${hit.zh}受影响。`, `By then ${hit.en} had been recorded as affected.`),
    counts.hit === 0 &&
      verdict.status === 'affected' &&
      say('此前已确认有资产受影响。', 'By then assets had been confirmed affected.'),
    hosts && say(`已登记的主机见${hosts.zh}。`, `The hosts recorded are in ${hosts.en}.`),
    say('由×××于×月×日前完成排查并续报。', '××× will complete the triage and report by ××××.'),
  )
}
