import { mayAnswer } from '@/lib/engine/runs/answers'
import { assigneesOf } from '@/lib/platform/accounts/assignees'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { queue } from '@/lib/platform/db/queue'
import { MAIL_ID } from '@/lib/platform/notify/channels'
import type { NoticeEvent } from '@/lib/platform/notify/deliveries'
import { queueDeliveries } from '@/lib/platform/notify/sender'
import { noticeIdsOfRuns } from '@/lib/triage/notices/notice-runs'
import { type BrieflyAsked, DUE, findAskedBriefly, OPEN_QUESTIONS } from './asked'
import { getTiming, type Timing } from './timing'

// Who hears of what.

export interface Audience {
  channelIds: string[]
  people: (Actor & { email: string })[]
  timing: Timing
}

/** Read before a transaction, which must not wait for a second connection. */
export async function loadAudience(): Promise<Audience> {
  await queue()
  const [channels, timing] = await Promise.all([db().channel.findMany({ select: { id: true } }), getTiming()])
  const channelIds = channels.map(({ id }) => id)
  const users = channelIds.includes(MAIL_ID)
    ? await db().user.findMany({ where: { deactivatedAt: null }, include: { memberships: true } })
    : []
  const people = users.map(({ id, name, email, role, memberships }) => ({
    id,
    name,
    email,
    role,
    groupIds: memberships.map(({ groupId }) => groupId),
  }))
  return { channelIds, people, timing }
}

/** The addresses of the people with an account who are told. */
export function toldOf({ people, timing }: Audience, event: NoticeEvent, question: BrieflyAsked): string[] {
  const escalated = event === 'escalated'
  const assignee = escalated ? timing.escalateTo : question.assignee
  // A unit's question is the unit's to answer, not everybody's.
  if (assignee === null && (escalated || question.unitId !== null)) return []
  const named = people
    .filter((person) => escalated || hasRole(person, 'analyst'))
    .filter((person) => assignee === null || assigneesOf(person).includes(assignee))
  // Someone who has left, an empty group or a role that nobody holds must not swallow the message.
  const told = named.length > 0 ? named : people.filter((person) => mayAnswer(person, assignee))
  return told.map(({ email }) => email)
}

type Addressee = Pick<Prisma.DeliveryCreateManyInput, 'channelId' | 'recipient' | 'contactOf'>

export function listAddressees({ channelIds }: Audience, emails: string[]): Addressee[] {
  return channelIds.flatMap((channelId): Addressee[] =>
    channelId === MAIL_ID ? emails.map((recipient) => ({ channelId, recipient })) : [{ channelId }],
  )
}

/**
 * Queues one message for each run and addressee, however many questions it is about, and for units one for each
 * notice. Returns how many.
 */
export async function announceQuestions(
  tx: Transaction,
  audience: Audience,
  event: NoticeEvent,
  questions: BrieflyAsked[],
  { except, now }: { except?: string | null; now?: Date } = {},
): Promise<number> {
  const reachesContacts =
    audience.channelIds.includes(MAIL_ID) && event !== 'assigned' && event !== 'escalated'
  const rows = new Map<string, Addressee & { runId: string; about: BrieflyAsked[] }>()
  const noticeIds = await noticeIdsOfRuns(
    tx,
    questions.flatMap(({ runId, unitId }) => (unitId ? runId : [])),
  )
  for (const question of questions.filter(({ test }) => !test)) {
    const { runId, unit } = question
    const contact =
      reachesContacts && unit?.email
        ? [{ channelId: MAIL_ID, recipient: unit.email, contactOf: unit.id }]
        : []
    const people = toldOf(audience, event, question).filter(
      (email) => email !== except && email !== contact[0]?.recipient,
    )
    for (const addressee of [...contact, ...listAddressees(audience, people)]) {
      const key = JSON.stringify([(unit && noticeIds.get(runId)) ?? runId, addressee])
      const row = rows.get(key) ?? { ...addressee, runId, about: [] }
      row.about.push(question)
      rows.set(key, row)
    }
  }
  const data = [...rows.values()].map(({ about, ...row }) => ({
    ...row,
    event,
    createdAt: now,
    questionIds: about.map(({ id }) => id),
    unitIds: [...new Set(about.flatMap(({ unitId }) => unitId ?? []))],
  }))
  await queueDeliveries(tx, data)
  return data.length
}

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
        await announceQuestions(tx, audience, event, await findAskedBriefly({ id: { in: ids } }, tx), { now })
    }
  })
}

/**
 * A unit is reminded once for a due date, whichever of its questions are open. The questions that follow
 * its first answer are announced together, and only if they are still open a while later. Its first message
 * waits as long for flaws of the notice that are still being looked up. Sorted, so that two workers take the
 * keys in the same order.
 */
export async function findOccasions(now = new Date()): Promise<Found[]> {
  const { remindHoursBefore, escalateHoursAfter, escalateTo } = await getTiming()
  return db().$queryRawUnsafe<Found[]>(
    `
    WITH unready AS (
      SELECT "noticeId" FROM "Run" run JOIN "NoticeFlaw" ON "runId" = run.id
      WHERE status IN ('queued', 'running') AND NOT EXISTS (SELECT FROM "Question" WHERE "runId" = run.id)
    ), open AS (
      SELECT q.id, q."runId", q."unitId", q.assignee, q."createdAt", ${DUE} AS due, $1::timestamptz AS now,
        max(q."createdAt") OVER (PARTITION BY coalesce(flaw."noticeId", q."runId"), q."unitId") AS "lastAsked",
        coalesce(flaw."noticeId" IN (SELECT "noticeId" FROM unready), false) AS "awaitsFlaws",
        ${DUE} - $2::float8 * interval '1 hour' AS soon
      FROM ${OPEN_QUESTIONS}
    ), occasions AS (
      SELECT event, "runId", id, CASE WHEN event = 'asked' THEN 'asked ' || id ELSE
        concat_ws(' ', event, coalesce("runId" || ' ' || "unitId", id), extract(epoch FROM due)::bigint) END AS key
      FROM open, LATERAL (VALUES
        ('asked', CASE WHEN "unitId" IS NULL THEN assignee IS NOT NULL ELSE
          "lastAsked" <= now - interval '15 minutes' OR NOT "awaitsFlaws" AND NOT EXISTS (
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
