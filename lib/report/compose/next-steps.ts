import type { Phrase } from '@/lib/base/language'
import { numbered, present, quoted, say, sentences, stop } from '@/lib/base/text'
import { libraryGap } from '@/lib/triage/rules/wording/comparison'
import type { Context, Section } from './context'

export function nextSteps(context: Context): Section {
  const typed = quoted(say('后续安排如下', 'The plan is as follows'), context.triage.report?.nextSteps)
  return { heading: say('下一步工作', 'Next steps'), passages: [{ text: typed ?? outline(context) }] }
}

/** What the findings leave to be done. Who does it and by when is never guessed. */
export function pendingWork({ facts, verdict, open, triage }: Context): Phrase[] {
  const gap = libraryGap(triage.comparison)
  const unfixed = facts.affected !== 'no' && facts.remediation !== 'fixed'
  return present([
    verdict.incident && say('完成入侵事件的应急处置和溯源', 'contain and investigate the compromise'),
    open.length > 0 && say('查明第一部分所列事项', 'settle the points listed in section 1'),
    gap && say(`核实${gap.zh}`, `establish ${gap.en}`),
    unfixed &&
      (facts.remediation === 'unknown'
        ? say('对经核实仍存在漏洞的主机完成修复', 'fix any host that proves still to be vulnerable')
        : say('完成尚未修复主机的整改', 'fix the hosts that are still vulnerable')),
  ])
}

function outline(context: Context): Phrase {
  const work = pendingWork(context)
  if (work.length === 0) {
    return say('本次排查没有待核实或待整改的事项。', 'This triage leaves nothing to verify or to fix.')
  }
  const steps = work.map(({ zh, en }) => say(`由×××于×月×日前${zh}`, `××× will ${en} by ××××`))
  return sentences(
    ...numbered(steps).map(stop),
    context.open.length > 0 && say('核实结果将于×月×日前续报。', 'A follow-up report will be sent by ××××.'),
  )
}
