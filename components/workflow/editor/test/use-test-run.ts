import { useState } from 'react'
import { getJson } from '@/components/ui/outcome'
import { usePolling } from '@/components/ui/use-polling'
import { useStored } from '@/components/ui/use-stored'
import { POLL_MS } from '@/components/workflow/run/live-updates'
import type { Run } from '@/lib/report/runs/get-run'
import { useEditor } from '../editor-context'

export interface TestRun {
  run: Run | null
  /** Follows a run from now on, or none. */
  watch(runId: string | null): Promise<void>
}

/** This person's latest test of the workflow. It is still there after a reload. */
export function useTestRun(): TestRun {
  const { userId, workflowId } = useEditor()
  const chosen = useStored<string>(`paicha.test.${userId}.${workflowId}`)
  const [loaded, setLoaded] = useState<Run | null>(null)
  const run = loaded?.id === chosen.value ? loaded : null

  async function load(runId: string): Promise<void> {
    const reply = await getJson<Run>(`/api/v1/runs/${runId}`)
    if (reply.ok)
      setLoaded((before) =>
        before?.id === runId && before.version >= reply.value.version ? before : reply.value,
      )
    else if (reply.code === 'run-not-found') chosen.update(() => null)
  }

  usePolling(chosen.value ? (POLL_MS[run?.status ?? 'running'] ?? null) : null, async () => {
    if (!chosen.value) return
    const progress = run && (await getJson<{ version: number }>(`/api/v1/runs/${run.id}/progress`))
    if (!progress?.ok || progress.value.version !== run?.version) await load(chosen.value)
  })

  return {
    run,
    async watch(runId) {
      if (runId) await load(runId)
      chosen.update(() => runId)
    },
  }
}
