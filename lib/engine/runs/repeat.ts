import { setTimeout as sleep } from 'node:timers/promises'
import { log } from '@/lib/platform/config/log'

/** Does a chore at intervals until `signal` aborts. Never rejects. */
export async function repeat(
  name: string,
  milliseconds: number,
  signal: AbortSignal,
  chore: () => Promise<unknown>,
): Promise<void> {
  let failing = false
  while (!signal.aborted) {
    try {
      await chore()
      failing = false
    } catch (error) {
      // Once for each outage of the database, not once a second.
      if (!failing) log.warn('A chore failed', { chore: name, error })
      failing = true
    }
    await pause(milliseconds, signal)
  }
}

/** Ends early, and quietly, when `signal` aborts. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => {})
}
