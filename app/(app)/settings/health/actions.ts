'use server'

import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { forgetModelAnswers } from '@/lib/ops/health/service-checks'

export async function forgetResultsAction(): Promise<Outcome> {
  return asRole('admin', async () => forgetModelAnswers())
}
