import { z } from 'zod'
import { db } from '@/lib/platform/db/client'
import { identifyHosts } from '@/lib/report/compose/host-identity'
import type { Entry } from './entries'

// A unit has replied to a notice once it has answered for every flaw that it was sent.

export interface NoticeCounts {
  units: { sent: number; replied: number }
  /** Affected and not fixed, each host once. */
  unfixedHosts: number
}

export interface Punctuality {
  unitId: string
  name: string
  /** Notices that it was sent. Each is counted in one of the next four. */
  notices: number
  onTime: number
  late: number
  /** Past its due date with no full reply. */
  overdue: number
  /** Not yet due. */
  pending: number
  /** Over its late replies. `null` if it has none. */
  meanHoursLate: number | null
}

/** Nobody can answer a triage that was cancelled or has failed. */
function listRuns(entries: Entry[], which: 'runId' | 'firstRunId', all = false): [string[], string[]] {
  const pairs = entries.flatMap(({ id, flaws }) =>
    flaws.flatMap((flaw) => {
      const isStopped = flaw.status === 'cancelled' || flaw.status === 'failed'
      return flaw[which] && (all || !isStopped) ? { id, runId: flaw[which] } : []
    }),
  )
  return [pairs.map(({ id }) => id), pairs.map(({ runId }) => runId)]
}

export async function countByNotice(entries: Entry[]): Promise<(noticeId: string) => NoticeCounts> {
  const [[noticeIds, runIds], [allNoticeIds, allRunIds]] = [
    listRuns(entries, 'runId'),
    listRuns(entries, 'runId', true),
  ]
  const [replies, hosts] = await Promise.all([
    db().$queryRaw<{ id: string; sent: number; replied: number }[]>`
      SELECT id, count(*)::int AS sent, (count(*) FILTER (WHERE whole))::int AS replied FROM (
        SELECT n.id, bool_and("repliedAt" IS NOT NULL) AS whole
        FROM unnest(${noticeIds}::text[], ${runIds}::text[]) AS n(id, "runId") JOIN "UnitReply" USING ("runId")
        GROUP BY n.id, "unitId") units
      GROUP BY id`,
    db().$queryRaw<{ id: string; hosts: string[] }[]>`
      SELECT n.id, array_agg(DISTINCT host) AS hosts
      FROM unnest(${allNoticeIds}::text[], ${allRunIds}::text[]) AS n(id, "runId")
      JOIN "TriageDigest" d USING ("runId"), unnest(d."unfixedHosts") AS host GROUP BY n.id`,
  ])
  const units = new Map(replies.map(({ id, ...counts }) => [id, counts]))
  const unfixed = new Map(hosts.map(({ id, hosts: rows }) => [id, countDistinct(rows)]))
  return (id) => ({ units: units.get(id) ?? { sent: 0, replied: 0 }, unfixedHosts: unfixed.get(id) ?? 0 })
}

/** Unit, name, address and system, as a digest lists them. */
const unfixedHostSchema = z.tuple([
  z.string().nullable(),
  z.string(),
  z.string().nullable(),
  z.string().nullable(),
])

function countDistinct(rows: string[]): number {
  const placed = rows.map((row) => {
    const [place, host, ip, system] = unfixedHostSchema.parse(JSON.parse(row))
    return { place, host: { host, ip, system } }
  })
  return new Set(identifyHosts(placed).map(({ identity }) => identity)).size
}

/** The least punctual first. */
export function measurePunctuality(entries: Entry[], now: Date): Promise<Punctuality[]> {
  const [noticeIds, runIds] = listRuns(entries, 'firstRunId')
  return db().$queryRaw`
    SELECT * FROM (
      SELECT "unitId", count(*)::int AS notices,
        (count(*) FILTER (WHERE whole AND delay <= '0'))::int AS "onTime",
        (count(*) FILTER (WHERE whole AND delay > '0'))::int AS late,
        (count(*) FILTER (WHERE NOT whole AND delay > '0'))::int AS overdue,
        (count(*) FILTER (WHERE NOT whole AND delay <= '0'))::int AS pending,
        ceil(extract(epoch FROM avg(delay) FILTER (WHERE whole AND delay > '0')) / 3600)::int AS "meanHoursLate"
      FROM (
        SELECT "unitId", bool_and("repliedAt" IS NOT NULL) AS whole,
          coalesce(max(coalesce("repliedAt", ${now}) - "dueAt"), '0') AS delay
        FROM unnest(${noticeIds}::text[], ${runIds}::text[]) AS n(id, "runId")
        JOIN "UnitReply" USING ("runId") JOIN "TriageUnit" USING ("runId", "unitId")
        GROUP BY n.id, "unitId") replies
      GROUP BY "unitId") counts
    JOIN (SELECT id AS "unitId", name FROM "Unit") units USING ("unitId")
    ORDER BY late + overdue DESC, "unitId"`
}
