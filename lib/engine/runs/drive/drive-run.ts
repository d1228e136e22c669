import { setMaxListeners } from 'node:events'
import { runnableAt } from '@/lib/engine/library/runnable'
import type { CallTool } from '@/lib/engine/plugins/tool'
import { callTool as callRegisteredTool } from '@/lib/engine/tools/registry'
import { db } from '@/lib/platform/db/client'
import { queue } from '@/lib/platform/db/queue'
import { stepError } from '@/lib/workflow/scheduler/step'
import { storedRun } from '../columns'
import { waitForRun } from '../read/progress'
import { Driver } from './driver'
import { Journal } from './journal'
import { type ClaimedRun, claimRun } from './lease'

const MOST_TAKEOVERS = 10
const NEVER = new AbortController().signal
setMaxListeners(0, NEVER)

/** For whoever needs a run's result: with no worker, or beside one that gets to the run first. */
export async function driveToRest(runId: string): Promise<void> {
  // Having driven is not enough: the lease may have passed to another driver on the way.
  do await driveRun(runId)
  while (!(await waitForRun(runId, 1)))
}

/** Drives a run until it waits or ends. Returns false if it had no work, or another driver has it. */
export async function driveRun(
  runId: string,
  callTool: CallTool = callRegisteredTool,
  drain = NEVER,
  crowded = (): boolean => false,
): Promise<boolean> {
  await queue()
  const lease = await claimRun(runId)
  if (lease) await driveClaimed(lease, callTool, drain, crowded)
  return lease !== null
}

export async function driveClaimed(
  lease: ClaimedRun,
  callTool: CallTool,
  drain: AbortSignal,
  crowded: () => boolean,
): Promise<void> {
  if (lease.takeovers > MOST_TAKEOVERS) {
    const error = stepError('worker-lost', {
      en: `${lease.takeovers} workers in a row stopped while on this run. The server's log has the cause.`,
      zh: `连续 ${lease.takeovers} 次在处理此运行时中断，原因见服务器日志。`,
    })
    await new Journal(lease, []).commit({ ending: { status: 'failed', error }, leaving: null })
    return
  }
  const [graph, steps] = await Promise.all([
    runnableAt(lease.workflowId, lease.revision),
    lease.isNew ? [] : db().step.findMany({ where: { runId: lease.runId } }),
  ])
  await new Driver({
    lease,
    graph,
    input: storedRun.input.read(lease.inputJson),
    steps,
    callTool,
    drain,
    crowded,
    driveChild: (runId) => driveRun(runId, callTool, drain, crowded),
  }).drive()
}
