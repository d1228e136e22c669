import { createHash, randomBytes } from 'node:crypto'
import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import { lookupKey, plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { parseWith } from '@/lib/base/parse-with'
import { DAY_MS } from '@/lib/base/time'
import { type AttachmentLink, addAttachment } from '@/lib/engine/questions/attachments'
import { storedQuestion } from '@/lib/engine/questions/store'
import { recordAnswer } from '@/lib/engine/runs/answers'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { environment, formatServerAddress } from '@/lib/platform/config/environment'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { AnswerLink, Prisma } from '@/lib/platform/db/generated/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { findCase } from '@/lib/triage/cases/load-case'
import type { Host } from '@/lib/triage/rules/case'
import { BLANK_HOST } from '@/lib/triage/rules/hosts/host-table'
import { listParts } from '@/lib/triage/rules/units'
import { citedName } from '@/lib/triage/rules/wording/name'
import { getLetterhead } from '@/lib/triage/settings'
import type { Form } from '@/lib/workflow/form'
import { type Asked, findAsked, getAsked, isOpen, requireHandingOn, requireOpen, titleOfRun } from './asked'
import { linkDays } from './timing'

export const linkSchema = z.object({
  days: linkDays,
  /** All the questions of this one's unit, later ones included. */
  wholeUnit: z.boolean().default(false),
})

export interface NewLink {
  id: string
  /** Shown once. */
  url: string
  expiresAt: string
}

function hashOfToken(token: string): string {
  return createHash('sha256').update(token).digest('hex')
}

export async function mintLink(
  tx: Transaction,
  data: Omit<Prisma.AnswerLinkUncheckedCreateInput, 'sha256'>,
): Promise<{ id: string; token: string; url: string }> {
  // Hex, since mail readers drop a “-” or “_” from the end of an address.
  const token = randomBytes(24).toString('hex')
  const { id } = await tx.answerLink.create({ data: { ...data, sha256: hashOfToken(token) } })
  return { id, token, url: `${formatServerAddress(environment())}/answer/${token}` }
}

/** The report question shows the verdict, and decides for the whole organisation. */
export function takesLink({ formJson }: Asked): boolean {
  return storedQuestion.form.read(formJson).topic !== 'report'
}

export async function createLink(actor: Actor, questionId: string, input: unknown): Promise<NewLink> {
  requireRole(actor, 'analyst')
  const { days, wholeUnit } = parseWith(linkSchema, input)
  const { runId } = await getAsked(questionId)
  return db().$transaction(async (tx) => {
    await lockRun(tx, runId)
    const question = await getAsked(questionId, tx)
    requireHandingOn(actor, question)
    requireOpen(question)
    if (!takesLink(question)) {
      throw new AppError('needs-account', {
        en: 'The question about the report can be answered only with an account.',
        zh: '关于报告的问题只能登录后回答。',
      })
    }
    if (wholeUnit && question.unitId === null) {
      throw new AppError('no-unit', { en: 'This question is not a unit’s.', zh: '此问题不属于任何单位。' })
    }
    const scope = wholeUnit ? { unitId: question.unitId } : { questionId }
    const expiresAt = new Date(Date.now() + days * DAY_MS)
    const { id, url } = await mintLink(tx, { runId, ...scope, label: actor.name, expiresAt })
    await audit(tx, actor, 'link.created', runId, { linkId: id, ...scope, expiresAt })
    return { id, url, expiresAt: expiresAt.toISOString() }
  })
}

/** Any analyst may: it only takes access away. Twice is harmless. */
export async function revokeLink(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'analyst')
  const link = await db().answerLink.findUnique({ where: { id: lookupKey(id) } })
  if (!link?.runId) throw linkNotFound()
  const { runId } = link
  await db().$transaction(async (tx) => {
    await lockRun(tx, runId)
    const { count } = await tx.answerLink.updateMany({
      where: { id, revokedAt: null },
      data: { revokedAt: new Date() },
    })
    if (count > 0) await audit(tx, actor, 'link.revoked', runId, { linkId: id })
  })
}

function linkNotFound(): AppError {
  return new AppError('link-not-found', {
    en: 'There is no such link. Check that all of it was copied.',
    zh: '链接不存在，请检查是否复制完整。',
  })
}

// What the holder of a link may see and do. The token is their only credential.

export const linkAnswerSchema = z.object({
  questionId: z.string(),
  // Invisible marks could stand in for a name, or turn round the “via link” that follows it.
  name: z
    .string()
    .overwrite((name) => name.replace(/\p{Cf}/gu, ''))
    .pipe(plainLine),
  values: z.record(z.string(), z.unknown()),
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
}

export interface LinkView {
  /** Why it takes no answer. Null while it does. */
  ended: { code: ErrorCode; message: Phrase } | null
  /** Null for a link that is unknown, expired or revoked, which shows nothing. */
  content: LinkContent | null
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
  'link-closed': {
    en: 'What this link asked has been closed without an answer. Contact the sender if you have one.',
    zh: '此链接的问题已按未回答关闭。如需补充反馈，请联系发送方。',
  },
}

interface Opened {
  link: AnswerLink & { runId: string }
  questions: Asked[]
  ending: keyof typeof ENDINGS | null
}

async function openLink(token: string): Promise<Opened | null> {
  const row = await db().answerLink.findUnique({ where: { sha256: hashOfToken(token) } })
  if (!row?.runId) return null
  const link = { ...row, runId: row.runId }
  if (link.revokedAt) return { link, questions: [], ending: 'link-revoked' }
  if (link.expiresAt <= new Date()) return { link, questions: [], ending: 'link-expired' }
  const scope = link.unitId ? { unitId: link.unitId, supersededAt: null } : { id: link.questionId ?? '' }
  const questions = await findAsked({ runId: link.runId, ...scope })
  if (questions.some(isOpen)) return { link, questions, ending: null }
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
  const { link, questions, ending } = opened
  const ended = ending && { code: ending, message: ENDINGS[ending] }
  const [first] = questions
  if (!first) return { ended, content: null }
  const [triage, letterhead] = await Promise.all([findCase(link.runId), getLetterhead()])
  const part = triage && listParts(triage).find(({ unit }) => (unit?.id ?? null) === first.unitId)?.triage
  const guidance = part && (await loadGuidance(part))
  const shown = (question: Asked): LinkQuestion => {
    const form = storedQuestion.form.read(question.formJson)
    const lines = isOpen(question) && form.topic && form.topic !== 'report' && guidance?.[form.topic]
    return { id: question.id, form, guidance: lines || [], answered: question.state === 'answered' }
  }
  const open = questions.filter(isOpen).map(shown)
  const asksHosts = open.some(({ form }) => form.fields.some(({ type }) => type === 'hosts'))
  const content = {
    title: triage ? citedName(triage) : await titleOfRun(link.runId),
    organisation: letterhead.name,
    unit: first.unit?.name ?? null,
    dueAt: questions.find(isOpen)?.due?.toISOString() ?? null,
    expiresAt: link.expiresAt.toISOString(),
    open,
    settled: questions.filter((each) => !isOpen(each)).map(shown),
    hosts: (asksHosts && part ? part.hosts : []).map(({ host, ip, product, version, status }) => ({
      ...BLANK_HOST,
      host,
      ip,
      product,
      version,
      status,
    })),
  }
  return { ended, content }
}

/** Returns how many of the link's questions are open afterwards. */
export async function answerThroughLink(token: string, input: unknown): Promise<{ open: number }> {
  const { link, questions } = await requireLiveLink(token)
  const { questionId, name, values } = parseWith(linkAnswerSchema, input)
  if (!questions.some(({ id }) => id === questionId)) {
    throw new AppError('not-on-link', {
      en: 'This link does not ask that question, or no longer does.',
      zh: '此链接不包含该问题，或该问题已撤回。',
    })
  }
  // Nobody has checked the name, so it must not pass for an account's.
  const signed = /\p{Script=Han}/u.test(name) ? `${name}（经链接）` : `${name} (via link)`
  await recordAnswer({ id: `link:${link.id}`, name: signed }, questionId, values)
  return { open: (await openLink(token))?.questions.filter(isOpen).length ?? 0 }
}

/** Takes one of the link's uploads before `receive` reads anything, and gives it back if that fails. */
export async function uploadThroughLink(
  token: string,
  receive: (limit: number) => Promise<{ name: string; bytes: Uint8Array<ArrayBuffer> }>,
): Promise<Omit<AttachmentLink, 'url'>> {
  const { id, runId, label } = (await requireLiveLink(token)).link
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
    const file = await receive(LIMITS.linkUploadBytes)
    await requireLiveLink(token)
    const holder = { id: `link:${id}`, name: `Link (${label})`, email: null, role: 'analyst' as const }
    const { url: _, ...attachment } = await addAttachment(holder, runId, file)
    return attachment
  } catch (error) {
    await db().answerLink.updateMany({ where: { id }, data: { uploads: { decrement: 1 } } })
    throw error
  }
}
