import type { ReactNode } from 'react'
import { assigneeChoices } from '@/lib/platform/accounts/assignees'
import type { Actor } from '@/lib/platform/accounts/roles'
import type { Run } from '@/lib/report/runs/get-run'
import { findThreads } from '@/lib/triage/inbox/threads'
import { Threads } from './threads'

/** Gives the question cards below it their threads: one unit's, or with `null` the run's own and its children's. */
export async function ThreadsOfRun({
  actor,
  run,
  unitId,
  children,
}: {
  actor: Actor
  run: Run
  unitId: string | null
  children: ReactNode
}): Promise<ReactNode> {
  const shown = run.questions.filter(
    (each) => (each.runId === run.id ? (each.unitId ?? null) : null) === unitId,
  )
  const threads = await findThreads(
    actor,
    shown.map(({ id }) => id),
  )
  const choices = threads.some(({ may }) => may.assign) ? await assigneeChoices() : []
  return (
    <Threads threads={threads} choices={choices}>
      {children}
    </Threads>
  )
}
