import { messageOf } from '@/lib/base/errors'
import { db } from '@/lib/db/client'
import { type Jobs, queue } from '@/lib/db/queue'
import { driveRun } from './drive/drive-run'
import { expireQuestion } from './questions'

const DRIVERS = 8
const LOOK_AGAIN_SECONDS = 2

export async function startWorker(): Promise<{ stop(): Promise<void> }> {
  const boss = await queue()
  async function slot<Name extends keyof Jobs>(
    name: Name,
    handle: (job: Jobs[Name]) => Promise<void>,
  ): Promise<void> {
    const polling = { pollingIntervalSeconds: 1, notifyPollingIntervalSeconds: 1 }
    const id: string = await boss.work<Jobs[Name]>(name, polling, async ([job]) => {
      try {
        if (job) await handle(job.data)
      } catch (error) {
        console.error(`${name} ${JSON.stringify(job?.data)}: ${messageOf(error)}`)
        throw error
      } finally {
        // Without this a slot sleeps after each job, even with a backlog.
        boss.notifyWorker(id)
      }
    })
  }
  await slot('expire-question', ({ questionId }) => expireQuestion(questionId))
  for (let count = 0; count < DRIVERS; count++) await slot('drive-run', driveOrWatch)
  return {
    async stop() {
      await Promise.all([
        boss.offWork('drive-run', { wait: true }),
        boss.offWork('expire-question', { wait: true }),
      ])
    },
  }
}

/** Whoever holds the lease may yet die, so the job comes back until the run waits or ends. */
async function driveOrWatch({ runId }: Jobs['drive-run']): Promise<void> {
  await driveRun(runId)
  if ((await db().run.count({ where: { id: runId, status: { in: ['queued', 'running'] } } })) === 0) return
  await (await queue()).send('drive-run', { runId }, { startAfter: LOOK_AGAIN_SECONDS })
}
