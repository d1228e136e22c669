import type { Phrase } from '@/lib/base/language'
import { closed, distinct, join, linesOf, numbered, present, sentences, stop } from '@/lib/base/text'
import { libraryGap } from '@/lib/triage/rules/wording/comparison'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { unitCount } from '@/lib/triage/rules/wording/units'
import { listOpenItems, type OpenItem } from './completeness'
import type { Context, Section } from './context'
import type { Snapshot } from './snapshot'
import { type Survey, surveyItems, tallyHosts } from './survey'
import { SECTION_NAMES } from './wording'

/** What people put before a line of a list: 1. （一） 二是 - */
const OWN_NUMBER =
  /^(?:[-•*] |\d{1,2}(?:[、．)）]|\.(?!\d))|[(（][\d一二三四五六七八九十]{1,2}[)）]|[一二三四五六七八九十][是、])\s*/

/** The actions to offer a person, who adds the owner and the date. */
export function suggestSteps({ items }: Snapshot): Phrase[] {
  const survey = surveyItems(items)
  return listPendingWork(survey, listOpenItems(survey))
}

/** What the findings leave to be done. Who does it and by when is never guessed. */
function listPendingWork({ flaws, parts, rows, verdict }: Survey, open: OpenItem[]): Phrase[] {
  const silent = open.find((item) => item.silent)?.places.length
  const { unfixed, mitigated, unverified } = tallyHosts(rows)
  const hosts = hostCount(unfixed + mitigated)
  const isInDoubt = ({ facts, counts }: Survey['parts'][number]): boolean =>
    facts.affected !== 'no' &&
    (facts.remediation === 'unknown' || (facts.remediation !== 'fixed' && counts.hit === 0))
  const gaps = present(flaws.map(({ triage }) => libraryGap(triage?.comparison)))
  const mayFindMore = unverified > 0 || parts.some((part) => !part.silent && isInDoubt(part))
  return present([
    verdict.incident && { en: 'contain and investigate the compromise', zh: '完成入侵事件的应急处置和溯源' },
    unfixed + mitigated > 0 && {
      en: `fix and retest the ${hosts.en} still vulnerable${mayFindMore ? ', and any other that proves so' : ''}`,
      zh: `完成${hosts.zh}${mayFindMore ? '及经核实仍有漏洞的其他主机' : ''}的修复和复测`,
    },
    silent !== undefined && {
      en: `obtain the findings of the ${unitCount(silent).en} yet to reply`,
      zh: `督促尚未反馈的${unitCount(silent).zh}完成排查`,
    },
    open.some((item) => !item.silent) && {
      en: 'settle the points in the completeness notice',
      zh: '查明完整性提示所列事项',
    },
    ...distinct(gaps).map(({ en, zh }) => ({ en: `establish ${en}`, zh: `核实${zh}` })),
    mayFindMore &&
      unfixed + mitigated === 0 && {
        en: 'fix any host that proves still to be vulnerable',
        zh: '对经核实仍存在漏洞的主机完成修复',
      },
  ])
}

/** Whether a × prints among the steps. */
export function lacksSteps(context: Context, open: OpenItem[]): boolean {
  const { steps, nextSteps } = context.wording
  if (steps.length > 0 || linesOf(nextSteps).length > 0) return steps.some(({ owner, due }) => !owner || !due)
  return listPendingWork(context, open).length > 0
}

/** `null` when nothing is left to do and nobody has promised anything. */
export function writeNextSteps(context: Context, open: OpenItem[]): Section | null {
  const { steps, nextSteps, followUpBy } = context.wording
  const commit = (action: Phrase, owner: string | null, due: string | null): Phrase => {
    const [who, day] = [
      linesOf(owner)
        .map(({ zh }) => zh)
        .join('、') || '×××',
      due ? context.day(due) : { en: '××××', zh: '×月×日' },
    ]
    return { en: `${who}, by ${day.en}: ${action.en}`, zh: `由${who}于${day.zh}前${action.zh}` }
  }
  const given = [
    ...steps.flatMap(({ action, owner, due }) =>
      present([closed(action)]).map((text) => commit(text, owner, due)),
    ),
    ...present(linesOf(nextSteps).map(({ zh }) => closed(zh.replace(OWN_NUMBER, '')))),
  ]
  const outline = (): Phrase[] =>
    listPendingWork(context, open).map((action) =>
      join([commit(action, null, null), { en: '.', zh: '。' }], { en: '', zh: '' }),
    )
  const list = given.length > 0 ? given : outline()
  const by = followUpBy && context.day(followUpBy)
  const followUp = by
    ? stop({
        en: `a follow-up report will be sent by ${by.en}`,
        zh: `${open.length > 0 ? '核实结果' : '后续情况'}将于${by.zh}前续报`,
      })
    : null
  if (list.length === 0 && !followUp) return null
  return { heading: SECTION_NAMES.nextSteps, passages: [{ text: sentences(...numbered(list), followUp) }] }
}
