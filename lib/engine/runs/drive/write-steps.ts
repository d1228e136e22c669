import type { Transaction } from '@/lib/platform/db/client'
import type { Step } from '@/lib/platform/db/generated/client'

/** Adds or replaces any number of a run's steps in one statement, whose text is always the same. */
export async function writeSteps(tx: Transaction, runId: string, steps: Step[]): Promise<void> {
  if (steps.length === 0) return
  const all = <Key extends keyof Step>(key: Key): Step[Key][] => steps.map((step) => step[key])
  const times = (key: 'wakeAt' | 'startedAt' | 'finishedAt'): (string | null)[] =>
    all(key).map((time) => time?.toISOString() ?? null)
  await tx.$executeRaw`
    INSERT INTO "Step" ("runId", "nodeId", pass, position, "resultOrder", status,
      "outputJson", "errorJson", "logJson", "triesJson", "wakeAt", "startedAt", "finishedAt")
    SELECT ${runId}, * FROM unnest(
      ${all('nodeId')}::text[], ${all('pass')}::int[], ${all('position')}::int[], ${all('resultOrder')}::int[],
      ${all('status')}::"StepStatus"[], ${all('outputJson')}::text[], ${all('errorJson')}::text[],
      ${all('logJson')}::text[], ${all('triesJson')}::text[], ${times('wakeAt')}::timestamptz[],
      ${times('startedAt')}::timestamptz[], ${times('finishedAt')}::timestamptz[])
    ON CONFLICT ("runId", "nodeId", pass) DO UPDATE SET
      "resultOrder" = excluded."resultOrder", status = excluded.status, "outputJson" = excluded."outputJson",
      "errorJson" = excluded."errorJson", "logJson" = excluded."logJson", "triesJson" = excluded."triesJson",
      "wakeAt" = excluded."wakeAt", "startedAt" = excluded."startedAt", "finishedAt" = excluded."finishedAt"`
}
