'use server'

import { changeAs } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setRetention } from '@/lib/triage/runs/retention'

export async function setRetentionAction(input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setRetention(actor, input))
}
