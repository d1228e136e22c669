import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional, plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { parseWith, rule } from '@/lib/base/parse-with'
import { DAY_MS, instantOf } from '@/lib/base/time'
import { stringifyWithoutSecrets } from '@/lib/base/without-secrets'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { storedAuditDetail } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { nameOfAction } from './action-names'
import { findSubjects, type Subject } from './subjects'

const PAGE_SIZE = 50

const day = z.iso
  .date({
    error: rule({ en: 'must be a date such as 2026-04-23', zh: '须为日期，如 2026-04-23' }),
    abort: true,
  })
  .refine(
    (text) => text >= '1970' && text < '9999',
    rule({ en: 'must be from 1970 to 9998', zh: '须在 1970 至 9998 年之间' }),
  )

export const filterSchema = z.object({
  person: optional(plainLine),
  action: optional(plainLine),
  subject: optional(plainLine),
  from: optional(day),
  to: optional(day),
})
export const pageSchema = filterSchema.extend({
  before: optional(z.string().regex(/^\d{1,18}$/, rule({ en: 'must be an event’s id', zh: '须为事件编号' }))),
})
export type AuditFilter = z.output<typeof filterSchema>

export interface AuditEntry {
  id: string
  at: Date
  /** With the name that they had then. */
  person: { id: string | null; name: string }
  action: string
  actionName: Phrase
  subject: Subject
  detail: unknown
}

export interface AuditPage {
  events: AuditEntry[]
  /** The `before` of the next page. */
  next: string | null
}

/** The newest first. Paged by id, so that new events do not shift a page and a late page costs no more. */
export async function listEvents(actor: Actor, query: unknown): Promise<AuditPage> {
  requireRole(actor, 'admin')
  const { before, ...filter } = parseWith(pageSchema, query)
  return readPage(await conditionOf(filter), before, PAGE_SIZE)
}

/** The actions that are in the log. */
export async function listActions(actor: Actor): Promise<{ action: string; name: Phrase }[]> {
  requireRole(actor, 'admin')
  return (await loggedActions()).map((action) => ({ action, name: nameOfAction(action) }))
}

export async function readPage(
  where: Prisma.AuditEventWhereInput,
  before: string | null,
  size: number,
): Promise<AuditPage> {
  const found = await db().auditEvent.findMany({
    where: { ...where, ...(before !== null && { id: { lt: BigInt(before) } }) },
    orderBy: { id: 'desc' },
    take: size + 1,
  })
  const rows = found.slice(0, size)
  const subjectOf = await findSubjects(rows)
  const events = rows.map((row) => ({
    id: String(row.id),
    at: row.at,
    person: { id: row.actorId, name: row.actorName },
    action: row.action,
    actionName: nameOfAction(row.action),
    subject: subjectOf(row),
    // Rows from earlier releases were stored without this guard.
    detail: JSON.parse(stringifyWithoutSecrets(storedAuditDetail.readOrSkip(row.detailJson))),
  }))
  return { events, next: found.length > size ? (events.at(-1)?.id ?? null) : null }
}

export async function conditionOf(filter: AuditFilter): Promise<Prisma.AuditEventWhereInput> {
  const { person, action, subject, from, to } = filter
  if (from && to && from > to) {
    throw new AppError('invalid-dates', {
      en: `The first day (${from}) is after the last (${to}).`,
      zh: `起始日期（${from}）晚于结束日期（${to}）。`,
    })
  }
  const timeZone = await getTimeZone()
  const startOf = (date: string): Date => instantOf(`${date}T00:00:00`, timeZone)
  const dayAfter = (date: string): string => new Date(Date.parse(date) + DAY_MS).toISOString().slice(0, 10)
  return {
    ...(person && (await doneBy(person))),
    ...(action && {
      action: { in: (await loggedActions()).filter((each) => `${each}.`.startsWith(`${action}.`)) },
    }),
    ...(subject && { subjectId: { in: await subjectIds(subject) } }),
    at: { ...(from && { gte: startOf(from) }), ...(to && { lt: startOf(dayAfter(to)) }) },
  }
}

/** A user's id or email address, or else the name in the log, as the command line has. */
async function doneBy(person: string): Promise<Prisma.AuditEventWhereInput> {
  const user = await db().user.findFirst({ where: { OR: [{ id: person }, { email: person.toLowerCase() }] } })
  return user ? { actorId: user.id } : { actorName: person }
}

/** People know a triage by its vulnerability and an account by its address. */
async function subjectIds(subject: string): Promise<string[]> {
  const [users, triages] = await Promise.all([
    db().user.findMany({ where: { OR: [{ email: subject.toLowerCase() }, { name: subject }] } }),
    db().triage.findMany({
      where: { vulnerabilityId: { in: [subject, subject.toUpperCase()] } },
      select: { runId: true },
    }),
  ])
  return [subject, ...users.map(({ id }) => id), ...triages.map(({ runId }) => runId)]
}

/** Hops along the index, where DISTINCT would read every row. */
async function loggedActions(): Promise<string[]> {
  const rows = await db().$queryRaw<{ action: string }[]>`
    WITH RECURSIVE found AS (
      SELECT min(action) AS action FROM "AuditEvent"
      UNION ALL
      SELECT (SELECT min(action) FROM "AuditEvent" WHERE action > found.action) FROM found WHERE action IS NOT NULL
    )
    SELECT action FROM found WHERE action IS NOT NULL`
  return rows.map(({ action }) => action)
}
