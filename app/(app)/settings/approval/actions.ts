'use server'

import { changeAs } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setSelfApproval } from '@/lib/report/editions/review'

export async function setSelfApprovalAction(allowed: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setSelfApproval(actor, allowed))
}
