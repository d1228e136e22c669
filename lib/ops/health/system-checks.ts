import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import { fromPrisma } from 'pg-boss'
import { type Phrase, verbatim } from '@/lib/base/language'
import { formatBytes } from '@/lib/base/limits'
import { countWorkers } from '@/lib/engine/runs/heartbeat'
import { environment } from '@/lib/platform/config/environment'
import { db } from '@/lib/platform/db/client'
import { queue } from '@/lib/platform/db/queue'
import { databaseHasRoom, freeBytes, LEAST_FREE_BYTES } from '@/lib/platform/db/room'
import { tally } from '@/lib/workflow/gate-result'
import type { Check } from './check'

export const DATABASE_CHECK: Check = {
  id: 'database',
  title: { en: 'The database stores and returns a value', zh: '数据库可写入并读回数据' },
  group: 'system',
  prove: () =>
    db().$transaction(async (tx) => {
      const [key, valueJson] = [`health:${randomUUID()}`, '"排查"']
      await tx.setting.create({ data: { key, valueJson } })
      const stored = await tx.setting.delete({ where: { key } })
      const [server] = await tx.$queryRaw<{ version: string }[]>`
        SELECT current_setting('server_version') AS version`
      const changed = { en: 'A value came back changed.', zh: '读回的数据与写入的不一致。' }
      return {
        ...tally([stored.valueJson !== valueJson && changed]),
        note: verbatim(`PostgreSQL ${server?.version}`),
      }
    }),
}

export const DISK_CHECK: Check = {
  id: 'disk',
  title: { en: 'The disks have room', zh: '磁盘有剩余空间' },
  group: 'system',
  needsDatabase: false,
  async prove({ hasDatabase }) {
    const folders = await Promise.all([environment().home, tmpdir()].map(checkRoom))
    const full = { en: 'The database’s disk is full.', zh: '数据库所在的磁盘已满。' }
    return tally([...folders.flat(), ...(hasDatabase ? [!(await databaseHasRoom()) && full] : [])])
  },
}

/** A disk that could not be measured gives no outcome, so that it is not counted as passed. */
async function checkRoom(folder: string): Promise<(Phrase | null)[]> {
  const free = await freeBytes(folder)
  if (free === null) return []
  if (free >= LEAST_FREE_BYTES) return [null]
  const least = formatBytes(LEAST_FREE_BYTES)
  return [
    {
      en: `The disk of ${folder} is full: less than ${least} can be written there.`,
      zh: `${folder} 所在的磁盘已满，可写入的空间不足 ${least}。`,
    },
  ]
}

export const QUEUE_CHECK: Check = {
  id: 'queue',
  title: { en: 'The queue delivers a job', zh: '队列可投递任务' },
  group: 'system',
  async prove() {
    // A queue of its own, so that two checks at once cannot take each other's job.
    const [boss, name] = [await queue(), `health-${randomUUID()}`]
    await boss.createQueue(name)
    try {
      const id = await db().$transaction((tx) => boss.send(name, { name }, { db: fromPrisma(tx) }))
      const [job] = await boss.fetch<{ name: string }>(name, { ignoreStartAfter: true })
      if (job) await boss.complete(name, job.id)
      const lost = { en: 'A job was sent and did not arrive.', zh: '任务已发送，但未能取回。' }
      return tally([(job?.id !== id || job.data.name !== name) && lost])
    } finally {
      await boss.deleteQueue(name)
    }
  },
}

export const WORKERS_CHECK: Check = {
  id: 'workers',
  title: { en: 'A worker is alive', zh: '工作进程在线' },
  group: 'system',
  async prove() {
    const alive = await countWorkers()
    if (alive > 0)
      return { checked: alive, failures: [], note: { en: `Running: ${alive}.`, zh: `${alive} 个正在运行。` } }
    const waiting = await countWaitingRuns()
    if (waiting === 0)
      return {
        absent: {
          en: 'None is running, and no work is waiting.',
          zh: '没有工作进程在运行，也没有待处理的任务。',
        },
      }
    return tally([
      {
        en: `No worker is running, and ${waiting === 1 ? '1 run needs' : `${waiting} runs need`} one. Use paicha start or paicha worker.`,
        zh: `没有工作进程在运行，但有 ${waiting} 次运行等待处理。请执行 paicha start 或 paicha worker。`,
      },
    ])
  },
}

async function countWaitingRuns(): Promise<number> {
  const [row] = await db().$queryRaw<{ count: number }[]>`
    SELECT count(*)::int AS count FROM "Run" WHERE purpose <> 'trial' AND "finishedAt" IS NULL AND (
      status = 'queued' OR "wakeAt" <= now() OR (status = 'running' AND "leaseUntil" < now())
      OR id IN (SELECT "runId" FROM "Question" WHERE state = 'open' AND "expiresAt" <= now()))`
  return row?.count ?? 0
}
