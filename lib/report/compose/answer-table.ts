import { groupBy } from '@/lib/base/groups'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { capitalise, distinct, fold, listOf, present, quoted, sentences } from '@/lib/base/text'
import type { FindingQuestion } from '@/lib/triage/rules/case'
import { nameSubject } from '@/lib/triage/rules/wording/open-items'
import { quoteChecked } from './answers'
import type { Context } from './context'
import { FLAW_COLUMN, namePlace, numberFlaws } from './counts'
import { WORDING } from './results'
import { listPlaces, type Part } from './survey'
import { type Table, tabulate } from './tables'

const REPLIES = {
  yes: { en: 'yes', zh: '是' },
  no: { en: 'no', zh: '否' },
  unknown: { en: 'not yet known', zh: '暂无法确定' },
}

/** What people wrote beside their answers, when there is more than one part. A unit's flaws share a row where it wrote the same. */
export function answerTable(context: Context, language: Language): Table | null {
  const { only, parts, flaws, replies } = context
  const told = only
    ? []
    : parts
        .map((part) => ({
          ...part,
          text: listRemarks(part, context.timeZone)
            .map((each) => each[language])
            .join('\n'),
        }))
        .filter(({ text }) => text)
  if (told.length === 0) return null
  const byPlace = groupBy(told, ({ place }) => place)
  const lines = listPlaces(told).flatMap((place) =>
    [...groupBy(byPlace.get(place) ?? [], ({ text }) => text)].map(([text, same]) => ({
      place,
      text,
      flaws: same.map(({ flaw }) => flaw),
    })),
  )
  return tabulate({ en: 'What was examined and noted', zh: '核查范围及说明表' }, lines, language, [
    replies.size > 0 && {
      heading: { en: 'Unit', zh: '单位' },
      weight: 27,
      align: 'left',
      value: ({ place }) => place ?? capitalise(namePlace(place)[language]),
    },
    flaws.length > 1 && {
      heading: FLAW_COLUMN,
      weight: 13,
      align: 'left',
      value: (line) => numberFlaws(line.flaws, flaws)[language],
    },
    {
      heading: { en: 'Examined and noted', zh: '核查范围及说明' },
      weight: 60,
      align: 'left',
      value: ({ text }) => text,
    },
  ])
}

function listRemarks(part: Part, timeZone: string): Phrase[] {
  const { questions, hosts } = part.triage
  const given = new Set(questions.map(({ answer }) => answer?.justification?.trim()))
  const reasons = hosts
    .filter(({ justification }) => justification && !given.has(justification))
    .map(({ status, justification }) =>
      quoted(
        status === 'fixed'
          ? { en: 'Reason for counting a host as fixed', zh: '记为已修复的理由' }
          : { en: 'Reason for clearing', zh: '人工判定理由' },
        justification,
      ),
    )
  const remarks = present(questions.map((question) => describeRemark(question, part, timeZone)))
  const told = [...groupBy(remarks, ({ text }) => text.zh).values()].map((same) => {
    const { en, zh } = listOf(same.map(({ subject }) => subject))
    return sentences({ en: `[${en}]`, zh: `【${zh}】` }, same[0]?.text)
  })
  return distinct(present([...told, ...reasons]))
}

function describeRemark(
  question: FindingQuestion,
  { triage, facts }: Part,
  timeZone: string,
): Record<'subject' | 'text', Phrase> | null {
  const { topic, answer, skipped } = question
  if (!answer || skipped) return null
  const listed = new Set(topic ? triage.hosts.map(({ host }) => host) : [])
  const others = [...new Set(answer.hosts)].filter((name) => !listed.has(name))
  const remarks = present([
    // Thirty units that run nothing would each fill a row with "all our systems".
    (topic !== 'asset' || facts.affected !== 'no') && quoteChecked(answer, triage, timeZone),
    quoted({ en: 'Hosts', zh: '涉及主机' }, listOf(others.map((name) => verbatim(fold(name)))).zh),
    quoted({ en: 'Reason given', zh: '判断理由' }, answer.justification),
    quoted({ en: 'Notes', zh: '补充说明' }, answer.notes),
  ])
  if (topic && remarks.length === 0) return null
  const reply = REPLIES[answer.finding]
  const said = topic === null && { en: `Answered “${reply.en}”.`, zh: `答复为“${reply.zh}”。` }
  return { subject: nameQuestion(question), text: sentences(said, ...remarks) }
}

export function nameQuestion(question: FindingQuestion): Phrase {
  if (question.topic === null) return nameSubject(question)
  return question.topic === 'remediation'
    ? { en: 'Remediation', zh: '处置整改' }
    : WORDING[question.topic].lead
}
