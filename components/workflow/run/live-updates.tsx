'use client'

import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState, useTransition } from 'react'
import { Callout } from '@/components/ui/callout'
import { type Failure, getJson } from '@/components/ui/outcome'
import { usePolling } from '@/components/ui/use-polling'
import { usePhrase } from '@/i18n/use-phrase'
import type { RunStatus } from '@/lib/platform/db/generated/client'

export const POLL_MS: Partial<Record<RunStatus, number>> = { queued: 300, running: 300, waiting: 1500 }

/** Draws the page again whenever the run changes, whoever changed it. */
export function LiveUpdates({
  runId,
  status,
  version,
  asking = false,
}: {
  runId: string
  status: RunStatus
  version: number
  /** Questions can stay open after the run has ended. */
  asking?: boolean
}): ReactNode {
  const t = useTranslations('run')
  const say = usePhrase()
  const router = useRouter()
  const [refreshing, startRefresh] = useTransition()
  const [failure, setFailure] = useState<Failure | null>(null)
  usePolling(POLL_MS[status] ?? (asking ? POLL_MS.waiting : null) ?? null, async (signal) => {
    const progress = await getJson<{ version: number }>(`/api/v1/runs/${runId}/progress`, signal)
    if (signal.aborted) return
    setFailure(progress.ok ? null : progress)
    if (progress.ok && progress.value.version > version && !refreshing) startRefresh(() => router.refresh())
  })
  if (!failure) return null
  return (
    <Callout tone="warning">
      {failure.code === 'unauthenticated' ? say(failure.message) : t('offline')}
    </Callout>
  )
}
