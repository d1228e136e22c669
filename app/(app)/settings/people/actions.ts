'use server'

import { refresh } from 'next/cache'
import { z } from 'zod'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { renameUser, setActive } from '@/lib/platform/accounts/users'

export async function renameUserAction(userId: unknown, input: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await renameUser(actor, parseWith(plainLine, userId), input)
    refresh()
  })
}

export async function setActiveAction(userId: unknown, active: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await setActive(actor, parseWith(plainLine, userId), parseWith(z.boolean(), active))
    refresh()
  })
}
