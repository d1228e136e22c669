import type { Phrase } from '@/lib/base/language'
import { COMMA, join, quoted, SEMICOLON, sentences, stop } from '@/lib/base/text'
import { basics } from '@/lib/report/compose/basics'
import { remediationOverParts, resultsOverParts } from '@/lib/report/compose/by-unit'
import type { Context, Passage, Section } from '@/lib/report/compose/context'
import { nextSteps } from '@/lib/report/compose/next-steps'
import { basis } from '@/lib/report/compose/opening'
import { workDone } from '@/lib/report/compose/work'
import type { Notice } from '@/lib/triage/rules/case'
import type { Verdict } from '@/lib/triage/rules/verdict'
import { describeMoment } from '@/lib/triage/rules/wording/dates'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { conclusion, describeLevel, INCIDENT } from '@/lib/triage/rules/wording/summary'
import type { Part } from './parts'

const TALLIES: [Verdict['status'], Phrase][] = [
  ['affected', { en: 'confirmed to affect our assets', zh: '确认有资产受影响' }],
  ['under_investigation', { en: 'not yet verified', zh: '是否受影响尚未核实' }],
  ['fixed', { en: 'fixed on every affected host', zh: '受影响主机已全部修复' }],
  ['not_affected', { en: 'confirmed not to affect the assets in scope', zh: '确认排查范围内的资产不受影响' }],
]

export function opening(
  parts: Part[],
  notice: Notice,
  verdict: Verdict,
  { self, asOf, timeZone }: Context,
  summary: Phrase,
): Phrase {
  const begun = parts.some(({ verdict: { status } }) => status === 'under_investigation')
  const count = {
    en: parts.length === 1 ? '1 vulnerability' : `${parts.length} vulnerabilities`,
    zh: `${parts.length}个漏洞`,
  }
  const action = begun
    ? {
        en: `${self.en} have begun checking our systems for the ${count.en} listed`,
        zh: `${self.zh}已启动对通知所列${count.zh}的排查`,
      }
    : {
        en: `${self.en} have checked our systems for the ${count.en} listed`,
        zh: `${self.zh}对通知所列${count.zh}开展了排查`,
      }
  const tallies = TALLIES.map(([status, { en, zh }]) => {
    const number = parts.filter((part) => part.verdict.status === status).length
    return number > 0 && { en: `${number} ${number === 1 ? 'is' : 'are'} ${en}`, zh: `${number}个漏洞${zh}` }
  })
  const [moment, found, level] = [
    describeMoment(asOf, timeZone),
    join(tallies, COMMA),
    describeLevel(verdict),
  ]
  return sentences(
    stop(join([basis(notice), action], COMMA)),
    stop({
      en: `as of ${moment.en}, ${found.en} (see ${summary.en}); overall, ${level.en}`,
      zh: `截至${moment.zh}，${found.zh}（见${summary.zh}），总体${level.zh}`,
    }),
    { en: 'Our report follows.', zh: '现将有关情况报告如下。' },
  )
}

export function completeness(parts: Part[], verdict: Verdict): Section | null {
  const open = parts.filter((part) => part.open.length > 0)
  if (open.length === 0) return null
  const provisional = parts.some((part) => part.verdict.level !== part.verdict.bestCase)
  const effect = sentences(
    {
      en: `Points remain unverified for ${open.length === 1 ? 'this vulnerability' : `these ${open.length} vulnerabilities`}.`,
      zh: `以上${open.length}个漏洞有尚未核实的事项。`,
    },
    provisional &&
      stop(
        join(
          [
            {
              en: 'this report rates the risk on the worst case for now',
              zh: '本报告暂按最不利情形评估风险',
            },
            !verdict.incident && {
              en: 'which does not mean that an incident has occurred',
              zh: '不表示已发生安全事件',
            },
          ],
          COMMA,
        ),
      ),
  )
  const passages = open.map(({ name, open: items, stopped }): Passage => {
    const list = join(items, SEMICOLON)
    return {
      lead: name,
      text: stop(stopped ? list : { en: `not verified: ${list.en}`, zh: `尚未核实：${list.zh}` }),
    }
  })
  return {
    heading: { en: 'Completeness notice', zh: '报告完整性提示' },
    passages: [...passages, { text: effect }],
  }
}

/** The sections of the flaw's own report, each a level lower. */
export function flawSection(part: Part, context: Context | null, hosts: Phrase | null): Section {
  const heading = { en: part.name.en, zh: `${part.name.zh}排查情况` }
  if (!context || part.stopped) return { heading, passages: [{ text: stoppedText(part, hosts) }] }
  const { triage, timeZone, asOf, verdict } = context
  const found = sentences(
    verdict.incident && INCIDENT,
    conclusion(triage, timeZone, asOf),
    quoted({ en: "The analyst's summary", zh: '分析人员意见' }, triage.report?.summary),
  )
  const sections = [basics, workDone, resultsOverParts, remediationOverParts, nextSteps].map((write) =>
    write(context),
  )
  return {
    heading,
    passages: [
      { lead: { en: 'Conclusion', zh: '排查结论' }, text: found },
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
    stop(join([...open, describeLevel(verdict)], { en: '; ', zh: '，' })),
    counts.hit > 0 && {
      en: `By then ${hit.en} had been recorded as affected.`,
      zh: `此前已登记${hit.zh}受影响。`,
    },
    counts.hit === 0 &&
      verdict.status === 'affected' && {
        en: 'By then assets had been confirmed affected.',
        zh: '此前已确认有资产受影响。',
      },
    hosts && { en: `The hosts recorded are in ${hosts.en}.`, zh: `已登记的主机见${hosts.zh}。` },
    { en: '××× will complete the triage and report by ××××.', zh: '由×××于×月×日前完成排查并续报。' },
  )
}
