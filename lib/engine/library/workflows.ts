import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional, plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { type Definition, readDefinition } from '@/lib/workflow/definition'
import { nameOf } from '@/lib/workflow/translations'
import { type Problem, refuseErrors } from '@/lib/workflow/validate/problem'
import type { Setup } from '@/lib/workflow/validate/setup'
import { validate } from '@/lib/workflow/validate/validate'
import { brokenTriggers } from './broken-triggers'
import { fileTriggers, withoutInlineKeys } from './file-triggers'
import { appendDefinition, keepSnapshot, loadRevision } from './revisions'
import { findWorkflow, requireRevision, requireUnarchived, withWorkflow } from './store'
import {
  addTrigger,
  checkTriggerCount,
  copiesOfTriggers,
  type NewTrigger,
  withTimeZone,
} from './trigger-rows'

export interface WorkflowDraft {
  id: string
  revision: number
  publishedRevision: number | null
  archived: boolean
  builtIn: boolean
  definition: Definition
}

export interface StoredWorkflow extends WorkflowDraft {
  problems: Problem[]
}

const CREATED: Phrase = { en: 'Created', zh: '创建' }

const nameSchema = z.object({ name: optional(plainLine) })

/**
 * Stores a workflow file as the first revision of a new draft, which may hold errors. Its triggers,
 * or `triggers` in their place, are added disabled.
 */
export async function createWorkflow(
  actor: Actor,
  file: unknown,
  setup?: Setup,
  summary = CREATED,
  triggers?: NewTrigger[],
): Promise<StoredWorkflow> {
  requireRole(actor, 'editor')
  const given = readDefinition(file)
  const added = triggers ?? fileTriggers(given)
  checkTriggerCount(added.length)
  const zoned = await Promise.all(
    added.map(async (each) => ({ ...each, settings: await withTimeZone(each.settings) })),
  )
  const definition = withoutInlineKeys(given)
  const problems = validate(definition, setup)
  const id = await db().$transaction(async (tx) => {
    const workflow = await tx.workflow.create({ data: { revision: 1 }, select: { id: true } })
    await appendDefinition(tx, workflow.id, actor, null, { definition, summary })
    await audit(tx, actor, 'workflow.created', workflow.id)
    for (const trigger of zoned) await addTrigger(tx, actor, workflow.id, trigger)
    return workflow.id
  })
  return { id, revision: 1, publishedRevision: null, archived: false, builtIn: false, definition, problems }
}

/** The newest revision, for a caller that does not need it validated. */
export async function getDraft(id: string): Promise<WorkflowDraft> {
  const { shippedRevision, ...state } = await findWorkflow(id)
  return {
    id,
    ...state,
    builtIn: shippedRevision !== null,
    definition: await definitionAt(id, state.revision),
  }
}

export async function getWorkflow(id: string, setup?: Setup): Promise<StoredWorkflow> {
  const draft = await getDraft(id)
  return { ...draft, problems: validate(draft.definition, setup) }
}

/** Publishes `revision`, whatever has been edited since; without one, the newest. Returns that revision. */
export async function publishWorkflow(
  actor: Actor,
  id: string,
  revision?: number,
  setup?: Setup,
): Promise<StoredWorkflow> {
  requireRole(actor, 'editor')
  return withWorkflow(id, async (tx, workflow) => {
    requireUnarchived(workflow)
    const publishedRevision = revision ?? workflow.revision
    requireRevision(workflow, publishedRevision)
    const loaded = await loadRevision(id, publishedRevision, tx)
    const problems = [
      ...validate(loaded.definition, setup),
      ...(await brokenTriggers(id, publishedRevision, tx)),
    ]
    refuseErrors(problems)
    await keepSnapshot(tx, id, loaded)
    await tx.workflow.updateMany({ where: { id }, data: { publishedRevision } })
    await audit(tx, actor, 'workflow.published', id, { revision: publishedRevision })
    return {
      id,
      revision: publishedRevision,
      publishedRevision,
      archived: false,
      builtIn: workflow.shippedRevision !== null,
      definition: loaded.definition,
      problems,
    }
  })
}

/** What a new run gets. */
export async function getPublished(
  id: string,
  tx: Transaction = db(),
): Promise<{ revision: number; definition: Definition }> {
  const revision = await publishedRevisionOf(id, tx)
  return { revision, definition: await definitionAt(id, revision, tx) }
}

export async function publishedRevisionOf(id: string, tx: Transaction = db()): Promise<number> {
  const workflow = await findWorkflow(id, tx)
  requireUnarchived(workflow)
  if (workflow.publishedRevision !== null) return workflow.publishedRevision
  const name = nameOf(await definitionAt(id, workflow.revision, tx))
  throw new AppError('not-published', {
    en: `The workflow “${name.en}” has not been published.`,
    zh: `工作流“${name.zh}”尚未发布。`,
  })
}

/** For a revision that is known to exist. */
export async function definitionAt(
  workflowId: string,
  revision: number,
  tx: Transaction = db(),
): Promise<Definition> {
  return (await loadRevision(workflowId, revision, tx)).definition
}

/** Copies the newest revision into a new draft with a history of its own, and its triggers as they now are, disabled. */
export async function duplicateWorkflow(
  actor: Actor,
  id: string,
  name?: string | null,
  setup?: Setup,
): Promise<StoredWorkflow> {
  requireRole(actor, 'editor')
  const { definition, revision } = await getDraft(id)
  const { en, zh } = nameOf(definition)
  const copy = { ...definition, name: `${en} (copy)`, nameI18n: { zh: `${zh}（副本）` } }
  const summary = { en: `Copied from revision ${revision} of “${en}”`, zh: `复制自“${zh}”的版本 ${revision}` }
  return createWorkflow(actor, withName(copy, name), setup, summary, await copiesOfTriggers(id))
}

/** An archived workflow takes no edits and no new runs. Runs under way go on. */
export async function setArchived(actor: Actor, id: string, archived: boolean): Promise<void> {
  requireRole(actor, 'editor')
  await withWorkflow(id, async (tx, workflow) => {
    if (workflow.archived === archived) return
    if (archived && workflow.shippedRevision !== null) {
      throw new AppError('built-in', {
        en: 'A built-in workflow cannot be archived: the home page and the command line start it.',
        zh: '内置工作流不能归档：首页和命令行依赖它发起排查。',
      })
    }
    await tx.workflow.updateMany({ where: { id }, data: { archived } })
    await audit(tx, actor, archived ? 'workflow.archived' : 'workflow.unarchived', id)
  })
}

/** A typed name stands in every language, so the old name's translations go. A blank one changes nothing. */
export function withName(definition: Definition, typed: unknown): Definition {
  const { name } = parseWith(nameSchema, { name: typed })
  if (name === null) return definition
  const { nameI18n: _translations, nameCn: _chinese, ...rest } = definition
  return { ...rest, name }
}
