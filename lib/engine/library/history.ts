import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Definition } from '@/lib/workflow/definition'
import { opSchema } from '@/lib/workflow/edits/ops'
import { appendDefinition, loadRevision, storedRevision } from './revisions'
import { findWorkflow, requireBase, requireRevision, requireUnarchived, withWorkflow } from './store'
import { definitionAt } from './workflows'

export const REVISIONS_PER_PAGE = 50
/** Further behind than this, a reader is given the newest changes and the definition. */
export const MOST_CHANGES = 100

/** For a revision from before summaries were stored. */
const STORED: Phrase = { en: 'Stored', zh: '保存' }

export const revisionChangeSchema = z.object({
  revision: z.number(),
  author: z.string(),
  at: z.string(),
  editId: z.string().nullable(),
  /** `null` when the whole definition was replaced: created, restored or updated by a release. */
  ops: z.array(opSchema).nullable(),
  summary: phraseSchema,
})
export type Change = z.infer<typeof revisionChangeSchema>

export interface News {
  revision: number
  publishedRevision: number | null
  archived: boolean
  /** The oldest first. */
  changes: Change[]
  /** Given when applying `changes` would not lead to it. */
  definition?: Definition
}

/** Editors poll this. While nothing is new it reads one row. */
export async function changesSince(id: string, after: number): Promise<News> {
  const { revision, publishedRevision, archived } = await findWorkflow(id)
  const state = { revision, publishedRevision, archived }
  if (after === revision) return { ...state, changes: [] }
  const changes = await readChanges(db(), id, latestBetween(after, revision))
  const replayable = changes.length === revision - after && changes.every(({ ops }) => ops !== null)
  return { ...state, changes, ...(!replayable && { definition: await definitionAt(id, revision) }) }
}

/** The newest first. */
export async function listRevisions(id: string, page = 1): Promise<{ items: Change[]; total: number }> {
  const { revision: total } = await findWorkflow(id)
  const newest = total - (Math.max(page, 1) - 1) * REVISIONS_PER_PAGE
  const changes = await readChanges(db(), id, latestBetween(0, newest, REVISIONS_PER_PAGE))
  return { items: changes.reverse(), total }
}

export async function getRevision(
  id: string,
  revision: number,
): Promise<Change & { definition: Definition }> {
  requireRevision(await findWorkflow(id), revision)
  const [[change], definition] = await Promise.all([
    readChanges(db(), id, [revision]),
    definitionAt(id, revision),
  ])
  return { ...(change as Change), definition }
}

/** Stores an old definition as a new revision. `baseRevision` is the newest that the person has seen. */
export async function restoreRevision(
  actor: Actor,
  id: string,
  revision: number,
  baseRevision: number,
): Promise<{ revision: number }> {
  requireRole(actor, 'editor')
  return withWorkflow(id, async (tx, workflow) => {
    requireUnarchived(workflow)
    requireRevision(workflow, revision)
    requireBase(workflow, baseRevision)
    if (baseRevision < workflow.revision) {
      throw new AppError(
        'stale-revision',
        {
          en: `The workflow has changed since revision ${baseRevision}, and restoring would undo that. Look at the changes, then restore again.`,
          zh: `工作流在版本 ${baseRevision} 之后又有修改，恢复会撤销这些修改。请查看后再恢复。`,
        },
        {
          details: {
            revision: workflow.revision,
            unseen: await readChanges(tx, id, latestBetween(baseRevision, workflow.revision)),
          },
        },
      )
    }
    const written = await appendDefinition(tx, id, actor, await loadRevision(id, workflow.revision, tx), {
      definition: await definitionAt(id, revision, tx),
      summary: { en: `Restored revision ${revision}`, zh: `恢复到版本 ${revision}` },
    })
    await audit(tx, actor, 'workflow.restored', id, { revision: written, from: revision })
    return { revision: written }
  })
}

/** The oldest first. */
export async function readChanges(
  tx: Transaction,
  workflowId: string,
  revisions: number[],
): Promise<Change[]> {
  const rows = await tx.workflowRevision.findMany({
    where: { workflowId, revision: { in: revisions } },
    orderBy: { revision: 'asc' },
    select: {
      revision: true,
      authorName: true,
      createdAt: true,
      editId: true,
      opsJson: true,
      summaryJson: true,
    },
  })
  return rows.map((row) => ({
    revision: row.revision,
    author: row.authorName,
    at: row.createdAt.toISOString(),
    editId: row.editId,
    ops: storedRevision.ops.read(row.opsJson),
    summary: storedRevision.summary.readOrSkip(row.summaryJson) ?? STORED,
  }))
}

function latestBetween(after: number, newest: number, most = MOST_CHANGES): number[] {
  return Array.from({ length: Math.max(Math.min(newest - after, most), 0) }, (_, back) => newest - back)
}
