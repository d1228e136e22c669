import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { db } from '@/lib/platform/db/client'
import type { WorkflowSetup } from '@/lib/workflow/validate/setup'
import { definitionAt } from './workflows'

type Callee = Pick<WorkflowSetup, 'fileId' | 'inputs'>

/** Asked for with every edit. A revision never changes, so each is read once. */
const known = new Map<string, { revision: number; callee: Callee }>()

/** What a node that calls this revision needs to know of it. */
export async function calleeAt(id: string, revision: number): Promise<Callee> {
  const before = known.get(id)
  if (before?.revision === revision) return before.callee
  const { id: fileId, inputs } = await definitionAt(id, revision)
  const callee = {
    ...(typeof fileId === 'string' && { fileId }),
    inputs: (inputs ?? []).map(({ key, required = false }) => ({ key, required })),
  }
  known.set(id, { revision, callee })
  return callee
}

/** A Flocks file names the workflow that it calls by the `id` in that one's file, which is not its id here. */
export async function calledWorkflowId(named: string): Promise<string> {
  if (await db().workflow.count({ where: { id: lookupKey(named) } })) return named
  // A published revision is stored whole. The text may also be a node's id, so the definition decides.
  const candidates = await db().$queryRaw<{ id: string; revision: number }[]>`
    SELECT workflow.id, published.revision FROM "Workflow" workflow
    JOIN "WorkflowRevision" published ON "workflowId" = workflow.id AND published.revision = "publishedRevision"
    WHERE NOT archived AND strpos("definitionJson", ${`"id":${JSON.stringify(named)}`}) > 0`
  const ids: string[] = []
  for (const { id, revision } of candidates) if ((await definitionAt(id, revision)).id === named) ids.push(id)
  if (ids.length <= 1) return ids[0] ?? named
  throw new AppError('ambiguous-workflow', {
    en: `${ids.length} published workflows have the id “${named}” in their files. Archive all but one, or choose one in the node.`,
    zh: `有 ${ids.length} 个已发布工作流的文件使用了 id“${named}”。请只保留一个并归档其余，或在节点中选定一个。`,
  })
}
