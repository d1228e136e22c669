'use server'

import { refresh } from 'next/cache'
import { redirect } from 'next/navigation'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import type { Actor } from '@/lib/platform/accounts/roles'
import { discardEdition, prepareEdition, writeEdition } from '@/lib/report/editions/draft'
import { issueEdition } from '@/lib/report/editions/issue'
import { decideEdition, submitEdition } from '@/lib/report/editions/review'

function step(
  work: (actor: Actor, id: string, input: unknown) => Promise<void>,
  id: unknown,
  input: unknown,
): Promise<Outcome> {
  return asRole('analyst', async (actor) => {
    await work(actor, parseWith(plainLine, id), input)
    refresh()
  })
}

export async function prepareEditionAction(runId: string): Promise<Outcome> {
  return asRole('analyst', async (actor) =>
    redirect(`/reports/${await prepareEdition(actor, parseWith(plainLine, runId))}`),
  )
}

export async function writeEditionAction(id: string, input: unknown): Promise<Outcome> {
  // Also after a refusal, so that the page can show the wording that was in the way.
  return asRole('analyst', (actor) => writeEdition(actor, parseWith(plainLine, id), input).finally(refresh))
}

export async function submitEditionAction(id: string, input: unknown): Promise<Outcome> {
  return step(submitEdition, id, input)
}

export async function decideEditionAction(id: string, input: unknown): Promise<Outcome> {
  return step(decideEdition, id, input)
}

export async function issueEditionAction(id: string, input: unknown): Promise<Outcome> {
  return step(issueEdition, id, input)
}

export async function discardEditionAction(id: string, input: unknown): Promise<Outcome> {
  return asRole('analyst', async (actor) =>
    redirect(`/runs/${await discardEdition(actor, parseWith(plainLine, id), input)}?tab=report`),
  )
}
