'use server'

import { refresh } from 'next/cache'
import { redirect } from 'next/navigation'
import { z } from 'zod'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { createFromTemplate } from '@/lib/engine/library/built-ins'
import { restoreRevision } from '@/lib/engine/library/history'
import { duplicateWorkflow, setArchived } from '@/lib/engine/library/workflows'
import { startRun } from '@/lib/engine/runs/start-run'

const choiceSchema = z.object({ template: z.string(), name: z.string() })
const open = (id: string): never => redirect(`/workflows/${encodeURIComponent(id)}`)

export async function createAction(choice: unknown): Promise<Outcome> {
  return asRole('editor', async (actor) =>
    open((await createFromTemplate(actor, parseWith(choiceSchema, choice))).id),
  )
}

export async function duplicateAction(id: string): Promise<Outcome> {
  return asRole('editor', async (actor) =>
    open((await duplicateWorkflow(actor, parseWith(plainLine, id))).id),
  )
}

export async function setArchivedAction(id: string, archived: boolean): Promise<Outcome> {
  return asRole('editor', async (actor) => {
    await setArchived(actor, parseWith(plainLine, id), parseWith(z.boolean(), archived))
    refresh()
  })
}

export async function restoreAction(id: string, revision: number, baseRevision: number): Promise<Outcome> {
  return asRole('editor', async (actor) => {
    await restoreRevision(
      actor,
      parseWith(plainLine, id),
      parseWith(z.int32(), revision),
      parseWith(z.int32(), baseRevision),
    )
    open(id)
  })
}

export async function runAction(id: string, input: JsonObject): Promise<Outcome> {
  return asRole('analyst', async (actor) => {
    redirect(`/runs/${await startRun(actor, parseWith(plainLine, id), input)}`)
  })
}
