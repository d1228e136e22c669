import { groupBy } from '@/lib/base/groups'
import { type Phrase, verbatim } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { db } from '@/lib/platform/db/client'
import type { RunStatus } from '@/lib/platform/db/generated/client'
import { labelOf, proposalOf } from '@/lib/triage/notices/confirmation'
import { storedNotice } from '@/lib/triage/notices/notices'
import { storedSummary, type TriageSummary } from '@/lib/triage/overview/summary'
import type { Level, Verdict } from '@/lib/triage/rules/verdict/assess'

// Every notice with its flaws, read from the triages' digests.

export type Heading = TriageSummary['notice']

export interface FlawEntry {
  id: string | null
  name: Phrase
  /** Its first run, which units were given their due date for, and its newest. */
  firstRunId: string | null
  runId: string | null
  status: RunStatus | null
  verdict: Pick<Verdict, 'status' | 'level' | 'bestCase' | 'incident'>
  awaited: number
  /** It has a triage whose digest is missing or out of date. */
  isUncounted: boolean
  /** What a search finds it by. */
  words: string[]
}

export interface Entry extends Heading {
  id: string
  fileName: string | null
  receivedAt: Date
  isConfirmed: boolean
  flaws: FlawEntry[]
}

interface NoticeRow extends Pick<Entry, 'id' | 'fileName' | 'receivedAt'> {
  confirmedJson: string | null
  readingJson: string | null
}

interface FlawRow extends Pick<FlawEntry, 'firstRunId' | 'runId' | 'status' | 'isUncounted'> {
  noticeId: string
  flawJson: string
  summaryJson: string | null
  flawIds: string[] | null
  level: Level
  bestCase: Level
}

const NO_HEADING: Heading = { issuer: null, title: null, number: null, deadline: null }

/** The newest first. The `words` are whole only if the list `isSearched`. */
export async function listEntries(isSearched: boolean): Promise<Entry[]> {
  const [notices, flaws] = await Promise.all([
    db().$queryRaw<NoticeRow[]>`
      SELECT id, "fileName", "createdAt" AS "receivedAt", "confirmedJson",
        CASE WHEN "confirmedJson" IS NULL THEN "readingJson" END AS "readingJson"
      FROM "Notice" ORDER BY "createdAt" DESC, id DESC`,
    // A triage that was reopened speaks through its newest run. Where nothing is known, any level is possible.
    db().$queryRaw<FlawRow[]>`
      WITH RECURSIVE later AS (
        SELECT "earlierRunId" AS first, "runId", serial FROM "Triage" WHERE "earlierRunId" IS NOT NULL
        UNION ALL SELECT l.first, t."runId", t.serial FROM later l JOIN "Triage" t ON t."earlierRunId" = l."runId"),
      newest AS (
        SELECT DISTINCT ON (first) first, "runId" FROM later JOIN "Run" ON id = "runId"
        WHERE purpose = 'real' ORDER BY first, serial DESC)
      SELECT f."noticeId", f."runId" AS "firstRunId", r.id AS "runId", r.status::text, d."summaryJson",
        CASE WHEN ${isSearched} OR d."summaryJson" IS NULL THEN f."flawJson" END AS "flawJson",
        CASE WHEN ${isSearched} THEN d."flawIds" END AS "flawIds",
        coalesce(d.level, 'high') AS level, coalesce(d."bestCase", 'none') AS "bestCase",
        t."runId" IS NOT NULL AND NOT (t.digested AND d."summaryJson" IS NOT NULL) AS "isUncounted"
      FROM "NoticeFlaw" f LEFT JOIN newest n ON n.first = f."runId"
      LEFT JOIN "Run" r ON r.id = coalesce(n."runId", f."runId")
      LEFT JOIN "Triage" t ON t."runId" = r.id LEFT JOIN "TriageDigest" d ON d."runId" = r.id
      ORDER BY f.position`,
  ])
  const flawsByNotice = groupBy(flaws, ({ noticeId }) => noticeId)
  return notices.map(({ confirmedJson, readingJson, ...notice }) => {
    const { issuer, title, number, deadline } = readHeading(confirmedJson, readingJson)
    const entries = (flawsByNotice.get(notice.id) ?? []).map(readFlaw)
    return { ...notice, issuer, title, number, deadline, isConfirmed: confirmedJson !== null, flaws: entries }
  })
}

function readHeading(confirmedJson: string | null, readingJson: string | null): Heading {
  const read = storedNotice.reading.readOrSkip(readingJson)
  if (read && 'reading' in read) return proposalOf(read.reading).notice
  return storedNotice.terms.readOrSkip(confirmedJson)?.notice ?? NO_HEADING
}

function readFlaw({ firstRunId, runId, status, isUncounted, level, bestCase, ...row }: FlawRow): FlawEntry {
  const [summary, flaw] = [
    storedSummary.readOrSkip(row.summaryJson),
    storedNotice.flaw.readOrSkip(row.flawJson),
  ]
  const id = summary?.id ?? flaw?.ids[0] ?? null
  const name = summary?.name ?? verbatim(flaw ? (flaw.name ?? labelOf(flaw)) : '')
  const known = [...(row.flawIds ?? []), ...(summary?.products ?? []), ...(flaw?.ids ?? [])]
  return {
    id,
    name,
    firstRunId,
    runId,
    status,
    verdict: {
      status: summary?.status ?? 'under_investigation',
      incident: summary?.incident ?? false,
      level,
      bestCase,
    },
    awaited: summary?.awaited ?? 0,
    isUncounted,
    words: present([id, name.en, name.zh, flaw?.name, flaw?.product, ...known]),
  }
}
