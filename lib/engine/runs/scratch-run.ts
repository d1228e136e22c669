import type { Actor } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import type { StoredResult } from './drive/journal'
import { endRun } from './end-run'

/** Long enough to download the report that a trial wrote. */
const KEPT_HOURS = 24

/** Lends a run that nothing drives or lists, so that whatever a tool writes lands on no real one. */
export async function withScratchRun(
  actor: Actor,
  { workflowId, revision }: { workflowId: string; revision: number },
  use: (runId: string) => Promise<StoredResult>,
): Promise<StoredResult> {
  await db().$executeRaw`
    DELETE FROM "Run" WHERE purpose = 'trial' AND "createdAt" < now() - make_interval(hours => ${KEPT_HOURS})`
  const { id } = await db().run.create({
    data: {
      workflowId,
      revision,
      purpose: 'trial',
      status: 'waiting',
      inputJson: '{}',
      startedByName: actor.name,
    },
    select: { id: true },
  })
  let succeeded = false
  try {
    const result = await use(id)
    succeeded = !('error' in result)
    return result
  } finally {
    // Ending it also shuts out a tool that timed out and is still going.
    await db().$transaction(async (tx) => {
      await lockRun(tx, id)
      await endRun(tx, actor, id, { status: succeeded ? 'succeeded' : 'failed' })
    })
  }
}
