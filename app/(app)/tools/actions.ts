'use server'

import { perform } from '@/app/_shared/action'
import { TRIALS } from '@/app/api/_operations/workflows'
import type { Outcome } from '@/components/ui/outcome'
import { isObject } from '@/lib/base/json'
import type { Trial } from '@/lib/engine/runs/trials'

export async function tryToolAction(trial: unknown): Promise<Outcome<Trial>> {
  return perform(TRIALS.tryTool, { name: isObject(trial) ? trial.name : undefined, body: trial })
}
