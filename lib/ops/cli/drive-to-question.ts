import { setTimeout as sleep } from 'node:timers/promises'
import { driveToRest } from '@/lib/engine/runs/drive/drive-run'
import { getRun, type Run } from '@/lib/report/runs/get-run'
import { printProgress } from './output'

const TIMER_POLL_MS = 500

/** Drives a run until it ends or has an open question. Timers are waited for: there may be no worker to do so. */
export async function driveToQuestion(runId: string): Promise<Run> {
  let announced: string | null = null
  while (true) {
    await driveToRest(runId)
    const run = await getRun(runId)
    if (run.finishedAt || run.questions.some(({ state, unitId }) => state === 'open' && !unitId)) return run
    if (run.wakeAt && run.wakeAt !== announced) printProgress(`Run ${runId} waits until ${run.wakeAt}.`)
    announced = run.wakeAt
    await sleep(TIMER_POLL_MS)
  }
}
