import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import { LIMITS } from '@/lib/base/limits'
import { parseWith, rule } from '@/lib/base/parse-with'
import { requireAttachments } from '@/lib/engine/questions/attachments'
import { withQuestion } from '@/lib/engine/runs/answers'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { storedComment } from './threads'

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
