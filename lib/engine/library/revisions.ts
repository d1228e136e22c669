import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import type { Author } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { type Definition, definitionSchema } from '@/lib/workflow/definition'
import { describeOps } from '@/lib/workflow/edits/describe'
import { opsBetween } from '@/lib/workflow/edits/diff'
import { Draft } from '@/lib/workflow/edits/draft'
import { footprintOf } from '@/lib/workflow/edits/footprint'
import { type Op, opSchema } from '@/lib/workflow/edits/ops'
import { cardColumns } from './card'

/** Reading a revision replays fewer edits than this. */
const EDITS_PER_SNAPSHOT = 100
/** Less than this is quick to replay, however small the workflow is. */
const CHEAP_REPLAY_LENGTH = 64 * 1024

export type Writer = Author & { email?: string | null }

export interface LoadedRevision {
  revision: number
  definition: Definition
  /** What had to be replayed on top of a snapshot, and that snapshot's length. */
  replayed: { edits: number; length: number; snapshotLength: number }
}

export const storedRevision = {
  definition: jsonColumn('WorkflowRevision.definitionJson', definitionSchema),
  ops: jsonColumn('WorkflowRevision.opsJson', z.array(opSchema)),
  replay: jsonColumn('WorkflowRevision.replayJson', z.array(opSchema)),
  footprint: jsonColumn('WorkflowRevision.footprintJson', z.array(z.string())),
  summary: jsonColumn('WorkflowRevision.summaryJson', phraseSchema),
}

/** The command line and the engine have no account. */
export function authorKeyOf({ id, email, name }: Writer): string {
  return id ?? email ?? name
}

export async function loadRevision(
  workflowId: string,
  revision: number,
  tx: Transaction = db(),
): Promise<LoadedRevision> {
  const [first, ...edits] = await tx.$queryRaw<{ revision: number; json: string }[]>`
    WITH snapshot AS (
      SELECT max(revision) AS revision FROM "WorkflowRevision"
      WHERE "workflowId" = ${workflowId} AND revision <= ${revision} AND "definitionJson" IS NOT NULL)
    SELECT revision, coalesce("definitionJson", "replayJson", "opsJson") AS json FROM "WorkflowRevision"
    WHERE "workflowId" = ${workflowId} AND revision BETWEEN (SELECT revision FROM snapshot) AND ${revision}
    ORDER BY revision`
  if (!first || first.revision + edits.length !== revision) {
    throw new Error(`The stored history of “${workflowId}” does not lead to revision ${revision}.`)
  }
  const length = edits.reduce((sum, { json }) => sum + json.length, 0)
  const replayed = { edits: edits.length, length, snapshotLength: first.json.length }
  const snapshot = storedRevision.definition.read(first.json)
  if (edits.length === 0) return { revision, definition: snapshot, replayed }
  const draft = new Draft(snapshot)
  for (const { json } of edits) for (const op of storedRevision.ops.read(json)) draft.apply(op)
  return { revision, definition: draft.definition(), replayed }
}

/** Stores an edit as the revision after `head`. The caller holds the workflow's lock. */
export async function appendEdit(
  tx: Transaction,
  workflowId: string,
  writer: Writer,
  head: LoadedRevision,
  edit: { ops: Op[]; result: Definition; footprint: string[]; editId: string | null },
): Promise<number> {
  const { ops, result, footprint, editId } = edit
  const opsJson = storedRevision.ops.write(ops)
  const renames = ops.some(({ op }) => op === 'rename_node')
  const replayJson = renames ? storedRevision.replay.write(opsBetween(head.definition, result)) : null
  const { edits, length, snapshotLength } = head.replayed
  const snapshot =
    edits + 1 >= EDITS_PER_SNAPSHOT ||
    length + (replayJson ?? opsJson).length > Math.max(snapshotLength, CHEAP_REPLAY_LENGTH)
  return append(tx, workflowId, writer, head.revision + 1, result, {
    opsJson,
    editId,
    footprintJson: storedRevision.footprint.write(footprint),
    summaryJson: storedRevision.summary.write(describeOps(ops)),
    ...(snapshot ? { definitionJson: storedRevision.definition.write(result) } : { replayJson }),
  })
}

/** Stores a whole definition as the revision after `head`, or as the first. */
export function appendDefinition(
  tx: Transaction,
  workflowId: string,
  writer: Writer,
  head: LoadedRevision | null,
  { definition, summary }: { definition: Definition; summary: Phrase },
): Promise<number> {
  const footprint = head && footprintOf(head.definition, opsBetween(head.definition, definition))
  return append(tx, workflowId, writer, (head?.revision ?? 0) + 1, definition, {
    definitionJson: storedRevision.definition.write(definition),
    footprintJson: storedRevision.footprint.write(footprint),
    summaryJson: storedRevision.summary.write(summary),
  })
}

/** For a revision that will be read often. */
export async function keepSnapshot(
  tx: Transaction,
  workflowId: string,
  { revision, definition, replayed }: LoadedRevision,
): Promise<void> {
  if (replayed.edits === 0) return
  const data = { definitionJson: storedRevision.definition.write(definition) }
  await tx.workflowRevision.updateMany({ where: { workflowId, revision }, data })
}

async function append(
  tx: Transaction,
  workflowId: string,
  writer: Writer,
  revision: number,
  definition: Definition,
  columns: Partial<
    Record<`${'definition' | 'ops' | 'replay' | 'footprint' | 'summary'}Json` | 'editId', string | null>
  >,
): Promise<number> {
  const data = { revision, ...cardColumns(workflowId, definition) }
  await tx.workflow.updateMany({ where: { id: workflowId }, data })
  await tx.workflowRevision.createMany({
    data: { workflowId, revision, authorKey: authorKeyOf(writer), authorName: writer.name, ...columns },
  })
  return revision
}
