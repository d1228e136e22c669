import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { db } from '@/lib/platform/db/client'
import { definitionAt } from './workflows'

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
