'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { deleteSecret, setSecret } from '@/lib/platform/secrets/secrets'

export async function setSecretAction(name: unknown, change: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await setSecret(actor, name, change)
    refresh()
  })
}

export async function deleteSecretAction(name: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await deleteSecret(actor, parseWith(plainLine, name))
    refresh()
  })
}
