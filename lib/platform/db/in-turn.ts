import { setImmediate } from 'node:timers/promises'

// On the global object because the web and worker bundles share one process.
const shared = globalThis as { paichaTurns?: Map<string, Promise<unknown>> }

/**
 * Work that would only wait for the same lock waits here instead, where it holds none of the pool's
 * connections. The lock is still what keeps it right, since there may be other processes.
 */
export async function inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  shared.paichaTurns ??= new Map()
  const turns = shared.paichaTurns
  const mine = (turns.get(key) ?? Promise.resolve()).then(work, work)
  turns.set(key, mine)
  try {
    return await mine
  } finally {
    if (turns.get(key) === mine) turns.delete(key)
  }
}

/**
 * For a costly read that many may ask for at once. It takes its turn after the work on that key, and callers
 * who come meanwhile share it, so each gets what was read after they asked. They must not change it.
 */
export function shareReads<Result>(read: (key: string) => Promise<Result>): (key: string) => Promise<Result> {
  const next = new Map<string, Promise<Result>>()
  return async (key) => {
    const result =
      next.get(key) ??
      inTurn(key, () => {
        next.delete(key)
        return read(key)
      })
    next.set(key, result)
    const value = await result
    // Each goes on to write it out, so other requests are let in between them.
    return inTurn('shared read', () => setImmediate(value))
  }
}
