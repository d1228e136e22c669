'use server'

import { refresh } from 'next/cache'
import { redirect } from 'next/navigation'
import { asRole, perform } from '@/app/_shared/action'
import { RUNS } from '@/app/api/_operations/runs'
import { EDITING, WORKFLOWS } from '@/app/api/_operations/workflows'
import type { Outcome } from '@/components/ui/outcome'
import type { JsonObject } from '@/lib/base/json'
import { createFromTemplate } from '@/lib/engine/library/built-ins'

const open = (id: string): never => redirect(`/workflows/${encodeURIComponent(id)}`)

export async function createAction(choice: unknown): Promise<Outcome> {
  return asRole('editor', async (actor) => open((await createFromTemplate(actor, choice)).id))
}

export async function duplicateAction(id: string): Promise<Outcome> {
  return perform(WORKFLOWS.duplicateWorkflow, { id, body: {} }, (copy) => open(copy.id))
}

export async function setArchivedAction(id: string, archived: boolean): Promise<Outcome> {
  return perform(WORKFLOWS.archiveWorkflow, { id, body: { archived } }, refresh)
}

export async function restoreAction(id: string, revision: number, baseRevision: number): Promise<Outcome> {
  return perform(EDITING.restoreRevision, { id, body: { revision, baseRevision } }, () => open(id))
}

export async function runAction(workflowId: string, input: JsonObject): Promise<Outcome> {
  return perform(RUNS.startRun, { body: { workflowId, input } }, (id) => redirect(`/runs/${id}`))
}
