'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { deleteGroup, saveGroup } from '@/lib/platform/accounts/groups'

export async function saveGroupAction(id: unknown, input: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await saveGroup(actor, parseWith(plainLine.nullable(), id), input)
    refresh()
  })
}

export async function deleteGroupAction(id: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await deleteGroup(actor, parseWith(plainLine, id))
    refresh()
  })
}
