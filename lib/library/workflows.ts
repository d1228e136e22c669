import { type Actor, requireRole } from '@/lib/accounts/roles'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { audit } from '@/lib/db/audit'
import { db, type Transaction } from '@/lib/db/client'
import { fromJson } from '@/lib/db/json'
import { type Definition, readDefinition } from '@/lib/workflow/definition'
import { type Problem, refuseErrors } from '@/lib/workflow/validate/problem'
import { validate } from '@/lib/workflow/validate/validate'

export interface StoredWorkflow {
  id: string
  revision: number
  publishedRevision: number | null
  definition: Definition
  problems: Problem[]
}

/** Stores a workflow file as the first revision of a new draft, which may hold errors. */
export async function createWorkflow(actor: Actor, file: unknown): Promise<StoredWorkflow> {
  requireRole(actor, 'editor')
  const definition = readDefinition(file)
  const { id } = await db().$transaction(async (tx) => {
    const first = { revision: 1, definitionJson: JSON.stringify(definition), authorName: actor.name }
    const workflow = await tx.workflow.create({ data: { revision: 1, revisions: { create: first } } })
    await audit(tx, actor, 'workflow.created', workflow.id)
    return workflow
  })
  return { id, revision: 1, publishedRevision: null, definition, problems: validate(definition) }
}

export async function getWorkflow(id: string, tx: Transaction = db()): Promise<StoredWorkflow> {
  const { revision, publishedRevision } = await findWorkflow(id, tx)
  const definition = await definitionAt(id, revision, tx)
  return { id, revision, publishedRevision, definition, problems: validate(definition) }
}

export async function publishWorkflow(actor: Actor, id: string): Promise<StoredWorkflow> {
  requireRole(actor, 'editor')
  return db().$transaction(async (tx) => {
    await lockWorkflow(tx, id)
    const workflow = await getWorkflow(id, tx)
    refuseErrors(workflow.problems)
    await tx.workflow.update({ where: { id }, data: { publishedRevision: workflow.revision } })
    await audit(tx, actor, 'workflow.published', id, { revision: workflow.revision })
    return { ...workflow, publishedRevision: workflow.revision }
  })
}

export async function getPublished(id: string): Promise<{ revision: number; definition: Definition }> {
  const { publishedRevision: revision } = await findWorkflow(id, db())
  if (revision !== null) return { revision, definition: await definitionAt(id, revision) }
  throw new AppError('conflict', 'not-published', {
    en: `The workflow “${id}” has not been published.`,
    zh: `工作流“${id}”尚未发布。`,
  })
}

export async function definitionAt(
  workflowId: string,
  revision: number,
  tx: Transaction = db(),
): Promise<Definition> {
  const stored = await tx.workflowRevision.findUniqueOrThrow({
    where: { workflowId_revision: { workflowId, revision } },
    select: { definitionJson: true },
  })
  return fromJson(stored.definitionJson)
}

/** Writers of one workflow take turns. It also works for a workflow that does not exist yet. */
export async function lockWorkflow(tx: Transaction, id: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha:workflow'), hashtext(${lookupKey(id)}))`
}

async function findWorkflow(
  id: string,
  tx: Transaction,
): Promise<{ revision: number; publishedRevision: number | null }> {
  const workflow = await tx.workflow.findUnique({ where: { id: lookupKey(id) } })
  if (workflow) return workflow
  throw new AppError('not-found', 'workflow-not-found', {
    en: `There is no workflow “${id}”.`,
    zh: `工作流“${id}”不存在。`,
  })
}
