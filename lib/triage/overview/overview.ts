import { DAY_MS, wallClock } from '@/lib/base/time'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { LEVELS, type Level } from '@/lib/triage/rules/verdict/assess'
import { dropOldDigests, refreshDigests } from './digests'

const WEEKS = 12
const OVERDUE_SHOWN = 3
const DUE = ['overdue', 'day', 'week', 'later', 'none'] as const
export type Due = (typeof DUE)[number]

export interface Overview {
  open: number
  /** The worst first. A provisional level is the worst that the unknown facts allow. */
  levels: { level: Level; settled: number; provisional: number }[]
  deadlines: { due: Due; count: number }[]
  fixed: { weeks: { monday: string; count: number }[]; undated: number }
  overdue: { total: number; runs: OverdueRun[] }
  /** Triages whose level and hosts have yet to be worked out. */
  uncounted: number
}

interface OverdueRun {
  runId: string
  vulnerabilityId: string | null
  count: number
  since: Date
}

/** Open triages that count alike. */
interface Group {
  level: Level
  bestCase: Level
  due: Due
  count: number
  /** Those whose run has changed since it was digested. */
  moved: string[]
}

/**
 * Real runs `r` that are active or have an open question, with their triage `t`. One that is waiting for its
 * id to be chosen has no triage yet. It starts from what is open, so that finished runs are not read.
 */
export const OPEN_TRIAGES = `(
    SELECT id, "createdAt", version, purpose, "workflowId" FROM "Run" WHERE status IN ('queued', 'running', 'waiting')
    UNION ALL
    SELECT id, "createdAt", version, purpose, "workflowId" FROM "Run" WHERE id = ANY(ARRAY(
      SELECT "runId" FROM "Question" WHERE state = 'open'
      EXCEPT SELECT id FROM "Run" WHERE status IN ('queued', 'running', 'waiting')))
  ) r LEFT JOIN "Triage" t ON t."runId" = r.id`

/** The condition that goes with `OPEN_TRIAGES`. */
export const IS_TRIAGE = `r.purpose = 'real' AND (t."runId" IS NOT NULL OR r."workflowId" = '${VULN_TRIAGE}')`

export async function getOverview(now = new Date()): Promise<Overview> {
  const [digested, overdue] = await Promise.all([fromDigests(now), overdueQuestions(now)])
  return { ...digested, overdue }
}

async function fromDigests(now: Date): Promise<Omit<Overview, 'overdue'>> {
  await dropOldDigests()
  const before = await openGroups(now)
  const moved = before.flatMap((group) => group.moved)
  const uncounted = await refreshDigests(undefined, moved)
  const [groups, fixed] = await Promise.all([moved.length > 0 ? openGroups(now) : before, fixedHosts(now)])
  const count = (counts: (group: Group) => boolean): number =>
    groups.reduce((total, group) => (counts(group) ? total + group.count : total), 0)
  return {
    open: count(() => true),
    levels: LEVELS.toReversed().map((level) => ({
      level,
      settled: count((group) => group.level === level && group.bestCase === level),
      provisional: count((group) => group.level === level && group.bestCase !== level),
    })),
    deadlines: DUE.map((due) => ({ due, count: count((group) => group.due === due) })),
    fixed,
    uncounted,
  }
}

/** Where nothing is known yet, any level is possible. */
function openGroups(now: Date): Promise<Group[]> {
  return db().$queryRawUnsafe<Group[]>(
    `SELECT coalesce(d.level, 'high') AS level, coalesce(d."bestCase", 'none') AS "bestCase",
      CASE WHEN t.deadline IS NULL THEN 'none' WHEN t.deadline < $1::timestamptz THEN 'overdue'
        WHEN t.deadline <= $1::timestamptz + interval '24 hours' THEN 'day'
        WHEN t.deadline <= $1::timestamptz + interval '168 hours' THEN 'week' ELSE 'later' END AS due,
      count(*)::int AS count,
      coalesce(array_agg(r.id) FILTER (
        WHERE t."runId" IS NOT NULL AND d."runVersion" IS DISTINCT FROM r.version), '{}') AS moved
    FROM ${OPEN_TRIAGES} LEFT JOIN "TriageDigest" d ON d."runId" = r.id WHERE ${IS_TRIAGE} GROUP BY 1, 2, 3`,
    now,
  )
}

/** A host counts once for each flaw, on the first date that any triage gives it. */
async function fixedHosts(now: Date): Promise<Overview['fixed']> {
  const today = wallClock(now, await getTimeZone()).slice(0, 10)
  const weekday = (new Date(today).getUTCDay() + 6) % 7
  const start = Date.parse(today) - (weekday + 7 * (WEEKS - 1)) * DAY_MS
  const monday = (week: number): string => new Date(start + week * 7 * DAY_MS).toISOString().slice(0, 10)
  const days = await db().$queryRaw<{ day: string | null; count: number }[]>`
    SELECT date AS day, count(DISTINCT key)::int AS count FROM "FixedHost" h
    WHERE date >= ${monday(0)} AND NOT EXISTS (SELECT FROM "FixedHost" WHERE key = h.key AND date < h.date)
    GROUP BY date
    UNION ALL
    SELECT NULL, count(DISTINCT key)::int FROM "FixedHost" h JOIN "Run" r ON r.id = h."runId"
    WHERE date IS NULL AND coalesce(r."finishedAt", 'infinity') >= ${new Date(start)}
      AND NOT EXISTS (SELECT FROM "FixedHost" WHERE key = h.key AND date IS NOT NULL)`
  const sum = (counts: (day: string | null) => boolean): number =>
    days.reduce((total, { day, count }) => (counts(day) ? total + count : total), 0)
  return {
    weeks: Array.from({ length: WEEKS }, (_, week) => ({
      monday: monday(week),
      count: sum((day) => day !== null && day >= monday(week) && day < monday(week + 1) && day <= today),
    })),
    undated: sum((day) => day === null || day > today),
  }
}

/** A question with no due date of its own is due with the notice. The longest overdue first. */
async function overdueQuestions(now: Date): Promise<Overview['overdue']> {
  const runs = await db().$queryRaw<OverdueRun[]>`
    SELECT r.id AS "runId", min(coalesce(t."vulnerabilityId", root."vulnerabilityId")) AS "vulnerabilityId",
      count(*)::int AS count, min(coalesce(q."dueAt", t.deadline, root.deadline)) AS since
    FROM "Question" q JOIN "Run" r ON r.id = q."runId"
    LEFT JOIN "Triage" t ON t."runId" = r.id LEFT JOIN "Triage" root ON root."runId" = r."rootId"
    WHERE q.state = 'open' AND r.purpose = 'real' AND coalesce(q."dueAt", t.deadline, root.deadline) < ${now}
    GROUP BY r.id ORDER BY since, r.id`
  return { total: runs.reduce((total, { count }) => total + count, 0), runs: runs.slice(0, OVERDUE_SHOWN) }
}
