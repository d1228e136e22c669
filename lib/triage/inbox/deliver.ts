import { type Phrase, verbatim } from '@/lib/base/language'
import { HOUR_MS } from '@/lib/base/time'
import { readPrompt } from '@/lib/engine/questions/store'
import { environment, formatServerAddress } from '@/lib/platform/config/environment'
import { log } from '@/lib/platform/config/log'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Channel, Delivery } from '@/lib/platform/db/generated/client'
import { listed, sendThrough } from '@/lib/platform/notify/channels'
import { type NoticeEvent, settleTrouble } from '@/lib/platform/notify/deliveries'
import { hiding, type Message, type SendFailure } from '@/lib/platform/notify/message'
import type { Outcome } from '@/lib/platform/notify/sender'
import { findCases } from '@/lib/triage/cases/load-case'
import { getTerms } from '@/lib/triage/notices/notice-runs'
import { briefFlaw } from '@/lib/triage/rules/wording/flaw-brief'
import { getLetterhead } from '@/lib/triage/settings'
import { type Audience, loadAudience, toldOf } from './announce'
import { assigneeNames, type BrieflyAsked, findAskedBriefly, pathOf, titleOfRun } from './asked'
import { mintLink } from './links'
import { findMatter, type Matter } from './matter'
import {
  flawLines,
  linkLines,
  type Prompted,
  questionLines,
  type Style,
  subjectOf,
  unitLines,
} from './message-lines'
import { expiryAfter, provideLinks, type UnitLink } from './unit-links'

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

/** Speaks only of what is still open, and still the recipient's. A unit hears of all that is open in its notice. */
export async function sendQuestions(queued: Sending): Promise<Outcome> {
  const { delivery, event, audience } = queued
  const { id, channelId, runId, recipient, contactOf, questionIds, unitIds } = delivery
  const isForUnits = unitIds.length > 0 && event !== 'assigned'
  const matter = isForUnits ? await findMatter(db(), runId) : { noticeId: null, runIds: [runId] }
  const about = [
    { id: { in: matter.noticeId ? [] : questionIds } },
    { unitId: { in: isForUnits ? unitIds : [] } },
  ]
  const questions = (await findAskedBriefly({ runId: { in: matter.runIds }, state: 'open', OR: about }))
    .filter((each) => isTimely(queued, each))
    .filter((each) => !recipient || contactOf || toldOf(audience, event, each).includes(recipient))
  const [first] = questions
  if (!first) return 'dropped'
  const title = matter.noticeId && (await getTerms(db(), matter.noticeId)).notice.title
  const sending = title ? { ...queued, title: verbatim(title) } : queued
  const outcome = await (contactOf ? sendToContact : sendToTeam)(sending, matter, first, questions)
  if (outcome !== 'delivered' || !isForUnits) return outcome
  const same = contactOf ? { contactOf } : { recipient, contactOf, unitIds: { equals: unitIds } }
  // A fault here must not turn a mail that has gone into one to send again.
  await settleTrouble({ id: { not: id }, channelId, runId: { in: matter.runIds }, ...same }).catch(
    (error: unknown) => log.error('Earlier deliveries could not be settled', { error, runId }),
  )
  return outcome
}

/** To someone with an account, or to a shared channel. */
async function sendToTeam(
  sending: Sending,
  matter: Matter,
  first: BrieflyAsked,
  questions: BrieflyAsked[],
): Promise<Outcome> {
  const { delivery, style } = sending
  const { noticeId } = matter
  const oneUnit = questions.every(({ unitId }) => unitId === first.unitId)
  const prompted = await withPrompts(questions)
  const data = {
    ...(noticeId && { noticeId }),
    questions: prompted.map((each) => ({
      id: each.id,
      runId: each.runId,
      prompt: each.prompt[style.language],
      unit: each.unit?.name ?? null,
      assignee: each.assignee,
      dueAt: each.due,
    })),
  }
  if (!noticeId) {
    const lines = questionLines(prompted, await assigneeNames(questions), style)
    const url = ownUrl(oneUnit ? pathOf(first) : `/runs/${delivery.runId}?tab=units`)
    return sendMessage(sending, delivery.recipient, { lines, url, data })
  }
  // A chat robot takes only short messages.
  const isInFull = oneUnit && delivery.recipient !== null
  const lines = isInFull ? await listFlaws(matter, first, questions, style) : unitLines(questions, style)
  const url = ownUrl(`/notices/${noticeId}${oneUnit ? `/units/${first.unitId}` : ''}`)
  return sendMessage(sending, delivery.recipient, { lines, url, data })
}

/** Hundreds of units share each form, which is read once. */
async function withPrompts(questions: BrieflyAsked[]): Promise<Prompted[]> {
  const forms = await db().$queryRaw<{ formJson: string; ids: string[] }[]>`
    SELECT "formJson", array_agg(id) AS ids FROM "Question"
    WHERE id = ANY(${questions.map(({ id }) => id)}::text[]) GROUP BY "formJson"`
  const prompts = new Map<string, Phrase>()
  for (const form of forms) {
    const prompt = readPrompt(form)
    for (const id of form.ids) prompts.set(id, prompt)
  }
  return questions.map((question) => ({ ...question, prompt: prompts.get(question.id) ?? verbatim('') }))
}

async function listFlaws(
  { runIds }: Matter,
  { unit, due }: BrieflyAsked,
  questions: BrieflyAsked[],
  style: Style,
): Promise<string[]> {
  const open = runIds.filter((id) => questions.some(({ runId }) => runId === id))
  const cases = await findCases(open, unit?.id)
  const flaws = open.flatMap((id) => cases.get(id) ?? []).map(briefFlaw)
  return flawLines(unit?.name ?? '', due, flaws, style)
}

/** While a message waits for a server that is down, its due date may be put off, lifted or passed. */
function isTimely({ event, delivery, audience }: Sending, { due }: BrieflyAsked): boolean {
  if (event !== 'due-soon' && event !== 'due' && event !== 'escalated') return true
  if (due === null) return false
  const leftWhenQueued = due.getTime() - delivery.createdAt.getTime()
  if (event !== 'due-soon') return leftWhenQueued <= 0
  return leftWhenQueued <= audience.timing.remindHoursBefore * HOUR_MS && due > new Date()
}

/** The only message with a secret link. The link is found or made now, since only its hash can be kept. */
async function sendToContact(
  sending: Sending,
  matter: Matter,
  first: BrieflyAsked,
  questions: BrieflyAsked[],
): Promise<Outcome> {
  const { delivery, audience, style } = sending
  const { runId, unit, due } = first
  // The address as it is now, so that correcting it mends a failed delivery.
  if (!unit?.email) return 'dropped'
  await db().delivery.updateMany({ where: { id: delivery.id }, data: { recipient: unit.email } })
  const body = matter.noticeId
    ? await listFlaws(matter, first, questions, style)
    : questionLines(await withPrompts(questions), new Map(), style)
  const wanted = { unitId: unit.id, expiresAt: expiryAfter(due, audience.timing.linkDays) }
  const { id, token, url, label, expiresAt, isNew } = await addressLink(matter, runId, unit.email, wanted)
  const lines = [...body, ...linkLines(style.organisation, expiresAt, style)]
  const outcome = await sendMessage(sending, unit.email, { lines, url })
  const mayHaveIt = outcome === 'delivered' || outcome.kind === 'uncertain'
  const detail = { linkId: id, unitId: unit.id, to: unit.email, expiresAt }
  const noted: Promise<unknown> = mayHaveIt
    ? audit(db(), ENGINE, isNew ? 'link.created' : 'link.mailed', matter.noticeId ?? runId, detail)
    : matter.noticeId
      ? db().answerLink.updateMany({ where: { id }, data: { label } })
      : db().answerLink.deleteMany({ where: { id } })
  // A fault here must not turn a mail that has gone into one to send again.
  await noted.catch((error: unknown) => log.error('A mailed link could not be recorded', { error, runId }))
  return outcome === 'delivered' ? outcome : hiding([token], outcome)
}

/** It is labelled with the address before it goes there, so that changing the address revokes it. */
async function addressLink(
  { noticeId }: Matter,
  runId: string,
  email: string,
  wanted: Pick<UnitLink, 'unitId' | 'expiresAt'>,
): Promise<UnitLink> {
  if (!noticeId) {
    const link = await mintLink(db(), { runId, label: email, ...wanted })
    return { ...link, ...wanted, label: email, isNew: true }
  }
  return db().$transaction(async (tx) => {
    const [link] = (await provideLinks(tx, noticeId, ENGINE.name, [wanted])) as [UnitLink]
    await tx.answerLink.updateMany({ where: { id: link.id }, data: { label: email } })
    return link
  })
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
