'use server'

import { headers } from 'next/headers'
import { redirect } from 'next/navigation'
import { z } from 'zod'
import { asAnyone, asRole, perform } from '@/app/_shared/action'
import { NOTICES } from '@/app/api/_operations/notices'
import type { Outcome } from '@/components/ui/outcome'
import { parseWith } from '@/lib/base/parse-with'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { signOut } from '@/lib/platform/accounts/sessions'
import { addNotice, type NewNotice } from '@/lib/triage/notices/notices'
import { startTriage } from '@/lib/triage/runs/start-triage'

const triageSchema = z.object({
  text: z.string(),
  notice: z.unknown().optional(),
  inventoryIds: z.array(z.string()).optional(),
})

export async function startTriageAction(input: unknown): Promise<Outcome> {
  return asRole('analyst', async (actor) => {
    const runId = await startTriage(actor, parseWith(triageSchema, input))
    // With local intelligence the page then opens on its first question.
    await waitForRun(runId, 1)
    redirect(`/runs/${runId}`)
  })
}

export async function readPastedAction(text: unknown): Promise<Outcome<NewNotice>> {
  return asRole('analyst', (actor) =>
    addNotice(actor, { fileName: null, bytes: Buffer.from(parseWith(z.string(), text)) }),
  )
}

export async function startNoticeAction(id: string, body: unknown): Promise<Outcome> {
  return perform(NOTICES.startNotice, { id, body }, async ({ runIds }) => {
    await Promise.all(runIds.slice(0, 5).map((runId) => runId && waitForRun(runId, 1)))
    redirect(`/notices/${id}`)
  })
}

export async function signOutAction(): Promise<Outcome> {
  return asAnyone(async () => {
    await signOut(await headers())
    redirect('/sign-in')
  })
}
