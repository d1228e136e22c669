import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { storedTrigger } from '@/lib/engine/library/trigger-rows'
import { getPublished } from '@/lib/engine/library/workflows'
import { queueRunIn } from '@/lib/engine/runs/start-run'
import type { Transaction } from '@/lib/platform/db/client'
import { ACTIVE } from '@/lib/platform/db/lock-run'
import type { LockedTrigger } from './store'

interface Firing {
  input: JsonObject
  /** The trigger's fixed input, which a webhook's mapping may have overruled in `input`. */
  fixed: JsonObject
  noOverlap: boolean
  /** When it was due, or when the request came. */
  at: Date
}

/** Queues a run of the published revision. A refusal is thrown before anything is written. */
export async function fire(
  tx: Transaction,
  { id, workflowId, type, name, now }: LockedTrigger,
  { input, fixed, noOverlap, at }: Firing,
): Promise<string> {
  const published = await getPublished(workflowId, tx)
  if (noOverlap) await refuseOverlap(tx, id)
  const marks = { _trigger: type, _flocks: { trigger: { id, type, name, at: at.toISOString() } } }
  const fixedKeys = Object.keys(fixed).filter((key) => input[key] === fixed[key])
  const runId = await queueRunIn(
    tx,
    { id: null, name },
    { workflowId, ...published, input: { ...input, ...marks }, purpose: 'real', triggerId: id, fixedKeys },
  )
  await tx.trigger.updateMany({ where: { id }, data: { lastFiredAt: now, lastErrorJson: null } })
  return runId
}

async function refuseOverlap(tx: Transaction, triggerId: string): Promise<void> {
  const run = await tx.run.findFirst({ where: { triggerId, status: { in: ACTIVE } }, select: { id: true } })
  if (!run) return
  throw new AppError(
    'overlap',
    {
      en: 'No run was started, because an earlier run of this trigger has not ended.',
      zh: '此触发器先前发起的运行尚未结束，因此未发起新的运行。',
    },
    { details: { activeRunId: run.id } },
  )
}

export function errorColumn({ code, phrase }: AppError, at: Date): { lastErrorJson: string } {
  return { lastErrorJson: storedTrigger.lastError.write({ code, message: phrase, at: at.toISOString() }) }
}
