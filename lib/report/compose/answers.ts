import { type Phrase, verbatim } from '@/lib/base/language'
import { capitalise, fold, hostCount, join, listOf, present, quoted, say, sentences } from '@/lib/base/text'
import type { Finding, FindingAnswer, FindingQuestion, Topic } from '@/lib/triage/rules/case'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { subjectOf } from '@/lib/triage/rules/wording/open-items'
import type { Context } from './context'

export const ANALYST = say('分析人员', 'an analyst')

export const NOT_APPLICABLE = say(
  '因已确认没有资产运行过受影响版本，本项不适用，未作核查。',
  'Not applicable and not checked, as it is confirmed that no asset has run an affected version.',
)

export function askedOn({ triage }: Context, topic: Topic): FindingQuestion[] {
  return triage.questions.filter((question) => question.topic === topic && !question.skipped)
}

export function isRuledOut(context: Context, topic: Topic): boolean {
  return topic !== 'asset' && context.facts.affected === 'no' && askedOn(context, topic).length === 0
}

/** The newest answer that gives this finding. */
export function latest(questions: FindingQuestion[], finding: Finding): FindingAnswer | null {
  const answers = present(questions.map(({ answer }) => answer?.finding === finding && answer))
  return answers.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).at(-1) ?? null
}

/** A finding with its source: a role and a date. Names stay in the audit trail. */
export function confirmed(
  { timeZone, speaker = ANALYST }: Context,
  answer: FindingAnswer,
  finding: Phrase,
): Phrase {
  const day = describeDay(answer.at, timeZone)
  return say(
    `经${speaker.zh}于${day.zh}核查，${finding.zh}。`,
    `${capitalise(speaker.en)} confirmed on ${day.en} that ${finding.en}.`,
  )
}

/** An answer that the host list contradicts. */
export function overruled(
  { timeZone, speaker = ANALYST }: Context,
  answer: FindingAnswer,
  claim: Phrase,
  rows: Phrase,
): Phrase {
  const day = describeDay(answer.at, timeZone)
  return say(
    `${speaker.zh}曾于${day.zh}答复${claim.zh}，但主机清单中${rows.zh}，本报告以清单为准。`,
    `${capitalise(speaker.en)} answered on ${day.en} that ${claim.en}, but the host list shows ${rows.en}; this report follows the list.`,
  )
}

export function unverified(subject: Phrase): Phrase {
  return say(`${subject.zh}尚未核实。`, `It has not been verified ${subject.en}.`)
}

/** The affected hosts, split into groups that add up. Each label follows a count: `3台` 已修复. */
export function breakdown({ counts }: Context, groups: [count: number, label: Phrase][]): Phrase {
  const total = hostCount(counts.hit)
  const filled = groups.filter(([count]) => count > 0)
  const only = filled.length === 1 ? filled[0]?.[1] : null
  if (only) {
    const [all, are] = counts.hit > 1 ? ['均', 'are all'] : ['', 'is']
    return say(
      `清单所列受影响的${total.zh}${all}${only.zh}。`,
      `The ${total.en} listed as affected ${are} ${only.en}.`,
    )
  }
  const parts = filled.map(([count, { zh, en }]) =>
    say(`${count}台${zh}`, `${count} ${count > 1 ? 'are' : 'is'} ${en}`),
  )
  const list = join(parts, '，', ', ')
  return say(
    `清单所列受影响的${total.zh}中，${list.zh}。`,
    `Of the ${total.en} listed as affected, ${list.en}.`,
  )
}

/** Everything that analysts wrote on a topic. Where several questions share it, each is answered in turn. */
export function particulars(context: Context, questions: FindingQuestion[]): Phrase | null {
  const parts = questions.flatMap((question) => {
    if (questions.length > 1) {
      const [subject, reply] = [subjectOf(question), describeAnswer(context, question)]
      return [say(`关于“${subject.zh}”，${reply.zh}`, `On “${subject.en}”: ${reply.en}`)]
    }
    const { answer } = question
    return answer
      ? [...(answer.finding === 'unknown' ? [reply(context, answer)] : []), ...details(context, question)]
      : []
  })
  return parts.length > 0 ? sentences(...parts) : null
}

/** A bare yes or no, for questions whose meaning only their editor knows. */
export function describeAnswer(context: Context, question: FindingQuestion): Phrase {
  const { answer } = question
  if (question.skipped) return say('本项不适用，未作核查。', 'Not applicable, and not checked.')
  const open =
    (!answer || answer.finding === 'unknown') && say('本项尚未核实。', 'This has not been verified.')
  return sentences(open, answer && reply(context, answer), ...details(context, question))
}

const REPLIES: Record<Finding, Phrase> = {
  yes: say('为“是”', '“yes”'),
  no: say('为“否”', '“no”'),
  unknown: say('暂无法确定', 'that it could not yet be determined'),
}

function reply({ timeZone, speaker = ANALYST }: Context, { at, finding }: FindingAnswer): Phrase {
  const [day, word] = [describeDay(at, timeZone), REPLIES[finding]]
  return say(`${speaker.zh}于${day.zh}答复${word.zh}。`, `On ${day.en} ${speaker.en} answered ${word.en}.`)
}

function details(context: Context, { answer, topic }: FindingQuestion): Phrase[] {
  if (!answer) return []
  return present([
    quoted(say('核查范围', 'Examined'), answer.checked),
    ...hostsNamed(context, answer, topic),
    quoted(say('判断理由', 'Reason given'), answer.justification),
    quoted(say('补充说明', 'Notes'), answer.notes),
  ])
}

/** Hosts in the attachment are only counted. The others are named here, or they would be lost. */
function hostsNamed({ triage, see }: Context, answer: FindingAnswer, topic: Topic | null): Phrase[] {
  const listed = new Set(topic ? triage.hosts.map((row) => row.host) : [])
  const names = [...new Set(answer.hosts)]
  const others = listOf(names.filter((name) => !listed.has(name)).map((name) => verbatim(fold(name))))
  const count = names.filter((name) => listed.has(name)).length
  const hosts = hostCount(count)
  return present([
    count > 0 &&
      see.hosts &&
      say(`该答复涉及${see.hosts.zh}中的${hosts.zh}。`, `The answer covers ${hosts.en} in ${see.hosts.en}.`),
    count < names.length &&
      say(
        `该答复${count > 0 ? '另' : ''}涉及主机：${others.zh}。`,
        `The answer ${count > 0 ? 'also ' : ''}names: ${others.en}.`,
      ),
  ])
}
