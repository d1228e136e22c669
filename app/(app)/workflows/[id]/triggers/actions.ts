'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { changeTrigger, createTrigger, deleteTrigger, replaceKey } from '@/lib/engine/triggers/manage'
import type { TriggerView } from '@/lib/engine/triggers/schemas'
import type { Actor } from '@/lib/platform/accounts/roles'

export async function createTriggerAction(
  workflowId: unknown,
  trigger: unknown,
): Promise<Outcome<TriggerView>> {
  return asEditor(workflowId, (actor, id) => createTrigger(actor, id, trigger))
}

export async function changeTriggerAction(
  triggerId: unknown,
  change: unknown,
): Promise<Outcome<TriggerView>> {
  return asEditor(triggerId, (actor, id) => changeTrigger(actor, id, change))
}

export async function replaceTriggerKeyAction(
  triggerId: unknown,
  request: unknown,
): Promise<Outcome<TriggerView>> {
  return asEditor(triggerId, (actor, id) => replaceKey(actor, id, request))
}

export async function deleteTriggerAction(triggerId: unknown): Promise<Outcome> {
  return asEditor(triggerId, deleteTrigger)
}

function asEditor<Value>(
  id: unknown,
  work: (actor: Actor, id: string) => Promise<Value>,
): Promise<Outcome<Value>> {
  return asRole('editor', async (actor) => {
    const value = await work(actor, parseWith(plainLine, id))
    refresh()
    return value
  })
}
