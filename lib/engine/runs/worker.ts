import { AsyncResource } from 'node:async_hooks'
import { setMaxListeners } from 'node:events'
import { callTool } from '@/lib/engine/tools/registry'
import { log } from '@/lib/platform/config/log'
import { type Chore, startChores } from '@/lib/platform/db/chores'
import { type Jobs, queue } from '@/lib/platform/db/queue'
import { expireQuestions, listExpiredQuestions } from './answers'
import { driveClaimed } from './drive/drive-run'
import { claimRun, neglectedRuns } from './drive/lease'
import { offerLocalWorker } from './hand-off'
import { keepBeating } from './heartbeat'

/** Most of a driver's time is spent waiting for something outside. */
const MOST_DRIVERS = 32
const JOBS_AT_ONCE = 8

/** Drives runs, with the two chores that runs cannot do without, and does the `others`. */
export async function startWorker(others: Chore[] = []): Promise<{ stop(): Promise<void> }> {
  const boss = await queue()
  const stopping = new AbortController()
  const { signal } = stopping
  setMaxListeners(0, signal)
  /** Each with its run's id. */
  const drivers = new Map<Promise<void>, string>()
  // Runs that pause between tries of a service that is down must not keep all the others out.
  const crowded = (): boolean => drivers.size > MOST_DRIVERS / 2

  /** Returns once the run is claimed. From there its lease, not the job, makes sure that it is finished. */
  async function take(runId: string): Promise<void> {
    while (drivers.size >= MOST_DRIVERS) await Promise.race(drivers.keys())
    if (signal.aborted) return
    const claim = claimRun(runId)
    const driver: Promise<void> = claim
      .then((lease) => (lease ? driveClaimed(lease, callTool, signal, crowded) : undefined))
      .catch((error: unknown) => log.error('A run could not be driven', { runId, error }))
      .finally(() => drivers.delete(driver))
    drivers.set(driver, runId)
    await claim
  }

  const polling = { batchSize: JOBS_AT_ONCE, pollingIntervalSeconds: 1, notifyPollingIntervalSeconds: 10 }
  const workerId: string = await boss.work<Jobs['drive-run']>('drive-run', polling, async (jobs) => {
    await Promise.all(jobs.map(({ data }) => take(data.runId))).catch((error: unknown) =>
      log.warn('A job could not be taken', { error }),
    )
    // Without this it sleeps after each batch, even with a backlog.
    boss.notifyWorker(workerId)
  })
  offerLocalWorker(
    {
      hasRoom: () => !crowded(),
      // Bound, so that the run does not inherit the context of the request that started it.
      take: AsyncResource.bind((runId: string) => void take(runId).catch(() => {})),
      driving: (runId) => [...drivers].findLast(([, id]) => id === runId)?.[0],
    },
    signal,
  )
  const findNeglected = (): Promise<string[]> => neglectedRuns(MOST_DRIVERS - drivers.size)
  const chores: Chore[] = [
    {
      name: 'sweep',
      when: async () => (await findNeglected()).length > 0,
      run: async () => Promise.all((await findNeglected()).map(take)),
    },
    { name: 'time-outs', when: async () => (await listExpiredQuestions()).length > 0, run: expireQuestions },
  ]
  const { ended } = await startChores([...chores, ...others], signal)
  const beating = keepBeating(signal)
  return {
    async stop() {
      stopping.abort()
      await Promise.all([boss.offWork('drive-run', { wait: true }), ended, beating])
      await Promise.all(drivers.keys())
    },
  }
}
