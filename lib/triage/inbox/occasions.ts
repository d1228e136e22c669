import { db } from '@/lib/platform/db/client'
import type { NoticeEvent } from '@/lib/platform/notify/deliveries'
import { announceQuestions, loadAudience } from './announce'
import { DUE, findAsked, OPEN_QUESTIONS } from './asked'
import { getTiming } from './timing'

interface Found {
  key: string
  event: NoticeEvent
  runId: string
  /** The question's. */
  id: string
}

const QUESTION_EVENTS = ['asked', 'due-soon', 'due', 'escalated'] as const

export function askedKey(questionId: string): string {
  return `asked ${questionId}`
}

/** Queues the messages that have come due. Each occasion has a unique key, so that it is announced once. */
export async function announceOccasions(now = new Date()): Promise<void> {
  const found = await findOccasions(now)
  if (found.length === 0) return
  const audience = await loadAudience()
  if (audience.channelIds.length === 0) return
  await db().$transaction(async (tx) => {
    const taken = await tx.occasion.createManyAndReturn({
      data: found.map(({ key, runId }) => ({ key, runId })),
      skipDuplicates: true,
    })
    const keys = new Set(taken.map(({ key }) => key))
    const idsOf = (wanted: NoticeEvent): string[] =>
      found.filter(({ key, event }) => event === wanted && keys.has(key)).map(({ id }) => id)
    // A question's first message names its due date, and is reminder enough.
    const justAsked = new Set(idsOf('asked'))
    for (const event of QUESTION_EVENTS) {
      const ids = idsOf(event).filter((id) => !event.startsWith('due') || !justAsked.has(id))
      if (ids.length > 0)
        await announceQuestions(tx, audience, event, await findAsked({ id: { in: ids } }, tx), { now })
    }
  })
}

/**
 * A unit is reminded once for a due date, whichever of its questions are open. The questions that follow
 * its first answer are announced together, and only if they are still open a while later. Sorted, so that
 * two workers take the keys in the same order.
 */
export async function findOccasions(now = new Date()): Promise<Found[]> {
  const { remindHoursBefore, escalateHoursAfter, escalateTo } = await getTiming()
  return db().$queryRawUnsafe<Found[]>(
    `
    WITH open AS (
      SELECT q.id, q."runId", q."unitId", q.assignee, q."createdAt", ${DUE} AS due, $1::timestamptz AS now,
        max(q."createdAt") OVER (PARTITION BY q."runId", q."unitId") AS "lastAsked",
        ${DUE} - $2::float8 * interval '1 hour' AS soon
      FROM ${OPEN_QUESTIONS}
    ), occasions AS (
      SELECT event, "runId", id, CASE WHEN event = 'asked' THEN 'asked ' || id ELSE
        concat_ws(' ', event, coalesce("runId" || ' ' || "unitId", id), extract(epoch FROM due)::bigint) END AS key
      FROM open, LATERAL (VALUES
        ('asked', CASE WHEN "unitId" IS NULL THEN assignee IS NOT NULL ELSE
          "lastAsked" <= now - interval '15 minutes' OR NOT EXISTS (
            SELECT FROM "Question" earlier
            WHERE earlier."runId" = open."runId" AND earlier."unitId" = open."unitId" AND earlier.state = 'answered'
          ) END),
        ('due-soon', "createdAt" < soon AND soon <= now AND now < due),
        ('due', "createdAt" < due AND due <= now),
        ('escalated', $3::boolean AND due IS NOT NULL AND
          greatest(due, "createdAt") + $4::float8 * interval '1 hour' <= now)
      ) AS stage(event, reached) WHERE reached
    )
    SELECT * FROM occasions WHERE NOT EXISTS (SELECT FROM "Occasion" WHERE key = occasions.key) ORDER BY key`,
    now,
    remindHoursBefore,
    escalateTo !== null,
    escalateHoursAfter,
  )
}
