import { useEffect, useEffectEvent } from 'react'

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
