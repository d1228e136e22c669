import type { Phrase } from '@/lib/base/language'
import { quoted, sentences } from '@/lib/base/text'
import type { FindingAnswer, FindingQuestion } from '@/lib/triage/rules/case'
import { isOvertaken } from '@/lib/triage/rules/verdict/conflicts'
import { remediationOfPart } from '@/lib/triage/rules/verdict/facts'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { askedOn, confirmed, latest, overruled, particulars } from './answers'
import type { PartContext } from './context'
import { describeRepairsAmong } from './counts'
import { tallyHosts } from './survey'

const FIXED = { en: 'every affected host is fixed', zh: '受影响主机已全部修复' }
const MITIGATED = {
  en: 'not every affected host is fixed, and each unfixed one has a stopgap',
  zh: '受影响主机尚未全部修复，未修复的均已采取临时缓解措施',
}
const UNCOVERED = {
  en: 'not every affected host is fixed, and not every unfixed one has a stopgap',
  zh: '受影响主机尚未全部修复，临时缓解措施也未覆盖全部未修复主机',
}
const UNFIXED = { en: 'not every affected host is fixed', zh: '受影响主机尚未全部修复' }
const SILENT = {
  en: 'The answer does not say whether stopgaps are in place, so the rating takes no credit for any.',
  zh: '答复未说明是否已采取临时缓解措施，评级时未予计入。',
}
const UNVERIFIED = { en: 'Fixes and stopgaps have not been verified.', zh: '修复及缓解情况尚未核实。' }
const OTHERS_UNVERIFIED = {
  en: 'It has not been verified whether any other host needs fixing.',
  zh: '是否还有其他主机需要修复尚未核实。',
}

/** What the only part has answered on remediation, held against its hosts. */
export function describeOwnRemediation(context: PartContext): Phrase {
  const asked = askedOn(context, 'remediation')
  // An answer that later fixes have overtaken is history, and would contradict them.
  const questions = asked.filter(({ answer }) => !answer || !isOvertaken(answer, context.triage.hosts))
  const found = questions.length === 0 && asked.length > 0 ? stateOfRows(context) : state(context, questions)
  return sentences(withRows(context, found), ...fixReasons(context), particulars(context, questions))
}

/** Where every listed host is fixed, anything less than "all fixed" has to be said in the same breath. */
function withRows(context: PartContext, found: Phrase): Phrase {
  const { counts, conflicts } = context
  // Whoever has not found out what is affected cannot know that all of it is fixed.
  if (remediationOfPart(context.facts) !== context.facts.remediation)
    return sentences(found, OTHERS_UNVERIFIED)
  // The sentence on the fixes, which follows, has the count.
  if (context.facts.remediation === 'fixed') return found
  const rows = rowCounts(context)
  if (!rows || counts.fixed < counts.hit) return sentences(found, rows)
  if (found === UNVERIFIED) return sentences(rows, OTHERS_UNVERIFIED)
  const disputed = conflicts.flatMap((each) => (each.kind === 'answer-and-hosts' ? each.answer : []))
  const answer = disputed.find(({ topic }) => topic === 'remediation')
  if (!answer) return sentences(found, rows)
  const [day, hosts] = [context.day(answer.at), hostCount(counts.hit)]
  return {
    en: `On ${day.en} an analyst answered that a host is still unfixed, although a fix had been recorded for the ${hosts.en} listed as affected. Until that is settled, fixing counts as incomplete.`,
    zh: `分析人员于${day.zh}答复仍有主机未修复，而主机清单所列受影响的${hosts.zh}此前已登记修复，二者不符。查明之前，按修复尚未完成对待。`,
  }
}

function stateOfRows({ facts }: PartContext): Phrase {
  if (facts.remediation !== 'fixed' && facts.remediation !== 'mitigated') return UNVERIFIED
  const { zh, en } = facts.remediation === 'fixed' ? FIXED : MITIGATED
  return { en: `The host list shows that ${en}.`, zh: `据主机清单，${zh}。` }
}

function fixReasons({ triage }: PartContext): (Phrase | null)[] {
  const reasons = new Set(
    triage.hosts.filter(({ status }) => status === 'fixed').map((host) => host.justification),
  )
  return [...reasons].map((reason) =>
    quoted({ en: 'Reason for counting a host as fixed', zh: '记为已修复的理由' }, reason),
  )
}

function state(context: PartContext, questions: FindingQuestion[]): Phrase {
  const fact = context.facts.remediation
  const open = latest(
    questions.filter(({ answer }) => !answer?.mitigated),
    'no',
  )
  if (open) {
    return open.mitigated === false
      ? confirmed(context, open, UNCOVERED)
      : sentences(confirmed(context, open, UNFIXED), SILENT)
  }
  const answer = latest(questions, 'no') ?? latest(questions, 'yes')
  const allAnswered = questions.every((each) => each.answer && each.answer.finding !== 'unknown')
  if (!answer || !allAnswered) return UNVERIFIED
  const claimed = answer.finding === 'yes' ? 'fixed' : 'mitigated'
  if (claimed === fact) return confirmed(context, answer, claimOf(answer))
  const { affected, unknown, mitigated } = context.counts
  if (affected + unknown + (claimed === 'fixed' ? mitigated : 0) === 0) return UNVERIFIED
  return sentences(
    overruled(context, answer, claimOf(answer), contraryRows(context)),
    fact === 'unknown' && UNVERIFIED,
  )
}

function claimOf(answer: FindingAnswer): Phrase {
  return answer.finding === 'yes' ? FIXED : MITIGATED
}

function contraryRows({ counts }: PartContext): Phrase {
  const uncovered = counts.affected + counts.unknown
  const hosts = hostCount(uncovered || counts.mitigated)
  return uncovered > 0
    ? { en: `${hosts.en} not recorded as fixed or mitigated`, zh: `有${hosts.zh}未登记为已修复或已缓解` }
    : { en: `${hosts.en} with only a stopgap`, zh: `有${hosts.zh}仅采取了临时缓解措施` }
}

/** A row marked `affected` says nothing about repairs until the question is answered. */
function rowCounts({ rows }: PartContext): Phrase | null {
  const tally = tallyHosts(rows)
  return tally.hit > tally.unverified ? describeRepairsAmong(tally) : null
}
