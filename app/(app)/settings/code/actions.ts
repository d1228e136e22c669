'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setPythonSettings } from '@/lib/platform/sandbox/settings'
import { pythonStatus } from '@/lib/platform/sandbox/status'

export async function setPythonAction(input: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await setPythonSettings(actor, input)
    refresh()
  })
}

export async function checkPythonAction(): Promise<Outcome> {
  return asRole('admin', async () => {
    await pythonStatus({ fresh: true })
    refresh()
  })
}
