import type { Language, Phrase } from '@/lib/base/language'
import { wallMinute } from '@/lib/base/time'
import type { NoticeEvent } from '@/lib/platform/notify/deliveries'
import type { FlawBrief } from '@/lib/triage/rules/wording/flaw-brief'
import type { BrieflyAsked } from './asked'

// What messages say.

export interface Style {
  language: Language
  timeZone: string
}

const LINES_SHOWN = 12

const HEADINGS: Record<NoticeEvent, Phrase> = {
  asked: { en: 'Questions to answer', zh: '请反馈' },
  assigned: { en: 'A question was assigned', zh: '问题已指派' },
  'due-soon': { en: 'Due soon', zh: '即将到期' },
  due: { en: 'Now due', zh: '已到期限' },
  'due-moved': { en: 'The due date has changed', zh: '期限已调整' },
  reminded: { en: 'Reminder', zh: '催办' },
  escalated: { en: 'Overdue and escalated', zh: '逾期上报' },
  approval: { en: 'A report awaits approval', zh: '报告待审批' },
}

/** It always begins with the product's name, which a chat robot can take as its keyword. */
export function subjectOf(event: NoticeEvent, title: Phrase, language: Language): string {
  const { en, zh } = HEADINGS[event]
  return { en: `[Paicha] ${en}: ${title.en}`, zh: `【排查】${zh}：${title.zh}` }[language]
}

export type Prompted = BrieflyAsked & { prompt: Phrase }

export function questionLines(
  questions: Prompted[],
  names: Map<string | null, Phrase>,
  style: Style,
): string[] {
  const { language } = style
  const describe = ({ unit, prompt, assignee, due }: Prompted): (string | null | undefined)[] => [
    unit?.name,
    prompt[language],
    names.get(assignee)?.[language],
    dueNote(due, style),
  ]
  return listLines(questions.map(describe), style)
}

/** For those who hear of many units' part in a notice. */
export function unitLines(questions: BrieflyAsked[], style: Style): string[] {
  const units = new Map(
    questions.map((question) => [question.unitId, { ...question, runIds: new Set<string>() }]),
  )
  for (const { unitId, runId } of questions) units.get(unitId)?.runIds.add(runId)
  const items = [...units.values()].map(({ unit, due, runIds: { size } }) => [
    unit?.name,
    { en: size === 1 ? '1 flaw to answer' : `${size} flaws to answer`, zh: `${size} 个漏洞待反馈` }[
      style.language
    ],
    dueNote(due, style),
  ])
  return listLines(items, style)
}

/** Every flaw, since a unit may act on this message alone. */
export function flawLines(unit: string, due: Date | null, flaws: FlawBrief[], style: Style): string[] {
  const { language } = style
  const by = due && momentOf(due, style)
  const request = {
    en: `${unit}: please check ${flaws.length === 1 ? 'this flaw' : `these ${flaws.length} flaws`} and answer${by ? ` by ${by}` : ''}.`,
    zh: `${unit}：请排查以下 ${flaws.length} 个漏洞${by ? `，并于 ${by} 前反馈` : '并反馈'}。`,
  }
  const colon = { en: ': ', zh: '：' }[language]
  return [
    request[language],
    ...flaws.flatMap(({ name, facts }, at) => [
      '',
      `${at + 1}. ${name[language]}`,
      ...facts.map(([label, text]) => label[language] + colon + text[language]),
    ]),
  ]
}

function listLines(items: (string | null | undefined)[][], { language }: Style): string[] {
  const lines = items.slice(0, LINES_SHOWN).map((parts) => `- ${parts.filter(Boolean).join(' · ')}`)
  const more = items.length - lines.length
  return more > 0 ? [...lines, { en: `And ${more} more.`, zh: `另有 ${more} 项。` }[language]] : lines
}

function dueNote(due: Date | null, style: Style): string | null {
  const time = due && momentOf(due, style)
  return time && { en: `due ${time}`, zh: `期限 ${time}` }[style.language]
}

export function linkLines(organisation: string | null, expiresAt: Date, style: Style): string[] {
  const until = momentOf(expiresAt, style)
  const invitation = {
    en: `${organisation ?? 'The security team'} asks you to answer at the link below. It needs no account and works until ${until}. Anyone who has it can answer for your unit, so pass it on only to whoever should.`,
    zh: `${organisation ?? '安全团队'}请贵单位通过以下链接反馈。无需账号，${until} 前有效。持有链接即可代表贵单位作答，请勿转给无关人员。`,
  }
  return ['', invitation[style.language]]
}

function momentOf(time: Date, { timeZone }: Style): string {
  return `${wallMinute(time, timeZone)} (${timeZone})`
}
