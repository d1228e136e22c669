import { setTimeout as sleep } from 'node:timers/promises'
import { lookupKey } from '@/lib/base/fields'
import { db } from '@/lib/platform/db/client'
import type { RunStatus } from '@/lib/platform/db/generated/client'
import { isAtRest, runNotFound } from '@/lib/platform/db/lock-run'
import { localWorker } from '../hand-off'

const LONGEST_PAUSE_MS = 250

/** A child cannot raise the version of the runs above it, since locks are taken from the top down. */
function countAskedBelow(id: string): Promise<number> {
  return db().question.count({ where: { run: { rootId: lookupKey(id) } } })
}

interface Progress {
  status: RunStatus
  version: number
}

export async function getProgress(id: string): Promise<Progress> {
  const { status, version } = await ownProgress(id)
  return { status, version: version + (await countAskedBelow(id)) }
}

async function ownProgress(id: string): Promise<Progress> {
  const run = await db().run.findUnique({
    where: { id: lookupKey(id) },
    select: { status: true, version: true },
  })
  if (!run) throw runNotFound(id)
  return run
}

/** Returns true once the run is neither queued nor running, or false when the time is up. */
export async function waitForRun(id: string, seconds: number, signal?: AbortSignal): Promise<boolean> {
  const until = Date.now() + seconds * 1000
  for (
    let pause = 5;
    Date.now() < until && !signal?.aborted;
    pause = Math.min(pause * 1.3, LONGEST_PAUSE_MS)
  ) {
    await localDriverLetsGo(id, Math.min(until - Date.now(), LONGEST_PAUSE_MS))
    if (isAtRest((await ownProgress(id)).status)) return true
    if (!localWorker()?.driving(id)) await sleep(pause)
  }
  return false
}

/** The run once it is neither queued nor running, or as it is when the time is up. */
export async function readAtRest<Run extends Progress>(
  read: (id: string) => Promise<Run>,
  id: string,
  seconds: number,
  signal?: AbortSignal,
): Promise<Run> {
  const until = Date.now() + seconds * 1000
  if (seconds > 0 && localWorker()?.driving(id)) {
    // Most runs are quick, and then one read is enough.
    await localDriverLetsGo(id, Math.min(until - Date.now(), LONGEST_PAUSE_MS))
    const run = await read(id)
    if (isAtRest(run.status)) return run
  }
  await waitForRun(id, (until - Date.now()) / 1000, signal)
  return read(id)
}

/** Where the run is driven by this process, there is no need to keep asking the database. */
async function localDriverLetsGo(id: string, milliseconds: number): Promise<void> {
  const driving = localWorker()?.driving(id)
  if (!driving) return
  let timer: NodeJS.Timeout | undefined
  await Promise.race([driving, new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)))])
  clearTimeout(timer)
}
