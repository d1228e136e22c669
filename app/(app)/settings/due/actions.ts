'use server'

import { changeAs } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setDueDays } from '@/lib/triage/settings'

export async function setDueDaysAction(input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setDueDays(actor, input))
}
