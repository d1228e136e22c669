import { z } from 'zod'
import { rule } from '@/lib/base/parse-with'
import { removeFinishedRuns } from '@/lib/engine/runs/retention'
import { jsonSetting } from '@/lib/platform/settings/settings'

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

export const { get: getRetention, change: setRetention } = jsonSetting('retention', retentionSchema, {
  days: null,
  triages: false,
})

/** Every run of a notice that has an edition, those that reopened one included. */
const REPORTED_RUNS = `WITH RECURSIVE reported(id) AS (
    SELECT "runId" FROM "NoticeFlaw" WHERE "noticeId" IN (SELECT "noticeId" FROM "Edition")
    UNION SELECT "runId" FROM "Triage" JOIN reported ON "earlierRunId" = reported.id
  ) SELECT id FROM reported`

/** A run that an edition reports on always stays. Returns how many were removed. */
export async function removeOldRuns(stop?: AbortSignal): Promise<number> {
  const { days, triages } = await getRetention()
  return days === null
    ? 0
    : removeFinishedRuns(days, triages ? ['Edition'] : ['Edition', 'Triage'], stop, REPORTED_RUNS)
}
