import { AppError, isAppError } from '@/lib/base/errors'
import { storedTrigger } from '@/lib/engine/library/trigger-rows'
import { nextTime, scheduleSchema } from '@/lib/engine/library/trigger-settings'
import { log } from '@/lib/platform/config/log'
import { db, type Transaction } from '@/lib/platform/db/client'
import { queue } from '@/lib/platform/db/queue'
import { errorColumn, fire } from './fire'
import { lockIfDue } from './store'

const RETRY_SECONDS = 30

export function listDueSchedules(): Promise<{ id: string }[]> {
  return db().$queryRaw`SELECT id FROM "Trigger" WHERE "nextFireAt" <= now() ORDER BY "nextFireAt"`
}

export async function fireDueSchedules(signal?: AbortSignal): Promise<void> {
  for (const { id } of await listDueSchedules()) {
    if (signal?.aborted) return
    await queue()
    await db()
      .$transaction((tx) => fireIfDue(tx, id))
      .catch((error: unknown) => putOff(id, error))
  }
}

/** The run and the next time commit together. However many times were missed, they make one run. */
async function fireIfDue(tx: Transaction, id: string): Promise<void> {
  const trigger = await lockIfDue(tx, id)
  if (!trigger?.nextFireAt) return
  const { nextFireAt: due, now } = trigger
  const schedule = scheduleSchema.parse(storedTrigger.settings.read(trigger.settingsJson))
  const refusal = await fire(tx, trigger, { ...schedule, fixed: schedule.input, at: due }).then(
    () => null,
    (error: unknown) => {
      if (isAppError(error)) return errorColumn(error, now)
      throw error
    },
  )
  await tx.trigger.updateMany({
    where: { id },
    data: { nextFireAt: nextTime(schedule, now, due), ...refusal },
  })
}

/** After an unexpected failure the firing is still owed. If the database is down, it simply stays due. */
async function putOff(id: string, cause: unknown): Promise<void> {
  log.error('A trigger could not start its run', { triggerId: id, error: cause })
  const failure = new AppError(
    'internal',
    {
      en: `The run could not be started, and is tried again in ${RETRY_SECONDS} seconds. The worker’s log has the cause.`,
      zh: `未能发起运行，将在 ${RETRY_SECONDS} 秒后重试。原因见工作进程的日志。`,
    },
    { kind: 'unavailable' },
  )
  await db().$transaction(async (tx) => {
    const trigger = await lockIfDue(tx, id)
    if (!trigger) return
    const nextFireAt = new Date(trigger.now.getTime() + RETRY_SECONDS * 1000)
    await tx.trigger.updateMany({ where: { id }, data: { nextFireAt, ...errorColumn(failure, trigger.now) } })
  })
}
