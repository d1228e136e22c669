import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { notFound } from '@/lib/base/not-found'
import { db, type Transaction } from '@/lib/platform/db/client'

export interface WorkflowState {
  revision: number
  publishedRevision: number | null
  shippedRevision: number | null
  archived: boolean
}

export async function findWorkflow(id: string, tx: Transaction = db()): Promise<WorkflowState> {
  const workflow = await tx.workflow.findUnique({
    where: { id: lookupKey(id) },
    select: { revision: true, publishedRevision: true, shippedRevision: true, archived: true },
  })
  if (workflow) return workflow
  throw notFound('workflow-not-found', { en: 'workflow', zh: '工作流' }, id)
}

/** Writers of one workflow take turns. It also works for a workflow that does not exist yet. */
export async function lockWorkflow(tx: Transaction, id: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha:workflow'), hashtext(${lookupKey(id)}))`
}

/** Reads the workflow under its lock, so that its state holds until the commit. */
export function withWorkflow<Result>(
  id: string,
  change: (tx: Transaction, workflow: WorkflowState) => Promise<Result>,
): Promise<Result> {
  return db().$transaction(async (tx) => {
    await lockWorkflow(tx, id)
    return change(tx, await findWorkflow(id, tx))
  })
}

export function requireUnarchived({ archived }: WorkflowState): void {
  if (!archived) return
  throw new AppError('archived', {
    en: 'This workflow is archived. Take it out of the archive to change or run it.',
    zh: '此工作流已归档。如需修改或运行，请先取消归档。',
  })
}

export function requireRevision({ revision: newest }: WorkflowState, revision: number): void {
  if (Number.isInteger(revision) && revision >= 1 && revision <= newest) return
  throw new AppError('revision-not-found', {
    en: `There is no revision ${revision}; the newest is ${newest}.`,
    zh: `版本 ${revision} 不存在，最新版本为 ${newest}。`,
  })
}

/** A change that is based on a revision which never was cannot be checked against the others. */
export function requireBase({ revision }: WorkflowState, baseRevision: number): void {
  if (Number.isInteger(baseRevision) && baseRevision >= 1 && baseRevision <= revision) return
  throw new AppError(
    'unknown-revision',
    {
      en: `The change is based on revision ${baseRevision}, which does not exist; the newest is ${revision}. Nothing was changed.`,
      zh: `本次修改基于版本 ${baseRevision}，但该版本不存在，最新版本为 ${revision}。未作任何修改。`,
    },
    { details: { revision } },
  )
}
