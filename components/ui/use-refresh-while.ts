import { useRouter } from 'next/navigation'
import { useTransition } from 'react'
import { usePolling } from './use-polling'

/** Draws the page again and again. Each waits for the last, or a page that takes longer would never be shown. */
export function useRefreshWhile(busy: boolean, milliseconds: number): void {
  const router = useRouter()
  const [isRefreshing, startTransition] = useTransition()
  usePolling(busy && !isRefreshing ? milliseconds : null, async () => startTransition(() => router.refresh()))
}
