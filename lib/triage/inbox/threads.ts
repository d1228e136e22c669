import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { parseWith, rule } from '@/lib/base/parse-with'
import { type AttachmentLink, listAttachments, requireAttachments } from '@/lib/engine/questions/attachments'
import { withQuestion } from '@/lib/engine/runs/answers'
import { type Actor, hasRole, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { type ListedDelivery, listDeliveries } from '@/lib/platform/notify/deliveries'
import { noticeIdsOfRuns } from '@/lib/triage/notices/notice-runs'
import { type Asked, assigneeNames, findAsked, getAsked, isOpen, mayHandOn } from './asked'
import { takesLink } from './links'
import { findNoticeMatter } from './matter'

/** All that has gathered around a question. */
export interface Thread {
  id: string
  runId: string
  open: boolean
  unit: { id: string; name: string } | null
  assignee: string | null
  assigneeName: Phrase | null
  /** Its own due date, or else the notice's deadline. */
  dueAt: string | null
  overdue: boolean
  may: { comment: boolean; remind: boolean; assign: boolean; link: boolean }
  comments: { id: string; by: string; at: string; text: string; files: AttachmentLink[] }[]
  /** Those that still work. */
  links: { id: string; label: string; wholeUnit: boolean; expiresAt: string }[]
  deliveries: Omit<ListedDelivery, 'questionIds' | 'unitIds'>[]
}

const storedComment = jsonColumn('QuestionComment.textJson', z.string())

export async function getThread(actor: Actor, questionId: string): Promise<Thread> {
  const [thread] = await threadsOf(actor, [await getAsked(questionId)])
  return thread as Thread
}

export async function findThreads(actor: Actor, questionIds: string[]): Promise<Thread[]> {
  return questionIds.length === 0 ? [] : threadsOf(actor, await findAsked({ id: { in: questionIds } }))
}

/** In the order of `questions`. */
export async function threadsOf(actor: Actor, questions: Asked[]): Promise<Thread[]> {
  const now = new Date()
  const ids = questions.map(({ id }) => id)
  const unitIds = questions.flatMap(({ unitId }) => unitId ?? [])
  // A unit's link and messages are about its whole notice.
  const noticeIds = await noticeIdsOfRuns(
    db(),
    questions.flatMap((each) => (each.unitId ? each.runId : [])),
  )
  const matters = await Promise.all([...new Set(noticeIds.values())].map((id) => findNoticeMatter(db(), id)))
  const relatedRuns = (id: string): string[] => [
    id,
    ...(matters.find(({ noticeId }) => noticeId === noticeIds.get(id))?.runIds ?? []),
  ]
  const runId = { in: [...new Set(questions.flatMap((each) => relatedRuns(each.runId)))] }
  const ofNotices = { noticeId: { in: [...noticeIds.values()] }, unitId: { in: unitIds } }
  const [names, comments, links, deliveries] = await Promise.all([
    assigneeNames(questions),
    db().questionComment.findMany({ where: { questionId: { in: ids } }, orderBy: { id: 'asc' } }),
    db().answerLink.findMany({
      where: { OR: [{ runId }, ofNotices], revokedAt: null, expiresAt: { gt: now } },
      orderBy: { id: 'asc' },
    }),
    listDeliveries({
      where: { runId, OR: [{ questionIds: { hasSome: ids } }, { unitIds: { hasSome: unitIds } }] },
    }),
  ])
  const withFiles = questions.filter(({ id }) =>
    comments.some(({ questionId, attachmentIds }) => questionId === id && attachmentIds.length > 0),
  )
  const files = (
    await Promise.all([...new Set(withFiles.map((each) => each.runId))].map(listAttachments))
  ).flat()
  const isAnalyst = hasRole(actor, 'analyst')
  return questions.map((question) => {
    const { id, runId, unit, assignee, due } = question
    const open = isOpen(question)
    const assign = open && mayHandOn(actor, question)
    return {
      id,
      runId,
      open,
      unit: unit && { id: unit.id, name: unit.name },
      assignee,
      assigneeName: names.get(assignee) ?? null,
      dueAt: due?.toISOString() ?? null,
      overdue: open && due !== null && due < now,
      may: {
        comment: isAnalyst,
        remind: isAnalyst && open && !question.test,
        assign,
        link: assign && takesLink(question),
      },
      comments: comments
        .filter(({ questionId }) => questionId === id)
        .map((each) => ({
          id: each.id,
          by: each.authorName,
          at: each.createdAt.toISOString(),
          text: storedComment.read(each.textJson),
          files: files.filter((file) => each.attachmentIds.includes(file.id)),
        })),
      links: links
        .filter((each) => open && (each.runId === runId || each.noticeId === noticeIds.get(runId)))
        .filter((each) => each.questionId === id || each.unitId === unit?.id)
        .map((each) => ({
          id: each.id,
          label: each.label,
          wholeUnit: each.unitId !== null,
          expiresAt: each.expiresAt.toISOString(),
        })),
      deliveries: deliveries
        .filter(
          (each) =>
            each.questionIds.includes(id) ||
            (each.unitIds.includes(unit?.id ?? '') && relatedRuns(runId).includes(each.runId)),
        )
        .map(({ questionIds: _, unitIds: __, ...each }) => each),
    }
  })
}

export const commentSchema = z
  .object({
    text: z.string().trim().max(LIMITS.commentCharacters).default(''),
    attachmentIds: z.array(plainLine).max(100).default([]),
  })
  .refine(
    ({ text, attachmentIds }) => text !== '' || attachmentIds.length > 0,
    rule({ en: 'A comment needs a text or a file.', zh: '评论须有文字或附件。' }),
  )

/** A comment settles nothing, and may also follow the answer. */
export async function addComment(actor: Actor, questionId: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { text, attachmentIds } = parseWith(commentSchema, input)
  await withQuestion(questionId, async (tx, { runId }) => {
    await requireAttachments(tx, runId, attachmentIds)
    const { id } = await tx.questionComment.create({
      data: { questionId, authorName: actor.name, textJson: storedComment.write(text), attachmentIds },
    })
    await audit(tx, actor, 'question.commented', runId, { questionId, commentId: id })
  })
}
