import { createHash } from 'node:crypto'
import { z } from 'zod'
import { sortedJson } from '@/lib/base/json'
import { rule } from '@/lib/base/parse-with'
import { defineTool, parts, type Tool, type ToolContext } from '@/lib/engine/plugins/tool'
import { db, type Transaction } from '@/lib/platform/db/client'

const DAY_IN_SECONDS = 24 * 3600
/** How long a step that is run again is sure to get its first answer. */
const ANSWER_KEPT_SECONDS = DAY_IN_SECONDS
/** Each call adds two rows at most, so this keeps up. */
const REMOVED_PER_CALL = 500

/** Whoever saw a key first. */
interface Sighting {
  firstStep: string
  firstRunId: string
}

const keySchema = z
  .union([z.string(), z.number(), z.array(z.unknown()), z.record(z.string(), z.unknown())])
  // Everything without a key would count as one and the same.
  .refine(
    (key) => !/^(""|\[\]|\{\})$/.test(JSON.stringify(key)),
    rule({ en: 'must not be blank', zh: '不能为空' }),
  )

export const DEDUPE_TOOL: Tool = defineTool({
  name: 'dedupe.check',
  description: {
    en: 'Tells whether this workflow has seen a key within a window of time.',
    zh: '判断本工作流在一段时间内是否见过某个键。',
  },
  args: z.object({
    key: keySchema,
    window_s: z
      .number()
      .positive()
      .max(366 * DAY_IN_SECONDS)
      .default(3600),
  }),
  outputs: { duplicate: ['true', 'false'], ...parts('first_run_id') },
  async run({ key, window_s: seconds }, context) {
    await removeExpired()
    const first = await db().$transaction((tx) => firstToSee(tx, key, seconds, context))
    return { duplicate: first.firstStep !== context.idempotencyKey, first_run_id: first.firstRunId }
  },
})

async function firstToSee(
  tx: Transaction,
  key: unknown,
  seconds: number,
  { workflowId, runId, idempotencyKey }: ToolContext,
): Promise<Sighting> {
  // Real runs, test runs and trials each have their own keys.
  const { purpose } = await tx.run.findUniqueOrThrow({ where: { id: runId }, select: { purpose: true } })
  const seenKey = digestOf([purpose, key])
  // The step's own answer has a row too, since the key's may have changed hands before the step is run again.
  const answerKey = digestOf([purpose, key, idempotencyKey])
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha:seen'), hashtext(${workflowId + seenKey}))`
  const [answered] = await tx.$queryRaw<Sighting[]>`
    SELECT "firstStep", "firstRunId" FROM "SeenKey"
    WHERE "workflowId" = ${workflowId} AND "keySha256" = ${answerKey}`
  if (answered) return answered
  const [holder] = await tx.$queryRaw<Sighting[]>`
    SELECT "firstStep", "firstRunId" FROM "SeenKey" JOIN "Run" run ON run.id = "firstRunId"
    WHERE "SeenKey"."workflowId" = ${workflowId} AND "keySha256" = ${seenKey}
      AND "expiresAt" > clock_timestamp() AND run.status NOT IN ('failed', 'cancelled')`
  const first = holder ?? { firstStep: idempotencyKey, firstRunId: runId }
  if (!holder) await remember(tx, workflowId, seenKey, first, seconds)
  await remember(tx, workflowId, answerKey, first, ANSWER_KEPT_SECONDS)
  return first
}

async function remember(
  tx: Transaction,
  workflowId: string,
  keySha256: string,
  { firstStep, firstRunId }: Sighting,
  seconds: number,
): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "SeenKey" ("workflowId", "keySha256", "firstStep", "firstRunId", "expiresAt")
    VALUES (${workflowId}, ${keySha256}, ${firstStep}, ${firstRunId},
      clock_timestamp() + make_interval(secs => ${seconds}))
    ON CONFLICT ("workflowId", "keySha256") DO UPDATE SET
      "firstStep" = excluded."firstStep", "firstRunId" = excluded."firstRunId", "expiresAt" = excluded."expiresAt"`
}

async function removeExpired(): Promise<void> {
  await db().$executeRaw`
    DELETE FROM "SeenKey" WHERE ("workflowId", "keySha256") IN (
      SELECT "workflowId", "keySha256" FROM "SeenKey" WHERE "expiresAt" <= now()
      LIMIT ${REMOVED_PER_CALL} FOR UPDATE SKIP LOCKED)`
}

/** The same in whichever order an object's keys are written. */
function digestOf(value: unknown): string {
  return createHash('sha256').update(sortedJson(value)).digest('hex')
}
