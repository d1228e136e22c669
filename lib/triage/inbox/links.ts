import { createHash, randomBytes } from 'node:crypto'
import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { DAY_MS } from '@/lib/base/time'
import { storedQuestion } from '@/lib/engine/questions/store'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { environment, formatServerAddress } from '@/lib/platform/config/environment'
import { audit, auditEach } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { type Asked, getAsked, requireHandingOn, requireOpen } from './asked'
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

export function hashOfToken(token: string): string {
  return createHash('sha256').update(token).digest('hex')
}

export function addressOfToken(token: string): string {
  return `${formatServerAddress(environment())}/answer/${token}`
}

export async function mintLink(
  tx: Transaction,
  data: Omit<Prisma.AnswerLinkUncheckedCreateInput, 'sha256'>,
): Promise<{ id: string; token: string; url: string }> {
  // Hex, since mail readers drop a “-” or “_” from the end of an address.
  const token = randomBytes(24).toString('hex')
  const { id } = await tx.answerLink.create({ data: { ...data, sha256: hashOfToken(token) } })
  return { id, token, url: addressOfToken(token) }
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
  if (!link) throw linkNotFound()
  await db().$transaction(async (tx) => {
    if (link.runId) await lockRun(tx, link.runId)
    await revokeLinks(tx, actor, { id })
  })
}

export async function revokeLinks(
  tx: Transaction,
  actor: Actor,
  where: Prisma.AnswerLinkWhereInput,
): Promise<void> {
  const revokedAt = new Date()
  const links = await tx.answerLink.updateManyAndReturn({
    where: { ...where, revokedAt: null, expiresAt: { gt: revokedAt } },
    data: { revokedAt },
  })
  const acts = links.map(({ id, runId, noticeId }) => ({
    subjectId: runId ?? noticeId ?? id,
    detail: { linkId: id },
  }))
  await auditEach(tx, actor, 'link.revoked', acts)
}

export function linkNotFound(): AppError {
  return new AppError('link-not-found', {
    en: 'There is no such link. Check that all of it was copied.',
    zh: '链接不存在，请检查是否复制完整。',
  })
}
