import { countWorkers } from '@/lib/engine/runs/heartbeat'
import { listStock, type SourceStock } from '@/lib/evidence/intel/overview'
import { log } from '@/lib/platform/config/log'
import { db } from '@/lib/platform/db/client'
import { RunStatus } from '@/lib/platform/db/generated/enums'
import { DUE, OPEN_QUESTIONS } from '@/lib/triage/inbox/asked'
import { counter, type Family, gauge, samplesBy } from './family'
import { inTime } from './in-time'

/** Counting a full copy of the CVE list is too slow for every scrape. */
const STOCK_KEPT_MS = 5 * 60_000

/** What the database says. Each is read by itself, so that one failure does not hide the others. */
const FIGURES: Record<string, () => Promise<Family[]>> = {
  runs,
  queue,
  workers,
  questions,
  deliveries,
  intelligence,
  models,
}

async function runs(): Promise<Family[]> {
  const groups = await db().run.groupBy({ by: 'status', where: { purpose: { not: 'trial' } }, _count: true })
  const values = Object.values(RunStatus).map((status) => ({
    value: groups.find((group) => group.status === status)?._count ?? 0,
    labels: { status },
  }))
  return [gauge('paicha_runs', 'Stored runs.', values)]
}

/** An answer or a retry queues an old run again, so it has waited only since the last thing that happened to it. */
async function queue(): Promise<Family[]> {
  const [{ seconds }] = await db().$queryRaw<[{ seconds: number | null }]>`
    SELECT extract(epoch FROM now() - min(greatest(
      r."createdAt",
      (SELECT max(coalesce("finishedAt", "startedAt")) FROM "Step" WHERE "runId" = r.id),
      (SELECT max(at) FROM "AuditEvent"
        WHERE "subjectId" = ANY(r.id || ARRAY(SELECT id FROM "Run" WHERE "rootId" = r.id)))
    )))::float8 AS seconds
    FROM (SELECT id, "createdAt" FROM "Run" WHERE status = 'queued' AND "parentId" IS NULL
      ORDER BY "createdAt" LIMIT 100) r`
  const help = 'How long a run has been waiting for a worker; 0 if none is.'
  return [gauge('paicha_oldest_queued_run_age_seconds', help, Math.max(seconds ?? 0, 0))]
}

async function workers(): Promise<Family[]> {
  return [gauge('paicha_workers', 'Workers seen in the last 15 seconds.', await countWorkers())]
}

async function questions(): Promise<Family[]> {
  const [{ open, overdue }] = await db().$queryRawUnsafe<[{ open: number; overdue: number }]>(
    `SELECT count(*)::int AS open, count(*) FILTER (WHERE ${DUE} < now())::int AS overdue FROM ${OPEN_QUESTIONS}`,
  )
  return [
    gauge('paicha_open_questions', 'Questions that wait for an answer.', open),
    gauge('paicha_overdue_questions', 'Open questions that are past their due date.', overdue),
  ]
}

async function deliveries(): Promise<Family[]> {
  const failed = await db().delivery.count({ where: { state: 'failed' } })
  return [gauge('paicha_failed_deliveries', 'Notifications that were given up on.', failed)]
}

let stock: { at: number; sources: SourceStock[] } | undefined

async function intelligence(): Promise<Family[]> {
  if (!stock || Date.now() - stock.at > STOCK_KEPT_MS) stock = { sources: await listStock(), at: Date.now() }
  const { sources } = stock
  const agesOf = (time: 'fetchedAt' | 'newestAt') =>
    sources.flatMap(({ source, [time]: at }) =>
      at === null ? [] : { value: (Date.now() - Date.parse(at)) / 1000, labels: { source } },
    )
  return [
    gauge('paicha_intel_fetch_age_seconds', 'Time since the last import or fetch.', agesOf('fetchedAt')),
    gauge(
      'paicha_intel_data_age_seconds',
      'Time since the newest date of its publisher.',
      agesOf('newestAt'),
    ),
  ]
}

async function models(): Promise<Family[]> {
  const [{ input, output, ...calls }] = await db().$queryRaw<
    [Record<'ok' | 'cancelled' | 'failed' | 'input' | 'output', number>]
  >`
    SELECT count(*) FILTER (WHERE outcome = 'ok')::int AS ok,
      count(*) FILTER (WHERE outcome = 'cancelled')::int AS cancelled,
      count(*) FILTER (WHERE outcome NOT IN ('ok', 'cancelled', 'unfinished'))::int AS failed,
      coalesce(sum("inputTokens"), 0)::float8 AS input, coalesce(sum("outputTokens"), 0)::float8 AS output
    FROM "ModelCall"`
  return [
    counter('paicha_model_calls_total', 'Calls to models that have ended.', samplesBy('outcome', calls)),
    counter('paicha_model_tokens_total', 'Tokens of those calls.', samplesBy('kind', { input, output })),
  ]
}

/** A query that hangs is joined by later scrapes. Repeating it would use up the pool. */
const underWay = new Map<string, Promise<Family[]>>()

/** A figure that cannot be read is left out and flagged. A 0 would pass for good news. */
export async function databaseFamilies(): Promise<Family[]> {
  const readings = await Promise.all(
    Object.entries(FIGURES).map(async ([figure, read]) => ({
      figure,
      families: await attempt(figure, read),
    })),
  )
  const flags = readings.map(({ figure, families }) => ({ value: families ? 1 : 0, labels: { figure } }))
  return [
    ...readings.flatMap(({ families }) => families ?? []),
    gauge('paicha_figure_readable', '0 if the figure could not be read, and is left out.', flags),
  ]
}

async function attempt(figure: string, read: () => Promise<Family[]>): Promise<Family[] | null> {
  const reading = underWay.get(figure) ?? read().finally(() => underWay.delete(figure))
  underWay.set(figure, reading)
  try {
    return await inTime(reading)
  } catch (error) {
    log.warn('A figure could not be read', { figure, error })
    return null
  }
}
