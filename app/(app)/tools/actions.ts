'use server'

import { z } from 'zod'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { parseWith } from '@/lib/base/parse-with'
import { type Trial, tryTool } from '@/lib/engine/runs/trials'

const trialSchema = z.object({
  name: z.string(),
  args: z.record(z.string(), z.unknown()),
  subject: z.string().optional(),
})

export async function tryToolAction(trial: unknown): Promise<Outcome<Trial>> {
  return asRole('editor', (actor) => tryTool(actor, parseWith(trialSchema, trial)))
}
