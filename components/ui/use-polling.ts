import { useEffect, useEffectEvent, useState } from 'react'

/**
 * Calls `poll` again `milliseconds` after each call ends, while the tab is visible. `null` stops it.
 * Unlike a held connection, this needs nothing of a proxy, and many tabs do not exhaust a browser's six.
 */
export function usePolling(milliseconds: number | null, poll: (signal: AbortSignal) => Promise<void>): void {
  const latest = useEffectEvent(poll)
  useEffect(() => {
    if (milliseconds === null) return
    const stopped = new AbortController()
    async function tick(): Promise<void> {
      try {
        if (!document.hidden) await latest(stopped.signal)
      } finally {
        if (!stopped.signal.aborted) timer = setTimeout(tick, milliseconds ?? 0)
      }
    }
    let timer = setTimeout(tick, milliseconds)
    return () => {
      stopped.abort()
      clearTimeout(timer)
    }
  }, [milliseconds])
}

/** What `load` gave for the latest `typed`. It is called once the typing has paused for `milliseconds`. */
export function useAfterPause<Value>(
  typed: string,
  milliseconds: number,
  load: () => Promise<Value>,
): Value | null {
  const latest = useEffectEvent(load)
  const [value, setValue] = useState<Value | null>(null)
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of `typed` is what starts it again.
  useEffect(() => {
    let current = true
    const timer = setTimeout(async () => {
      const loaded = await latest()
      if (current) setValue(loaded)
    }, milliseconds)
    return () => {
      current = false
      clearTimeout(timer)
    }
  }, [typed, milliseconds])
  return value
}
