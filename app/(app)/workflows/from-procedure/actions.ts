'use server'

import { redirect } from 'next/navigation'
import { asRole, perform } from '@/app/_shared/action'
import { PLANS } from '@/app/api/_operations/assistant'
import type { Outcome } from '@/components/ui/outcome'
import { createDraft } from '@/lib/assistant/plan/create-draft'
import type { makePlan } from '@/lib/assistant/plan/make-plan'

export async function planAction(body: unknown): Promise<Outcome<Awaited<ReturnType<typeof makePlan>>>> {
  return perform(PLANS.makePlan, { body })
}

export async function draftFromPlanAction(plan: unknown): Promise<Outcome> {
  return asRole('editor', async (actor) => redirect(`/workflows/${(await createDraft(actor, plan)).id}`))
}
