import { z } from 'zod'
import { rule } from '@/lib/base/parse-with'
import type { Actor } from '@/lib/platform/accounts/roles'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { readSetting, writeSetting } from '@/lib/platform/settings/settings'

const BATCH = 200
const DAYS_RULE = rule({
  en: 'must be a whole number from 1 to 36,500',
  zh: '保留天数必须是 1 至 36,500 的整数',
})

const retentionSchema = z.object({
  /** For how long a finished run is kept. `null`: for ever. */
  days: z.int(DAYS_RULE).min(1, DAYS_RULE).max(36_500, DAYS_RULE).nullable(),
  /** Triages hold reports and evidence, so they go only if the admin says so. */
  triages: z.boolean(),
})
export type Retention = z.infer<typeof retentionSchema>

export async function getRetention(): Promise<Retention> {
  return (await readSetting<Retention>('retention')) ?? { days: null, triages: false }
}

export async function setRetention(actor: Actor, input: unknown): Promise<void> {
  await writeSetting(actor, 'retention', retentionSchema, input)
}

/** A child run goes with its parent, and not before. A run with a report edition stays. Returns how many were removed. */
export async function removeOldRuns(stop?: AbortSignal): Promise<number> {
  const { days, triages } = await getRetention()
  let total = 0
  while (days !== null && !stop?.aborted) {
    const count = await db().$transaction(async (tx) => {
      const removed = await tx.$executeRaw`
        DELETE FROM "Run" WHERE id IN (
          SELECT id FROM "Run" run
          WHERE "parentId" IS NULL AND "finishedAt" < now() - make_interval(days => ${days})
            AND NOT EXISTS (SELECT FROM "Edition" WHERE "runId" = run.id)
            AND NOT EXISTS (SELECT FROM "Run" below JOIN "Edition" ON "runId" = below.id WHERE below."rootId" = run.id)
            AND NOT EXISTS (SELECT FROM "Question" WHERE "runId" = run.id AND state = 'open')
            AND (${triages} OR (
              NOT EXISTS (SELECT FROM "Triage" WHERE "runId" = run.id) AND
              NOT EXISTS (SELECT FROM "Run" below JOIN "Triage" ON "runId" = below.id WHERE below."rootId" = run.id)))
          LIMIT ${BATCH} FOR UPDATE SKIP LOCKED)`
      await tx.receipt.deleteMany({ where: { runId: null, kind: { not: 'signature' } } })
      if (removed > 0) await audit(tx, ENGINE, 'runs.removed', 'retention', { count: removed, days })
      return removed
    })
    total += count
    if (count < BATCH) break
  }
  return total
}
