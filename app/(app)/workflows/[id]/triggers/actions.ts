'use server'

import { refresh } from 'next/cache'
import { perform, redraw } from '@/app/_shared/action'
import { TRIGGERS } from '@/app/api/_operations/triggers'
import type { Outcome } from '@/components/ui/outcome'
import type { TriggerView } from '@/lib/engine/triggers/schemas'

export async function createTriggerAction(id: string, body: unknown): Promise<Outcome<TriggerView>> {
  return perform(TRIGGERS.createTrigger, { id, body }, redraw)
}

export async function changeTriggerAction(id: string, body: unknown): Promise<Outcome<TriggerView>> {
  return perform(TRIGGERS.changeTrigger, { id, body }, redraw)
}

export async function replaceTriggerKeyAction(id: string, body: unknown): Promise<Outcome<TriggerView>> {
  return perform(TRIGGERS.replaceKey, { id, body }, redraw)
}

export async function deleteTriggerAction(id: string): Promise<Outcome> {
  return perform(TRIGGERS.deleteTrigger, { id }, refresh)
}
