import type { Language, Phrase } from '@/lib/base/language'
import { wallMinute } from '@/lib/base/time'
import { readPrompt } from '@/lib/engine/questions/store'
import type { NoticeEvent } from '@/lib/platform/notify/deliveries'
import type { Asked } from './asked'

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
  reminded: { en: 'Reminder', zh: '催办' },
  escalated: { en: 'Overdue and escalated', zh: '逾期上报' },
  approval: { en: 'A report awaits approval', zh: '报告待审批' },
}

/** It always begins with the product's name, which a chat robot can take as its keyword. */
export function subjectOf(event: NoticeEvent, title: Phrase, language: Language): string {
  const { en, zh } = HEADINGS[event]
  return { en: `[Paicha] ${en}: ${title.en}`, zh: `【排查】${zh}：${title.zh}` }[language]
}

export function questionLines(questions: Asked[], names: Map<string | null, Phrase>, style: Style): string[] {
  const { language } = style
  const lines = questions.slice(0, LINES_SHOWN).map((question) => {
    const due = question.due && momentOf(question.due, style)
    const notes = [
      names.get(question.assignee)?.[language],
      due && { en: `due ${due}`, zh: `期限 ${due}` }[language],
    ]
    return `- ${[question.unit?.name, readPrompt(question)[language], ...notes].filter(Boolean).join(' · ')}`
  })
  const more = questions.length - lines.length
  return more > 0 ? [...lines, { en: `And ${more} more.`, zh: `另有 ${more} 项。` }[language]] : lines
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
