import type { Phrase } from '@/lib/base/language'
import { COMMA, join, SEMICOLON, sentences, stop } from '@/lib/base/text'
import type { ReportOptions } from '@/lib/report/compose/assemble'
import { type Context, nameSelf, type Passage, type Section } from '@/lib/report/compose/context'
import { COMPLETENESS, describeAction, describeWorstCase, quoteAnalyst } from '@/lib/report/compose/opening'
import { writeFlawSections } from '@/lib/report/compose/single'
import type { Notice } from '@/lib/triage/rules/case'
import type { Verdict } from '@/lib/triage/rules/verdict/assess'
import { describeMoment } from '@/lib/triage/rules/wording/dates'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { conclusion, describeLevel, INCIDENT } from '@/lib/triage/rules/wording/summary'
import { assessFlaws, type Flaw } from './flaws'

const TALLIES: [Verdict['status'], Phrase][] = [
  ['affected', { en: 'confirmed to affect our assets', zh: '确认有资产受影响' }],
  ['under_investigation', { en: 'not yet verified', zh: '是否受影响尚未核实' }],
  ['fixed', { en: 'fixed on every affected host', zh: '受影响主机已全部修复' }],
  ['not_affected', { en: 'confirmed not to affect the assets in scope', zh: '确认排查范围内的资产不受影响' }],
]

export function writeCombinedOpening(
  flaws: Flaw[],
  notice: Notice,
  { letterhead, asOf }: ReportOptions,
  summary: Phrase,
): Phrase {
  const checked = flaws.every(({ verdict }) => verdict.status !== 'under_investigation')
  const subject = {
    en: `the ${flaws.length} ${flaws.length === 1 ? 'vulnerability' : 'vulnerabilities'} listed`,
    zh: `通知所列${flaws.length}个漏洞`,
  }
  const tallies = TALLIES.map(([status, { en, zh }]) => {
    const number = flaws.filter((flaw) => flaw.verdict.status === status).length
    return number > 0 && { en: `${number} ${number === 1 ? 'is' : 'are'} ${en}`, zh: `${number}个漏洞${zh}` }
  })
  const moment = describeMoment(asOf, letterhead.timeZone)
  const [found, level] = [join(tallies, COMMA), describeLevel(assessFlaws(flaws))]
  return sentences(
    describeAction(notice, nameSelf(letterhead), subject, checked),
    stop({
      en: `as of ${moment.en}, ${found.en} (see ${summary.en}); overall, ${level.en}`,
      zh: `截至${moment.zh}，${found.zh}（见${summary.zh}），总体${level.zh}`,
    }),
  )
}

export function writeCombinedCompleteness(flaws: Flaw[]): Section | null {
  const open = flaws.filter((flaw) => flaw.open.length > 0)
  if (open.length === 0) return null
  const provisional = flaws.some((flaw) => flaw.verdict.level !== flaw.verdict.bestCase)
  const effect = sentences(
    {
      en: `Points remain unverified for ${open.length === 1 ? 'this vulnerability' : `these ${open.length} vulnerabilities`}.`,
      zh: `以上${open.length}个漏洞有尚未核实的事项。`,
    },
    provisional && describeWorstCase(!assessFlaws(flaws).incident),
  )
  const passages = open.map(({ name, open: items, stopped }): Passage => {
    const list = join(items, SEMICOLON)
    return {
      lead: name,
      text: stop(stopped ? list : { en: `not verified: ${list.en}`, zh: `尚未核实：${list.zh}` }),
    }
  })
  return { heading: COMPLETENESS, passages: [...passages, { text: effect }] }
}

/** The sections of the flaw's own report, each a level lower. */
export function writeFlawSection(flaw: Flaw, context: Context | null, hosts: Phrase | null): Section {
  const heading = { en: flaw.name.en, zh: `${flaw.name.zh}排查情况` }
  if (!context) return { heading, passages: [{ text: stoppedText(flaw, hosts) }] }
  const { triage, timeZone, asOf, verdict } = context
  const found = sentences(
    verdict.incident && INCIDENT,
    conclusion(triage, timeZone, asOf),
    quoteAnalyst(triage),
  )
  return {
    heading,
    passages: [
      { lead: { en: 'Conclusion', zh: '排查结论' }, text: found },
      ...writeFlawSections(context).flatMap(({ heading: lead, passages }) =>
        passages.every((passage) => passage.lead)
          ? passages
          : [{ lead, text: sentences(...passages.map(({ text }) => text)) }],
      ),
    ],
  }
}

function stoppedText({ open, verdict, counts }: Flaw, hosts: Phrase | null): Phrase {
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
