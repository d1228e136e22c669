import type { Finding } from '@/lib/base/finding'
import { type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, capitalise, fold, join, listOf, present, quoted, sentences } from '@/lib/base/text'
import type { FindingAnswer, FindingQuestion, Topic } from '@/lib/triage/rules/case'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { nameSubject } from '@/lib/triage/rules/wording/open-items'
import type { Context } from './context'

export const ANALYST = { en: 'an analyst', zh: '分析人员' }

export const NOT_APPLICABLE = {
  en: 'Not applicable and not checked, as it is confirmed that no asset has run an affected version.',
  zh: '因已确认没有资产运行过受影响版本，本项不适用，未作核查。',
}

export function askedOn({ triage }: Context, topic: Topic): FindingQuestion[] {
  return triage.questions.filter((question) => question.topic === topic && !question.skipped)
}

export function isNotApplicable(context: Context, topic: Topic): boolean {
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
  return {
    en: `${capitalise(speaker.en)} confirmed on ${day.en} that ${finding.en}.`,
    zh: `经${speaker.zh}于${day.zh}核查，${finding.zh}。`,
  }
}

/** An answer that the host list contradicts. */
export function overruled(
  { timeZone, speaker = ANALYST }: Context,
  answer: FindingAnswer,
  claim: Phrase,
  rows: Phrase,
): Phrase {
  const day = describeDay(answer.at, timeZone)
  return {
    en: `${capitalise(speaker.en)} answered on ${day.en} that ${claim.en}, but the host list shows ${rows.en}; this report follows the list.`,
    zh: `${speaker.zh}曾于${day.zh}答复${claim.zh}，但主机清单中${rows.zh}，本报告以清单为准。`,
  }
}

export function unverified(subject: Phrase): Phrase {
  return { en: `It has not been verified ${subject.en}.`, zh: `${subject.zh}尚未核实。` }
}

/** The affected hosts, split into groups that add up. Each label follows a count: `3台` 已修复. */
export function breakdown({ counts }: Context, groups: [count: number, label: Phrase][]): Phrase {
  const total = hostCount(counts.hit)
  const filled = groups.filter(([count]) => count > 0)
  const only = filled.length === 1 ? filled[0]?.[1] : null
  if (only) {
    const are = counts.hit > 1 ? { en: 'are all', zh: '均' } : { en: 'is', zh: '' }
    return {
      en: `The ${total.en} listed as affected ${are.en} ${only.en}.`,
      zh: `清单所列受影响的${total.zh}${are.zh}${only.zh}。`,
    }
  }
  const parts = filled.map(([count, { zh, en }]) => ({
    en: `${count} ${count > 1 ? 'are' : 'is'} ${en}`,
    zh: `${count}台${zh}`,
  }))
  const list = join(parts, COMMA)
  return {
    en: `Of the ${total.en} listed as affected, ${list.en}.`,
    zh: `清单所列受影响的${total.zh}中，${list.zh}。`,
  }
}

/** Everything that analysts wrote on a topic. Where several questions share it, each is answered in turn. */
export function particulars(context: Context, questions: FindingQuestion[]): Phrase | null {
  const parts = questions.flatMap((question) => {
    if (questions.length > 1) {
      const [subject, reply] = [nameSubject(question), describeAnswer(context, question)]
      return [{ en: `On “${subject.en}”: ${reply.en}`, zh: `关于“${subject.zh}”，${reply.zh}` }]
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
  if (question.skipped) return { en: 'Not applicable, and not checked.', zh: '本项不适用，未作核查。' }
  const open = (!answer || answer.finding === 'unknown') && {
    en: 'This has not been verified.',
    zh: '本项尚未核实。',
  }
  return sentences(open, answer && reply(context, answer), ...details(context, question))
}

const REPLIES: Record<Finding, Phrase> = {
  yes: { en: '“yes”', zh: '为“是”' },
  no: { en: '“no”', zh: '为“否”' },
  unknown: { en: 'that it could not yet be determined', zh: '暂无法确定' },
}

function reply({ timeZone, speaker = ANALYST }: Context, { at, finding }: FindingAnswer): Phrase {
  const [day, word] = [describeDay(at, timeZone), REPLIES[finding]]
  return {
    en: `On ${day.en} ${speaker.en} answered ${word.en}.`,
    zh: `${speaker.zh}于${day.zh}答复${word.zh}。`,
  }
}

function details(context: Context, { answer, topic }: FindingQuestion): Phrase[] {
  if (!answer) return []
  return present([
    quoted({ en: 'Examined', zh: '核查范围' }, answer.checked),
    ...hostsNamed(context, answer, topic),
    quoted({ en: 'Reason given', zh: '判断理由' }, answer.justification),
    quoted({ en: 'Notes', zh: '补充说明' }, answer.notes),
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
      see.hosts && {
        en: `The answer covers ${hosts.en} in ${see.hosts.en}.`,
        zh: `该答复涉及${see.hosts.zh}中的${hosts.zh}。`,
      },
    count < names.length && {
      en: `The answer ${count > 0 ? 'also ' : ''}names: ${others.en}.`,
      zh: `该答复${count > 0 ? '另' : ''}涉及主机：${others.zh}。`,
    },
  ])
}
