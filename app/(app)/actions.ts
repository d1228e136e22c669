'use server'

import { headers } from 'next/headers'
import { redirect } from 'next/navigation'
import { z } from 'zod'
import { asAnyone, asUser } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { signOut } from '@/lib/accounts/sessions'
import { parseWith } from '@/lib/base/parse-with'
import { waitForRun } from '@/lib/runs/get-run'
import { startTriage } from '@/lib/runs/start-run'

const triageSchema = z.object({ text: z.string(), notice: z.unknown().optional() })

export async function startTriageAction(input: unknown): Promise<Outcome> {
  return asUser(async (actor) => {
    const runId = await startTriage(actor, parseWith(triageSchema, input))
    // With local intelligence the page then opens on its first question.
    await waitForRun(runId, 1)
    redirect(`/runs/${runId}`)
  })
}

export async function signOutAction(): Promise<Outcome> {
  return asAnyone(async () => {
    await signOut(await headers())
    redirect('/sign-in')
  })
}
