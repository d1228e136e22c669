'use server'

import { asRole, changeAs } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { deleteChannel, saveChannel, testChannel } from '@/lib/platform/notify/channels'
import { retryAllDeliveries } from '@/lib/platform/notify/deliveries'
import { setTiming } from '@/lib/triage/inbox/timing'

export async function saveChannelAction(id: string | null, input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => saveChannel(actor, parseWith(plainLine.nullable(), id), input))
}

export async function testChannelAction(id: string): Promise<Outcome> {
  return asRole('admin', (actor) => testChannel(actor, parseWith(plainLine, id)))
}

export async function deleteChannelAction(id: string): Promise<Outcome> {
  return changeAs('admin', (actor) => deleteChannel(actor, parseWith(plainLine, id)))
}

export async function setTimingAction(input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setTiming(actor, input))
}

export async function retryAllAction(): Promise<Outcome> {
  return changeAs('admin', retryAllDeliveries)
}
