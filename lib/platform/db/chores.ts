import { setTimeout as sleep } from 'node:timers/promises'
import { log } from '@/lib/platform/config/log'
import { queue } from './queue'

/** Recurring work. It is a pg-boss job, so one worker at a time does it. */
export interface Chore {
  name: string
  /** A cron expression, to which each start of a worker is added, or a cheap check that is made every second. */
  when: string | (() => Promise<boolean>)
  /** `signal` aborts when the worker is asked to stop. */
  run(signal: AbortSignal): Promise<unknown>
}

const LOOK_MS = 1000

const CHORE_QUEUE = {
  policy: 'exclusive',
  // The heartbeat frees the job of a worker that has died, so a live one may take its time.
  heartbeatSeconds: 10,
  expireInSeconds: 23 * 3600,
  retryLimit: 1,
  deleteAfterSeconds: 60,
}

/** Does `chores` until `signal` aborts. Returns once they are set up, with the promise of their end. */
export async function startChores(chores: Chore[], signal: AbortSignal): Promise<{ ended: Promise<void> }> {
  const boss = await queue()
  const looks: (() => Promise<void>)[] = []
  const ends: (() => Promise<void>)[] = []
  for (const { name, when, run } of chores) {
    await boss.createQueue(name, CHORE_QUEUE)
    const id = await boss.work(
      name,
      { pollingIntervalSeconds: 60 },
      logFailure(name, () => run(signal)),
    )
    ends.push(() => boss.offWork(name, { id, wait: true }))
    const send = async (): Promise<void> => {
      // Refused while the chore is under way, and that may be in a worker that has died.
      if (!(await boss.send(name))) await boss.supervise(name)
      boss.notifyWorker(id)
    }
    if (typeof when === 'string') await boss.schedule(name, when).then(send)
    else looks.push(logFailure(name, async () => (await when()) && send()))
  }
  // A timer, since a pg-boss job a second just to look would cost an idle installation half as much again.
  const looking = repeat(LOOK_MS, signal, () => Promise.all(looks.map((look) => look())))
  return { ended: looking.then(async () => void (await Promise.all(ends.map((end) => end())))) }
}

/** Makes a check less often than every second: after each, it rests for `restMs` of the time that it took. */
export function withRest(restMs: (tookMs: number) => number, check: () => Promise<boolean>): typeof check {
  let next = 0
  return async () => {
    const started = performance.now()
    if (started < next) return false
    return check().finally(() => {
      next = performance.now() + restMs(performance.now() - started)
    })
  }
}

/** Never rejects, and logs once for each outage of the database, not once a second. */
export function logFailure(chore: string, work: () => Promise<unknown>): () => Promise<void> {
  let failing = false
  return async () => {
    try {
      await work()
      failing = false
    } catch (error) {
      if (!failing) log.warn('A chore failed', { chore, error })
      failing = true
    }
  }
}

export async function repeat(milliseconds: number, signal: AbortSignal, work: () => unknown): Promise<void> {
  while (!signal.aborted) {
    await work()
    await pause(milliseconds, signal)
  }
}

/** Ends early, and quietly, when `signal` aborts. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => {})
}
