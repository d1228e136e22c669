import type { Language, Phrase } from '@/lib/base/language'
import { DAY_MS, HOUR_MS, wallMinute } from '@/lib/base/time'
import { readPrompt } from '@/lib/engine/questions/store'
import { environment, formatServerAddress } from '@/lib/platform/config/environment'
import { log } from '@/lib/platform/config/log'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Channel, Delivery } from '@/lib/platform/db/generated/client'
import { listed, sendThrough } from '@/lib/platform/notify/channels'
import type { NoticeEvent } from '@/lib/platform/notify/deliveries'
import { hiding, type Message, type SendFailure } from '@/lib/platform/notify/message'
import type { Outcome } from '@/lib/platform/notify/sender'
import { getLetterhead } from '@/lib/triage/settings'
import { type Audience, loadAudience, toldOf } from './announce'
import { type Asked, assigneeNames, findAsked, isOpen, pathOf, titleOfRun } from './asked'
import { mintLink } from './links'

export interface Sending {
  delivery: Delivery
  event: NoticeEvent
  title: Phrase
  channel: Channel
  audience: Audience
  style: Style & { organisation: string | null }
}

export async function prepareSending(delivery: Delivery, channel: Channel): Promise<Sending> {
  const [audience, letterhead, title] = await Promise.all([
    loadAudience(),
    getLetterhead(),
    titleOfRun(delivery.runId),
  ])
  const style = {
    language: listed(channel).language,
    timeZone: letterhead.timeZone,
    organisation: letterhead.name,
  }
  return { delivery, event: delivery.event as NoticeEvent, title, channel, audience, style }
}

/** Speaks only of what is still open, and still the recipient's. */
export async function sendQuestions(sending: Sending): Promise<Outcome> {
  const { delivery, event, audience, style } = sending
  const { runId, recipient, contactOf, questionIds, unitIds } = delivery
  const about = [{ id: { in: questionIds } }, ...(event === 'assigned' ? [] : [{ unitId: { in: unitIds } }])]
  const questions = (await findAsked({ runId, OR: about }))
    .filter((each) => isOpen(each) && isTimely(sending, each))
    .filter((each) => !recipient || contactOf || toldOf(audience, event, each).includes(recipient))
  const [first] = questions
  if (!first) return 'dropped'
  if (contactOf) return sendToContact(sending, first, questions)
  const oneUnit = questions.every(({ unitId }) => unitId === first.unitId)
  return sendMessage(sending, recipient, {
    lines: questionLines(questions, await assigneeNames(questions), style),
    url: ownUrl(oneUnit ? pathOf(first) : `/runs/${runId}?tab=units`),
    data: {
      questions: questions.map((each) => ({
        id: each.id,
        prompt: readPrompt(each)[style.language],
        unit: each.unit?.name ?? null,
        assignee: each.assignee,
        dueAt: each.due,
      })),
    },
  })
}

/** While a message waits for a server that is down, its due date may be put off, lifted or passed. */
function isTimely({ event, delivery, audience }: Sending, { due }: Asked): boolean {
  if (event !== 'due-soon' && event !== 'due' && event !== 'escalated') return true
  if (due === null) return false
  const leftWhenQueued = due.getTime() - delivery.createdAt.getTime()
  if (event !== 'due-soon') return leftWhenQueued <= 0
  return leftWhenQueued <= audience.timing.remindHoursBefore * HOUR_MS && due > new Date()
}

/** The only message with a secret link. The link is made now, since only its hash can be kept. */
async function sendToContact(
  sending: Sending,
  { runId, unit, due }: Asked,
  questions: Asked[],
): Promise<Outcome> {
  const { delivery, audience, style } = sending
  // The address as it is now, so that correcting it mends a failed delivery.
  if (!unit?.email) return 'dropped'
  await db().delivery.updateMany({ where: { id: delivery.id }, data: { recipient: unit.email } })
  const expiresAt = new Date(Math.max(Date.now(), due?.getTime() ?? 0) + audience.timing.linkDays * DAY_MS)
  const { id, token, url } = await mintLink(db(), { runId, unitId: unit.id, label: unit.email, expiresAt })
  const lines = [
    ...questionLines(questions, new Map(), style),
    ...linkLines(style.organisation, expiresAt, style),
  ]
  const outcome = await sendMessage(sending, unit.email, { lines, url })
  const mayHaveIt = outcome === 'delivered' || outcome.kind === 'uncertain'
  const noted: Promise<unknown> = mayHaveIt
    ? audit(db(), ENGINE, 'link.created', runId, { linkId: id, unitId: unit.id, to: unit.email, expiresAt })
    : db().answerLink.deleteMany({ where: { id } })
  // A fault here must not turn a mail that has gone into one to send again.
  await noted.catch((error: unknown) => log.error('A mailed link could not be recorded', { error, runId }))
  return outcome === 'delivered' ? outcome : hiding([token], outcome)
}

export async function sendMessage(
  { delivery: { id, runId }, event, title, channel, style }: Sending,
  recipient: string | null,
  { data, ...body }: Pick<Message, 'lines' | 'url' | 'data'>,
): Promise<'delivered' | SendFailure> {
  const subject = subjectOf(event, title, style.language)
  const message = { id, event, subject, ...body, data: { runId, ...data } }
  return (await sendThrough(channel, recipient, message)) ?? 'delivered'
}

export function ownUrl(path: string): string {
  return formatServerAddress(environment()) + path
}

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
function subjectOf(event: NoticeEvent, title: Phrase, language: Language): string {
  const { en, zh } = HEADINGS[event]
  return { en: `[Paicha] ${en}: ${title.en}`, zh: `【排查】${zh}：${title.zh}` }[language]
}

function questionLines(questions: Asked[], names: Map<string | null, Phrase>, style: Style): string[] {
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

function linkLines(organisation: string | null, expiresAt: Date, style: Style): string[] {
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
