import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Delivery, Prisma } from '@/lib/platform/db/generated/client'
import { getTerms } from '@/lib/triage/notices/notice-runs'
import { announceQuestions, loadAudience, toldOf } from './announce'
import { type BrieflyAsked, findAskedBriefly, getAsked } from './asked'
import { findMatter, findNoticeMatter, lockMatter, type Matter } from './matter'

/** A second click within this time sends nothing. */
const QUIET_MS = 10 * 60_000

/** Without `unitIds`, every unit that has an open question. */
export const remindUnitsSchema = z.object({ unitIds: z.array(plainLine).optional() })

export interface Reminded {
  queued: number
  /** The units that have neither a contact address nor an assignee who can be mailed. */
  unreached: string[]
}

export async function remindOfQuestion(actor: Actor, questionId: string): Promise<Reminded> {
  requireRole(actor, 'analyst')
  const { runId } = await getAsked(questionId)
  return remind(actor, runId, await findMatter(db(), runId), { id: questionId })
}

export async function remindUnits(actor: Actor, runId: string, input: unknown): Promise<Reminded> {
  requireRole(actor, 'analyst')
  return remind(actor, runId, await findMatter(db(), runId), { runId, ...chooseUnits(input) })
}

/** One message for each unit, however many flaws it has still to answer. */
export async function remindNoticeUnits(actor: Actor, noticeId: string, input: unknown): Promise<Reminded> {
  requireRole(actor, 'analyst')
  await getTerms(db(), noticeId)
  return remind(actor, noticeId, await findNoticeMatter(db(), noticeId), chooseUnits(input))
}

function chooseUnits(input: unknown): Prisma.QuestionWhereInput {
  const { unitIds } = parseWith(remindUnitsSchema, input)
  return { unitId: unitIds ? { in: unitIds } : { not: null } }
}

async function remind(
  actor: Actor,
  subjectId: string,
  matter: Matter,
  which: Prisma.QuestionWhereInput,
): Promise<Reminded> {
  const audience = await loadAudience()
  const runId = { in: matter.runIds }
  return db().$transaction(async (tx) => {
    await lockMatter(tx, matter)
    const open = await findAskedBriefly({ runId, state: 'open', ...which }, tx)
    if (open.length === 0)
      throw new AppError('nothing-open', {
        en: 'Nothing is waiting for an answer.',
        zh: '没有待回答的问题。',
      })
    if (open[0]?.test)
      throw new AppError(
        'test-run',
        { en: 'A test run notifies nobody.', zh: '测试运行不发送通知。' },
        { kind: 'conflict' },
      )
    if (audience.channelIds.length === 0) {
      throw new AppError('no-channel', {
        en: 'No way to notify is set up. An admin can add one under Settings → Notifications.',
        zh: '尚未配置通知渠道。管理员可在“设置 → 通知”中添加。',
      })
    }
    const earlier = (await tx.delivery.findMany({ where: { runId, event: 'reminded' } })).filter(stillServes)
    const covered = new Set(earlier.flatMap(({ questionIds, unitIds }) => [...questionIds, ...unitIds]))
    const wanted = open.filter(({ id, unitId }) => !covered.has(unitId ?? id))
    const queued = await announceQuestions(tx, audience, 'reminded', wanted)
    if (wanted.length > 0 && queued === 0) {
      throw new AppError('nobody-to-remind', {
        en: 'There is nobody to mail. Assign the question, or give the unit a contact address.',
        zh: '没有可以发送邮件的对象。请指派负责人，或填写单位的联系邮箱。',
      })
    }
    if (queued > 0)
      await audit(tx, actor, 'question.reminded', subjectId, { questionIds: wanted.map(({ id }) => id) })
    const isUnreached = (each: BrieflyAsked): boolean =>
      !each.unit?.email && toldOf(audience, 'reminded', each).length === 0
    return {
      queued,
      unreached: [...new Set(wanted.filter(isUnreached).flatMap(({ unit }) => unit?.name ?? []))],
    }
  })
}

/** A chat group that is down must not hold back the next mail, so only a queued mail counts for longer. */
function stillServes(reminder: Delivery): boolean {
  if (reminder.state === 'failed') return false
  const isQueuedMail = ['pending', 'sending'].includes(reminder.state) && reminder.recipient !== null
  return isQueuedMail || Date.now() - reminder.createdAt.getTime() < QUIET_MS
}
