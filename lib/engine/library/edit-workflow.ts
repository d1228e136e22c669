import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { parseWith, rule } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import { checkSize, type Definition } from '@/lib/workflow/definition'
import { applyOps, readOps } from '@/lib/workflow/edits/apply'
import { footprintOf } from '@/lib/workflow/edits/footprint'
import type { Op } from '@/lib/workflow/edits/ops'
import type { Problem } from '@/lib/workflow/validate/problem'
import type { Setup } from '@/lib/workflow/validate/setup'
import { validate } from '@/lib/workflow/validate/validate'
import { refuseInlineKeys } from './file-triggers'
import { checkFreshness, digestOps, spendHold } from './freshness'
import { appendEdit, authorKeyOf, loadRevision, storedRevision } from './revisions'
import { requireBase, requireUnarchived, withWorkflow } from './store'
import { definitionAt } from './workflows'

const label = z
  .string()
  .regex(
    /^[^\p{Cc}\p{Cs}]{1,200}$/u,
    rule({ en: 'must be 1 to 200 printable characters', zh: '须为 1 至 200 个可打印字符' }),
  )

export const editSchema = z.object({
  baseRevision: z.int(),
  ops: z.unknown().optional(),
  editId: label.nullish(),
  holdToken: label.or(z.literal('')).nullish(),
  seenRevisions: z.array(z.int()).nullish(),
})

export interface EditReply {
  revision: number
  problems: Problem[]
}

type Saved = Omit<EditReply, 'problems'> & { definition: Definition }

/**
 * Stores `{baseRevision, ops, editId?, holdToken?, seenRevisions?}` as the next revision. An edit
 * that clashes with changes since its base throws `held`, whose details are a `Held`. A writer
 * that has `merged` those itself is refused on any old base instead, and says if it wrote over one.
 */
export async function editWorkflow(
  actor: Actor,
  id: string,
  edit: unknown,
  setup?: Setup,
  merged?: { overrides: boolean },
): Promise<EditReply> {
  requireRole(actor, 'editor')
  const { baseRevision, editId = null, holdToken, seenRevisions, ...rest } = parseWith(editSchema, edit)
  const ops = readOps(rest.ops)
  refuseInlineKeys(ops)
  const authorKey = authorKeyOf(actor)
  const outcome = await withWorkflow(id, async (tx, workflow): Promise<Saved | { held: AppError }> => {
    const earlier = editId && (await findEarlier(tx, { workflowId: id, authorKey, editId }, ops))
    if (earlier) return earlier
    requireUnarchived(workflow)
    if (merged && baseRevision !== workflow.revision) throw stale(baseRevision)
    requireBase(workflow, baseRevision)
    const head = await loadRevision(id, workflow.revision, tx)
    const footprint = footprintOf(head.definition, ops)
    const freshness = await checkFreshness(tx, {
      workflowId: id,
      authorKey,
      baseRevision,
      revision: head.revision,
      ops,
      footprint,
      holdToken: holdToken || null,
      seenRevisions: seenRevisions ?? [],
    })
    // Returned, not thrown, so that the hold's token is committed.
    if ('held' in freshness) return freshness
    const result = applyOps(head.definition, ops)
    checkSize(result)
    const revision = await appendEdit(tx, id, actor, head, { ops, result, footprint, editId })
    if (freshness.spends) await spendHold(tx, freshness.spends, revision)
    const action = freshness.spends || merged?.overrides ? 'workflow.overridden' : 'workflow.edited'
    await audit(tx, actor, action, id, { revision, baseRevision })
    return { revision, definition: result }
  })
  if ('held' in outcome) throw outcome.held
  // After the commit, so that other writers do not wait for the validator.
  const { definition, ...reply } = outcome
  return { ...reply, problems: validate(definition, setup) }
}

function stale(baseRevision: number): AppError {
  return new AppError('stale-revision', {
    en: `The workflow has changed since revision ${baseRevision}.`,
    zh: `工作流在版本 ${baseRevision} 之后又有修改。`,
  })
}

async function findEarlier(
  tx: Transaction,
  key: { workflowId: string; authorKey: string; editId: string },
  ops: Op[],
): Promise<Saved | null> {
  const earlier = await tx.workflowRevision.findUnique({
    where: { workflowId_authorKey_editId: key },
    select: { revision: true, opsJson: true },
  })
  if (!earlier) return null
  if (digestOps(storedRevision.ops.read(earlier.opsJson) ?? []) !== digestOps(ops))
    throw new AppError('edit-id-reused', {
      en: `This editId was used for other operations, in revision ${earlier.revision}. Nothing was saved; send the edit with a new one.`,
      zh: `该 editId 已用于版本 ${earlier.revision} 的其他操作。本次未保存，请换一个后重新提交。`,
    })
  return { revision: earlier.revision, definition: await definitionAt(key.workflowId, earlier.revision, tx) }
}
