'use server'

import { changeAs } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { deleteGroup, saveGroup } from '@/lib/platform/accounts/groups'

export async function saveGroupAction(id: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => saveGroup(actor, parseWith(plainLine.nullable(), id), input))
}

export async function deleteGroupAction(id: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => deleteGroup(actor, parseWith(plainLine, id)))
}
