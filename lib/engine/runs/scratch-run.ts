import { AppError, isAppError } from '@/lib/base/errors'
import { readSubject } from '@/lib/evidence/model/ids'
import type { Actor } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { openCase, refreshIntelligence, WORKFLOW } from '@/lib/triage/cases/change-case'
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

/** Opens a triage only for work that turns out to need one, so that `triage.open` can be tried too. */
export async function withScratchTriage<Result>(
  runId: string,
  subject: string | null | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (!isAppError(error) || error.code !== 'no-triage') throw error
  }
  const { ids, name } = subject?.trim() ? readSubject(subject) : { ids: [], name: null }
  if (ids.length > 1 || !subject?.trim()) {
    throw new AppError('subject-needed', {
      en: 'This works on a triage. Give one vulnerability id or name as the subject, and it gets a scratch one.',
      zh: '此操作需要一次排查。请提供一个漏洞编号或名称作为对象，系统会为其建立临时排查。',
    })
  }
  await openCase(runId, { id: ids[0] ?? null, name })
  await refreshIntelligence(WORKFLOW, runId)
  return work()
}
