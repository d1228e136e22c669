import { pause, repeat } from '@/lib/engine/runs/repeat'
import { db } from '@/lib/platform/db/client'
import { deliverDue } from './deliver'
import { sweep } from './sweep'

const LOOK_MS = 1000
/** However many questions are open, looking takes a tenth of the time at most. */
const REST_FACTOR = 9

/** With no channel set up, it costs one count of an empty table a second. */
export function startNotifier(): { stop(): Promise<void> } {
  const stopping = new AbortController()
  const { signal } = stopping
  const chore = repeat('notify', LOOK_MS, signal, async () => {
    if ((await db().channel.count()) === 0) return
    const started = performance.now()
    await sweep()
    const rest = pause(Math.min(REST_FACTOR * (performance.now() - started), 10_000), signal)
    await deliverDue(signal)
    await rest
  })
  return {
    async stop() {
      stopping.abort()
      await chore
    },
  }
}
