'use server'

import { changeAs } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setPythonSettings } from '@/lib/platform/sandbox/settings'
import { pythonStatus } from '@/lib/platform/sandbox/status'

export async function setPythonAction(input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setPythonSettings(actor, input))
}

export async function checkPythonAction(): Promise<Outcome> {
  return changeAs('admin', () => pythonStatus({ fresh: true }))
}
