'use server'

import { z } from 'zod'
import { changeAs } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { renameUser, setActive } from '@/lib/platform/accounts/users'

export async function renameUserAction(userId: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => renameUser(actor, parseWith(plainLine, userId), input))
}

export async function setActiveAction(userId: unknown, active: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) =>
    setActive(actor, parseWith(plainLine, userId), parseWith(z.boolean(), active)),
  )
}
