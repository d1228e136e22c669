import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import { optional, plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { parseWith } from '@/lib/base/parse-with'
import { type AttachmentLink, addAttachment } from '@/lib/engine/questions/attachments'
import { storedQuestion } from '@/lib/engine/questions/store'
import { noLongerOpen, recordAnswer } from '@/lib/engine/runs/answers'
import type { Actor } from '@/lib/platform/accounts/roles'
import type { Author } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { AnswerLink, Question } from '@/lib/platform/db/generated/client'
import { inTurn } from '@/lib/platform/db/in-turn'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { findCase } from '@/lib/triage/cases/load-case'
import { type SearchView, viewSearches } from '@/lib/triage/cases/search-view'
import { type LogReply, type ReceiveLog, searchLog } from '@/lib/triage/logs/search-log'
import {
  type AnsweredFlaw,
  flawAnswersSchema,
  type Responder,
  recordFlawAnswers,
} from '@/lib/triage/notices/answer-flaws'
import { getUnitReply, showHost, type UnitReply } from '@/lib/triage/notices/unit-reply'
import type { Host } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { citedName } from '@/lib/triage/rules/wording/name'
import { getLetterhead } from '@/lib/triage/settings'
import type { Form } from '@/lib/workflow/form'
import { type Asked, findAsked, isOpen, titleOfRun } from './asked'
import { hashOfToken, linkNotFound } from './links'
import { findNoticeMatter } from './matter'

// What the holder of a link may see and do. The token is their only credential.

// Invisible marks could stand in for a name, or turn round the “via link” that follows it.
const typedName = z
  .string()
  .overwrite((name) => name.replace(/\p{Cf}/gu, ''))
  .pipe(plainLine)

export const linkAnswerSchema = z.object({
  questionId: z.string(),
  name: typedName,
  values: z.record(z.string(), z.unknown()),
})

export const linkFlawsSchema = z.object({
  name: typedName,
  phone: optional(plainLine),
  answers: flawAnswersSchema,
})

export interface LinkQuestion {
  id: string
  form: Form
  guidance: Phrase[]
  answered: boolean
}

export interface LinkContent {
  title: Phrase
  organisation: string | null
  unit: string | null
  dueAt: string | null
  expiresAt: string
  open: LinkQuestion[]
  settled: LinkQuestion[]
  hosts: Host[]
  /** `null` outside a triage. */
  searches: SearchView | null
}

export interface LinkView {
  /** Why it takes no answer. Null while it does. */
  ended: { code: ErrorCode; message: Phrase } | null
  /** Null for a link that is unknown, expired or revoked, which shows nothing. */
  content: LinkContent | null
  /** In its place, for the link of a notice. */
  reply?: UnitReply & { expiresAt: string }
}

const ENDINGS = {
  'link-revoked': {
    en: 'This link has been revoked. Ask the sender for a new one; what you typed is kept in this browser.',
    zh: '此链接已被撤销，请向发送方索取新链接。您填写的内容仍保存在本浏览器中。',
  },
  'link-expired': {
    en: 'This link has expired. Ask the sender for a new one; what you typed is kept in this browser.',
    zh: '此链接已过期，请向发送方索取新链接。您填写的内容仍保存在本浏览器中。',
  },
  'link-used': {
    en: 'Everything that this link asks has been answered. To correct an answer, contact the sender.',
    zh: '此链接的问题均已回答。如需更正，请联系发送方。',
  },
  'nothing-open': {
    en: 'There is nothing to answer here just now. If you have only just been sent this link, try again in a minute.',
    zh: '目前没有需要回答的问题。如刚收到此链接，请稍后再试。',
  },
  'link-closed': {
    en: 'What this link asked has been closed without an answer. Contact the sender if you have one.',
    zh: '此链接的问题已按未回答关闭。如需补充反馈，请联系发送方。',
  },
}

interface Opened {
  link: AnswerLink
  questions: Pick<Question, 'id' | 'runId' | 'unitId' | 'state'>[]
  ending: keyof typeof ENDINGS | null
}

async function openLink(token: string): Promise<Opened | null> {
  const link = await db().answerLink.findUnique({ where: { sha256: hashOfToken(token) } })
  if (!link) return null
  if (link.revokedAt) return { link, questions: [], ending: 'link-revoked' }
  if (link.expiresAt <= new Date()) return { link, questions: [], ending: 'link-expired' }
  const runIds = link.noticeId ? (await findNoticeMatter(db(), link.noticeId)).runIds : [link.runId ?? '']
  const scope = link.unitId ? { unitId: link.unitId, supersededAt: null } : { id: link.questionId ?? '' }
  const questions = await db().question.findMany({
    where: { runId: { in: runIds }, ...scope },
    select: { id: true, runId: true, unitId: true, state: true },
  })
  if (questions.some(isOpen)) return { link, questions, ending: null }
  if (link.noticeId && questions.length === 0) return { link, questions, ending: 'nothing-open' }
  const isDone = questions.length > 0 && questions.every((each) => each.state === 'answered')
  return { link, questions, ending: isDone ? 'link-used' : 'link-closed' }
}

export async function requireLiveLink(token: string): Promise<Opened> {
  const opened = await openLink(token)
  if (!opened) throw linkNotFound()
  if (opened.ending) throw new AppError(opened.ending, ENDINGS[opened.ending])
  return opened
}

/** Only reads, so a mail scanner that opens the link uses nothing up. */
export async function viewLink(token: string): Promise<LinkView> {
  const opened = await openLink(token)
  if (!opened) return { ended: { code: 'link-not-found', message: linkNotFound().phrase }, content: null }
  const { link, ending } = opened
  const ended = ending && { code: ending, message: ENDINGS[ending] }
  if (link.noticeId && link.unitId && opened.questions.length > 0) {
    const reply = await getUnitReply(link.noticeId, link.unitId)
    return { ended, content: null, reply: { ...reply, expiresAt: link.expiresAt.toISOString() } }
  }
  const questions = await findAsked({ id: { in: opened.questions.map(({ id }) => id) } })
  const [first] = questions
  if (!first) return { ended, content: null }
  const [triage, letterhead] = await Promise.all([findCase(first.runId), getLetterhead()])
  const part = triage && listParts(triage).find(({ unit }) => (unit?.id ?? null) === first.unitId)?.triage
  const guidance = part && (await loadGuidance(part))
  const shown = (question: Asked): LinkQuestion => {
    const form = storedQuestion.form.read(question.formJson)
    const lines = isOpen(question) && form.topic && form.topic !== 'report' && guidance?.[form.topic]
    return { id: question.id, form, guidance: lines || [], answered: question.state === 'answered' }
  }
  const open = questions.filter(isOpen).map(shown)
  const asksHosts = open.some(
    ({ form }) => form.topic === 'traces' || form.fields.some(({ type }) => type === 'hosts'),
  )
  const content = {
    title: triage ? citedName(triage) : await titleOfRun(first.runId),
    organisation: letterhead.name,
    unit: first.unit?.name ?? null,
    dueAt: questions.find(isOpen)?.due?.toISOString() ?? null,
    expiresAt: link.expiresAt.toISOString(),
    open,
    settled: questions.filter((each) => !isOpen(each)).map(shown),
    hosts: (asksHosts && part ? part.hosts : []).map(showHost),
    searches: part
      ? await viewSearches(
          first,
          part,
          open.map(({ form }) => form.topic),
        )
      : null,
  }
  return { ended, content }
}

/** Returns how many of the link's questions are open afterwards. */
export async function answerThroughLink(token: string, input: unknown): Promise<{ open: number }> {
  const { link, questions } = await requireLiveLink(token)
  const { questionId, name, values } = parseWith(linkAnswerSchema, input)
  if (!questions.some(({ id }) => id === questionId)) throw notOnLink()
  await recordAnswer(signedBy(link, name), questionId, values)
  return { open: await countOpen(token) }
}

/** For the link of a notice: many flaws at once, each stored or refused by itself. */
export async function answerFlawsThroughLink(
  token: string,
  input: unknown,
): Promise<{ flaws: AnsweredFlaw[]; open: number }> {
  const { link } = await requireLiveLink(token)
  const { name, phone, answers } = parseWith(linkFlawsSchema, input)
  const { noticeId, unitId } = link
  if (!noticeId || !unitId) throw notOnLink()
  const admit: Responder['admit'] = (question) => {
    if (!isOpen(question)) throw noLongerOpen(question)
  }
  const given = { unitId, answers, respondent: { name, phone }, correct: false, preview: false }
  const { flaws } = await recordFlawAnswers({ author: signedBy(link, name), admit }, noticeId, given)
  return { flaws, open: await countOpen(token) }
}

async function countOpen(token: string): Promise<number> {
  return (await openLink(token))?.questions.filter(isOpen).length ?? 0
}

/** Nobody has checked the name, so it must not pass for an account's. */
function signedBy({ id }: AnswerLink, name: string): Author {
  return { id: `link:${id}`, name: /\p{Script=Han}/u.test(name) ? `${name}（经链接）` : `${name} (via link)` }
}

function notOnLink(): AppError {
  return new AppError('not-on-link', {
    en: 'This link does not ask that question, or no longer does.',
    zh: '此链接不包含该问题，或该问题已撤回。',
  })
}

export function uploadThroughLink(
  token: string,
  receive: (limit: number) => Promise<{ name: string; bytes: Uint8Array<ArrayBuffer> }>,
  forRunId?: string,
): Promise<Omit<AttachmentLink, 'url'>> {
  return spendUpload(token, forRunId, async (holder, { runId }) => {
    const file = await receive(LIMITS.linkUploadBytes)
    await requireLiveLink(token)
    const { url: _, ...attachment } = await addAttachment(holder, runId, file)
    return attachment
  })
}

/** Only for the part that the link asks about. */
export function searchLogThroughLink(
  token: string,
  receive: ReceiveLog,
  forRunId?: string,
): Promise<LogReply> {
  return spendUpload(token, forRunId, (holder, { runId, unitId }) =>
    // One at a time, or a link could fill the disk, and stand many times in the queue that everyone shares.
    inTurn(`log of ${holder.id}`, () =>
      searchLog(holder, runId, unitId, receive, {
        limit: LIMITS.linkLogBytes,
        admit: () => requireLiveLink(token),
      }),
    ),
  )
}

/** Takes one of the link's uploads before `use` reads anything, and gives it back if that fails. */
async function spendUpload<Result>(
  token: string,
  forRunId: string | undefined,
  use: (holder: Actor, question: Opened['questions'][number]) => Promise<Result>,
): Promise<Result> {
  const { link, questions } = await requireLiveLink(token)
  const { id, label } = link
  const question = questions.filter(isOpen).find((each) => each.runId === (forRunId ?? link.runId))
  if (!question) throw notOnLink()
  const { count } = await db().answerLink.updateMany({
    where: { id, uploads: { lt: LIMITS.linkUploads } },
    data: { uploads: { increment: 1 } },
  })
  if (count === 0) {
    throw new AppError('too-many-files', {
      en: `A link takes at most ${LIMITS.linkUploads} files.`,
      zh: `每个链接最多上传 ${LIMITS.linkUploads} 个文件。`,
    })
  }
  try {
    return await use({ id: `link:${id}`, name: `Link (${label})`, email: null, role: 'analyst' }, question)
  } catch (error) {
    await db().answerLink.updateMany({ where: { id }, data: { uploads: { decrement: 1 } } })
    throw error
  }
}
