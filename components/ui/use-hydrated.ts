import { useSyncExternalStore } from 'react'

const never = (): (() => void) => () => {}

/** False until scripts have taken the page over. A control used before then would lose its input. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  )
}
