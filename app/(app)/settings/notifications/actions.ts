'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import type { Actor } from '@/lib/platform/accounts/roles'
import { deleteChannel, saveChannel, testChannel } from '@/lib/platform/notify/channels'
import { retryAllDeliveries } from '@/lib/platform/notify/deliveries'
import { setTiming } from '@/lib/triage/inbox/timing'

function change(work: (actor: Actor) => Promise<unknown>): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await work(actor)
    refresh()
  })
}

export async function saveChannelAction(id: string | null, input: unknown): Promise<Outcome> {
  return change((actor) => saveChannel(actor, parseWith(plainLine.nullable(), id), input))
}

export async function testChannelAction(id: string): Promise<Outcome> {
  return asRole('admin', (actor) => testChannel(actor, parseWith(plainLine, id)))
}

export async function deleteChannelAction(id: string): Promise<Outcome> {
  return change((actor) => deleteChannel(actor, parseWith(plainLine, id)))
}

export async function setTimingAction(input: unknown): Promise<Outcome> {
  return change((actor) => setTiming(actor, input))
}

export async function retryAllAction(): Promise<Outcome> {
  return change(retryAllDeliveries)
}
