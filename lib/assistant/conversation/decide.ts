import { z } from 'zod'
import { AppError, isAppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { type EditReply, editSchema, editWorkflow } from '@/lib/engine/library/edit-workflow'
import type { Held } from '@/lib/engine/library/freshness'
import { getDraft } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { EditProposal } from '@/lib/platform/db/generated/client'
import type { Op } from '@/lib/workflow/edits/ops'
import { type Preview, previewOf, storedProposal } from './propose'

export const acceptanceSchema = z.object({ holdToken: editSchema.shape.holdToken })

/** Stores a proposal as the person's own edit. It may be held like any other, and repeating it is harmless. */
export async function acceptProposal(actor: Actor, id: string, input: unknown = {}): Promise<EditReply> {
  requireRole(actor, 'editor')
  const { holdToken } = parseWith(acceptanceSchema, input)
  const { workflowId, baseRevision, opsJson, previewJson } = await ownProposal(actor, id)
  // While it is `accepting`, a rejection cannot slip in between the edit and its record here.
  await db().editProposal.updateMany({ where: { id, status: 'pending' }, data: { status: 'accepting' } })
  const open = await db().editProposal.count({ where: { id, status: { in: ['accepting', 'accepted'] } } })
  if (open === 0) throw notPending()
  const ops = storedProposal.ops.read(opsJson)
  const edit = { baseRevision, ops, editId: `proposal-${id}`, holdToken }
  const reply = await editWorkflow(actor, workflowId, edit, await currentSetup()).catch(
    async (error: unknown) => {
      // After any other error the edit may have been stored. Accepting again finds out.
      if (isAppError(error)) await reopen(id, workflowId, ops, error)
      throw error
    },
  )
  await db().$transaction(async (tx) => {
    const preview: Preview = { ...storedProposal.preview.read(previewJson), problems: reply.problems }
    const { count } = await tx.editProposal.updateMany({
      where: { id, status: { not: 'accepted' } },
      data: {
        status: 'accepted',
        storedRevision: reply.revision,
        previewJson: storedProposal.preview.write(preview),
        holdJson: null,
        told: false,
      },
    })
    if (count > 0) await audit(tx, actor, 'proposal.accepted', id, { workflowId, revision: reply.revision })
  })
  return reply
}

/** After a hold, the diff is taken against the other person's work, to show what would be overwritten. */
async function reopen(id: string, workflowId: string, ops: Op[], refusal: AppError): Promise<void> {
  const held = refusal.code === 'held'
  const preview = held && (await previewOf((await getDraft(workflowId)).definition, ops).catch(() => null))
  await db().editProposal.updateMany({
    where: { id, status: 'accepting' },
    data: {
      status: 'pending',
      ...(held && { holdJson: storedProposal.hold.write(refusal.details as Held) }),
      ...(preview && { previewJson: storedProposal.preview.write(preview) }),
    },
  })
}

export async function rejectProposal(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'analyst')
  await ownProposal(actor, id)
  await db().$transaction(async (tx) => {
    const data = { status: 'rejected', holdJson: null }
    const { count } = await tx.editProposal.updateMany({ where: { id, status: 'pending' }, data })
    if (count > 0) await audit(tx, actor, 'proposal.rejected', id)
    else if ((await tx.editProposal.count({ where: { id, status: 'rejected' } })) === 0) throw notPending()
  })
}

async function ownProposal(actor: Actor, id: string): Promise<EditProposal> {
  const where = { id: lookupKey(id), conversation: { userId: actor.id ?? '' } }
  const proposal = await db().editProposal.findFirst({ where })
  if (proposal) return proposal
  throw new AppError('proposal-not-found', { en: 'You have no such proposal.', zh: '该修改建议不存在。' })
}

function notPending(): AppError {
  return new AppError('proposal-not-pending', {
    en: 'This proposal has been accepted, rejected or replaced in the meantime.',
    zh: '该修改建议已被接受、拒绝或取代。',
  })
}
