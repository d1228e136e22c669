import { z } from 'zod'
import { AppError, isAppError } from '@/lib/base/errors'
import { type JsonObject, jsonEqual } from '@/lib/base/json'
import { phraseSchema } from '@/lib/base/schemas'
import { refuseInlineKeys } from '@/lib/engine/library/file-triggers'
import { heldSchema } from '@/lib/engine/library/freshness'
import { findWorkflow, requireBase, requireUnarchived } from '@/lib/engine/library/store'
import { getDraft } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import type { ToolOffer } from '@/lib/platform/models/types'
import { checkSize, type Definition, nodeSchema } from '@/lib/workflow/definition'
import { applyOps, readOps } from '@/lib/workflow/edits/apply'
import { definitionDiffSchema, diffDefinitions } from '@/lib/workflow/edits/diff'
import { type Op, opSchema } from '@/lib/workflow/edits/ops'
import { nameOf } from '@/lib/workflow/translations'
import { problemSchema } from '@/lib/workflow/validate/problem'
import { validate } from '@/lib/workflow/validate/validate'
import { schemaForModel } from '../tools/agent-tool'
import { briefProblems } from '../tools/compact'
import { argumentsOf } from './calls'
import type { RunningTurn } from './running-turn'

const argumentsSchema = z.strictObject({
  workflowId: z.string(),
  baseRevision: z.int().describe('The stored revision that you last read.'),
  ops: z.unknown(),
})

/** Stands in for the tool that edits at once. It has no hold token: only the person overrides a hold. */
export const PROPOSE: ToolOffer = {
  name: 'workflow.edit',
  description:
    'Proposes operations on a draft to the person, who accepts or rejects them. Nothing is stored before that. Gives the stored revision and the problems that the workflow would have. A further call builds on the pending proposal, so send only the new operations, and keep each call small. To put a node between A and B: add_node, remove_edge A→B, and add_edge twice. "set" replaces whole top-level members; replace_text changes one exact passage of a text member.',
  schema: schemaForModel(argumentsSchema.extend({ ops: z.array(opSchema).min(1) })),
}

const previewSchema = z.object({
  name: phraseSchema,
  diff: definitionDiffSchema,
  problems: z.array(problemSchema),
  /** Those that the problems and the changed edges refer to, without their code. Release 0.1.0 kept none. */
  nodes: z.array(nodeSchema).optional(),
})
export type Preview = z.infer<typeof previewSchema>

export interface Proposed {
  proposalId: string
  stored: false
  storedRevision: number
  note: string
  problems: JsonObject[]
}

export const storedProposal = {
  ops: jsonColumn('EditProposal.opsJson', z.array(opSchema)),
  preview: jsonColumn('EditProposal.previewJson', previewSchema),
  hold: jsonColumn('EditProposal.holdJson', heldSchema),
}

export async function previewOf(before: Definition, ops: Op[]): Promise<Preview> {
  const after = applyOps(before, ops)
  checkSize(after)
  const problems = validate(after, await currentSetup())
  const diff = diffDefinitions(before, after)
  const edges = [...diff.edges.added, ...diff.edges.removed, ...diff.edges.changed.map((edge) => edge.after)]
  const named = new Set([
    ...edges.flatMap(({ from, to }) => [from, to]),
    ...problems.flatMap(({ nodeId, message }) => [nodeId, ...message.split(/[“”()]/)]),
  ])
  const nodes = after.nodes.filter(({ id }) => named.has(id)).map(({ code: _, ...node }) => node)
  return { name: nameOf(before), diff, problems, nodes }
}

/** A workflow has one pending proposal in a conversation. Building on it replaces it with one that holds both. */
export async function propose(actor: Actor, turn: RunningTurn, args: unknown): Promise<Proposed> {
  requireRole(actor, 'editor')
  const { workflowId, baseRevision, ...rest } = argumentsOf(PROPOSE.name, argumentsSchema, args)
  const added = readOps(rest.ops)
  refuseInlineKeys(added)
  const draft = await getDraft(workflowId)
  const workflow = await findWorkflow(workflowId)
  requireUnarchived(workflow)
  requireBase(workflow, baseRevision)
  const { conversationId } = turn.key
  const pending = await db().editProposal.findFirst({
    where: { conversationId, workflowId, status: 'pending' },
  })
  const earlier = pending ? storedProposal.ops.read(pending.opsJson) : []
  const soFar = await standing(turn, pending?.id, draft.definition, earlier)
  const repeated = jsonEqual(earlier.slice(-added.length), added)
  // Alone first, so that a refusal counts the operations as the model sent them.
  if (!repeated) applyOps(soFar, added)
  const ops = repeated ? earlier : [...earlier, ...added]
  const preview = await previewOf(draft.definition, ops)
  const proposalId = await turn.write(async (tx) => {
    if (pending) {
      const where = { id: pending.id, status: 'pending' }
      const { count } = await tx.editProposal.updateMany({ where, data: { status: 'superseded' } })
      if (count === 0) throw justDecided()
    }
    const { id } = await tx.editProposal.create({
      data: {
        conversationId,
        workflowId,
        // The older base, so that every change which either part has not seen can hold the edit.
        baseRevision: Math.min(baseRevision, pending?.baseRevision ?? baseRevision),
        opsJson: storedProposal.ops.write(ops),
        previewJson: storedProposal.preview.write(preview),
      },
    })
    await audit(tx, actor, 'proposal.made', id, { workflowId })
    return id
  })
  return {
    proposalId,
    stored: false,
    storedRevision: draft.revision,
    note: `Nothing is stored yet: the proposal, now ${ops.length} operations, waits for the person. Do not send it again.`,
    problems: briefProblems(preview.problems),
  }
}

/** The workflow with the pending operations. Once they no longer apply, they would block every further one. */
async function standing(
  turn: RunningTurn,
  id: string | undefined,
  stored: Definition,
  ops: Op[],
): Promise<Definition> {
  try {
    return applyOps(stored, ops)
  } catch (error) {
    if (!id || !isAppError(error)) throw error
    await turn.write((tx) =>
      tx.editProposal.updateMany({ where: { id, status: 'pending' }, data: { status: 'outdated' } }),
    )
    throw new AppError('proposal-outdated', {
      en: `The pending proposal no longer fits the workflow and is withdrawn. ${error.phrase.en} Read the workflow again, then propose the whole change.`,
      zh: `待定的修改建议已不适用于该工作流，现已撤回。${error.phrase.zh}需重新读取工作流并完整提出修改。`,
    })
  }
}

function justDecided(): AppError {
  return new AppError('proposal-decided', {
    en: 'The person has just decided on the pending proposal, so these operations were not added. Read the workflow again.',
    zh: '待定的修改建议刚刚已被处理，因此未追加这些操作。需重新读取工作流。',
  })
}
