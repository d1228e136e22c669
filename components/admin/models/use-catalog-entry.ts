import { useEffect, useState } from 'react'
import type { CatalogEntry } from '@/lib/platform/models/types'
import type { ModelActions } from './model-actions'

const PAUSE_MS = 200

/** The entry for what is being typed: `null` if there is none, `undefined` while that is not known. */
export function useCatalogEntry(
  model: string,
  baseUrl: string,
  findEntry: ModelActions['findEntry'],
): CatalogEntry | null | undefined {
  const [found, setFound] = useState<{ model: string; entry: CatalogEntry | null }>()
  useEffect(() => {
    if (!model.trim()) return
    let current = true
    const timer = setTimeout(async () => {
      // Saving reports a server that does not answer.
      const outcome = await findEntry(model, baseUrl).catch(() => null)
      if (current && outcome?.ok) setFound({ model, entry: outcome.value })
    }, PAUSE_MS)
    return () => {
      current = false
      clearTimeout(timer)
    }
  }, [model, baseUrl, findEntry])
  return found?.model === model ? found.entry : undefined
}
