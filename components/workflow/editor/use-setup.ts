import { useEffect, useEffectEvent, useState } from 'react'
import { jsonEqual } from '@/lib/base/json'
import type { Setup } from '@/lib/workflow/validate/setup'
import type { EditorActions } from './editor-context'

/** Read again when the person comes back, since a missing secret or workflow is set up in another tab. */
export function useSetup(atFirst: Setup, read: EditorActions['readSetup']): Setup {
  const [setup, setSetup] = useState(atFirst)
  const refresh = useEffectEvent(async () => {
    // The save status already tells of a server that cannot be reached.
    const reply = await read().catch(() => null)
    if (reply?.ok) setSetup((now) => (jsonEqual(now, reply.value) ? now : reply.value))
  })
  useEffect(() => {
    const listening = new AbortController()
    window.addEventListener('focus', () => refresh(), listening)
    return () => listening.abort()
  }, [])
  return setup
}
