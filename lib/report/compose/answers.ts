import type { Finding } from '@/lib/base/finding'
import { type Phrase, verbatim } from '@/lib/base/language'
import { fold, join, linesOf, listOf, present, quoted, sentences } from '@/lib/base/text'
import type { FindingAnswer, FindingQuestion, Topic, TriageCase } from '@/lib/triage/rules/case'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import { nameSubject } from '@/lib/triage/rules/wording/open-items'
import { describeExamined } from '@/lib/triage/rules/wording/searches'
import type { PartContext } from './context'

export function askedOn({ triage }: { triage: TriageCase }, topic: Topic): FindingQuestion[] {
  return triage.questions.filter((question) => question.topic === topic && !question.skipped)
}

/** The newest answer that gives this finding. */
export function latest(questions: FindingQuestion[], finding: Finding): FindingAnswer | null {
  const answers = present(questions.map(({ answer }) => answer?.finding === finding && answer))
  return answers.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).at(-1) ?? null
}

/** A finding with its date. A section names the role once, with `isFirst`; names stay in the audit trail. */
export function confirmed(
  context: PartContext,
  answer: FindingAnswer,
  finding: Phrase,
  isFirst = true,
): Phrase {
  const day = context.day(answer.at)
  return {
    en: `${isFirst ? 'An analyst' : 'A check'} confirmed on ${day.en} that ${finding.en}.`,
    zh: `经${isFirst ? '分析人员于' : ''}${day.zh}核查，${finding.zh}。`,
  }
}

/** An answer that the host list contradicts. */
export function overruled(context: PartContext, answer: FindingAnswer, claim: Phrase, rows: Phrase): Phrase {
  const day = context.day(answer.at)
  return {
    en: `The answer of ${day.en} was that ${claim.en}, but the host list shows ${rows.en}; this report follows the list.`,
    zh: `${day.zh}曾答复${claim.zh}，但主机清单中${rows.zh}，本报告以清单为准。`,
  }
}

export function unverified(subject: Phrase): Phrase {
  return { en: `It has not been verified ${subject.en}.`, zh: `${subject.zh}尚未核实。` }
}

/** Everything that analysts wrote on a topic. Where several questions share it, each is answered in turn. */
export function particulars(context: PartContext, questions: FindingQuestion[]): Phrase | null {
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
export function describeAnswer(context: PartContext, question: FindingQuestion): Phrase {
  const { answer } = question
  const open = (!answer || answer.finding === 'unknown') && {
    en: 'This has not been verified.',
    zh: '本项尚未核实。',
  }
  return sentences(open, answer && reply(context, answer), ...details(context, question))
}

const REPLIES: Record<Finding, Phrase> = {
  yes: { en: '“yes”', zh: '为“是”' },
  no: { en: '“no”', zh: '为“否”' },
  unknown: { en: 'that it could not yet be determined', zh: '为暂无法确定' },
}

function reply(context: PartContext, { at, finding }: FindingAnswer): Phrase {
  const [day, word] = [context.day(at), REPLIES[finding]]
  return { en: `The answer of ${day.en} was ${word.en}.`, zh: `${day.zh}的答复${word.zh}。` }
}

/** A line that a search filled in, and that nobody changed, is given in the report's language and not the page's. */
export function quoteChecked({ checked }: FindingAnswer, part: TriageCase, timeZone: string): Phrase | null {
  const filled = (part.searches ?? []).map((search) => describeExamined(search, timeZone))
  const lines = linesOf(checked).map(
    (line) => filled.find(({ en, zh }) => [en, zh].includes(line.zh)) ?? line,
  )
  const text = join(lines, verbatim('\n'))
  const [en, zh] = [text.en, text.zh].map((each) => quoted({ en: 'Examined', zh: '核查范围' }, each))
  return en && zh ? { en: en.en, zh: zh.zh } : null
}

function details(context: PartContext, { answer, topic }: FindingQuestion): Phrase[] {
  if (!answer) return []
  return present([
    quoteChecked(answer, context.triage, context.timeZone),
    ...hostsNamed(context, answer, topic),
    quoted({ en: 'Reason given', zh: '判断理由' }, answer.justification),
    quoted({ en: 'Notes', zh: '补充说明' }, answer.notes),
  ])
}

/** Hosts in the attachment are only counted. The others are named here, or they would be lost. */
function hostsNamed(
  { triage, see, wording }: PartContext,
  answer: FindingAnswer,
  topic: Topic | null,
): Phrase[] {
  const listed = new Set(
    topic
      ? triage.hosts
          .filter(({ status }) => status !== 'not_affected' || wording.listCleared)
          .map((row) => row.host)
      : [],
  )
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
