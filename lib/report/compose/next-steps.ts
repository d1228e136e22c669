import type { Phrase } from '@/lib/base/language'
import { distinct, numbered, present, quoted, sentences, stop } from '@/lib/base/text'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import { libraryGap } from '@/lib/triage/rules/wording/comparison'
import { buildContext, type Context, type Section } from './context'
import type { Snapshot } from './snapshot'

export function writeNextSteps(context: Context): Section {
  const typed = quoted({ en: 'The plan is as follows', zh: '后续安排如下' }, context.triage.report?.nextSteps)
  return { heading: { en: 'Next steps', zh: '下一步工作' }, passages: [{ text: typed ?? outline(context) }] }
}

/** What the findings leave to be done. Who does it and by when is never guessed. */
export function pendingWork({ facts, verdict, open, triage }: Context): Phrase[] {
  const gap = libraryGap(triage.comparison)
  const unfixed = facts.affected !== 'no' && facts.remediation !== 'fixed'
  return present([
    verdict.incident && { en: 'contain and investigate the compromise', zh: '完成入侵事件的应急处置和溯源' },
    open.length > 0 && { en: 'settle the points listed in section 1', zh: '查明第一部分所列事项' },
    gap && { en: `establish ${gap.en}`, zh: `核实${gap.zh}` },
    unfixed &&
      (facts.remediation === 'unknown'
        ? { en: 'fix any host that proves still to be vulnerable', zh: '对经核实仍存在漏洞的主机完成修复' }
        : { en: 'fix the hosts that are still vulnerable', zh: '完成尚未修复主机的整改' }),
  ])
}

function outline(context: Context): Phrase {
  const work = pendingWork(context)
  if (work.length === 0) {
    return { en: 'This triage leaves nothing to verify or to fix.', zh: '本次排查没有待核实或待整改的事项。' }
  }
  const steps = work.map(({ zh, en }) => ({ en: `××× will ${en} by ××××`, zh: `由×××于×月×日前${zh}` }))
  return sentences(
    ...numbered(steps).map(stop),
    context.open.length > 0 && {
      en: 'A follow-up report will be sent by ××××.',
      zh: '核实结果将于×月×日前续报。',
    },
  )
}

/** The actions to offer a person, who adds the owner and the date. */
export function suggestSteps({ items }: Snapshot): Phrase[] {
  const see = { hosts: null, products: null, units: null }
  const options = { letterhead: BLANK_LETTERHEAD, asOf: '' }
  return distinct(
    items.flatMap(({ triage }) => (triage ? pendingWork(buildContext(triage, options, see)) : [])),
  )
}
