import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional, plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import type { Definition } from '@/lib/workflow/definition'
import type { Setup } from '@/lib/workflow/validate/setup'
import { nameOf } from './card'
import { withWorkflow } from './store'
import { copiesOfTriggers } from './trigger-rows'
import { createWorkflow, getDraft, type StoredWorkflow } from './workflows'

const nameSchema = z.object({ name: optional(plainLine) })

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
