import { createHmac, randomUUID } from 'node:crypto'
import { DAY_MS } from '@/lib/base/time'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { installationSecret } from '@/lib/platform/config/secret'
import { auditEach } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { getTerms, withNoticeRuns } from '@/lib/triage/notices/notice-runs'
import { addressOfToken, hashOfToken } from './links'
import { getTiming } from './timing'

// A unit has one link for a notice, in every mail and wherever it is copied. Its token follows from its id and
// the installation's key, so it can be given again although only its hash is stored.

export interface UnitLink {
  id: string
  unitId: string
  token: string
  url: string
  /** Who made it, until it is mailed; then the address. */
  label: string
  expiresAt: Date
  isNew: boolean
}

export function expiryAfter(due: Date | null, days: number): Date {
  return new Date(Math.max(Date.now(), due?.getTime() ?? 0) + days * DAY_MS)
}

function deriveToken(linkId: string): string {
  return createHmac('sha256', installationSecret()).update(`answer-link ${linkId}`).digest('hex').slice(0, 48)
}

/** Each unit's link, made where it has none that works, and lasting at least until `expiresAt`. */
export async function provideLinks(
  tx: Transaction,
  noticeId: string,
  label: string,
  wanted: { unitId: string; expiresAt: Date }[],
): Promise<UnitLink[]> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`links ${noticeId}`}))`
  const unitIds = wanted.map(({ unitId }) => unitId)
  const live = await tx.answerLink.findMany({
    where: { noticeId, unitId: { in: unitIds }, revokedAt: null, expiresAt: { gt: new Date() } },
  })
  // One that was made under another key still works, but cannot be given again.
  const known = new Map(
    live
      .filter(({ id, sha256 }) => hashOfToken(deriveToken(id)) === sha256)
      .map((link) => [link.unitId, link]),
  )
  const links = wanted.map(({ unitId, expiresAt }): UnitLink => {
    const found = known.get(unitId)
    const id = found?.id ?? randomUUID()
    const token = deriveToken(id)
    return {
      ...{ id, unitId, token, url: addressOfToken(token), label: found?.label ?? label, isNew: !found },
      expiresAt: found && found.expiresAt > expiresAt ? found.expiresAt : expiresAt,
    }
  })
  await tx.$executeRaw`
    INSERT INTO "AnswerLink" (id, sha256, "unitId", "expiresAt", "noticeId", label)
    SELECT *, ${noticeId}, ${label} FROM unnest(${links.map(({ id }) => id)}::text[],
      ${links.map(({ token }) => hashOfToken(token))}::text[], ${unitIds}::text[],
      ${links.map(({ expiresAt }) => expiresAt.toISOString())}::timestamptz[])
    ON CONFLICT (id) DO UPDATE SET "expiresAt" = greatest("AnswerLink"."expiresAt", excluded."expiresAt")`
  return links
}

export interface NoticeLink {
  id: string
  unitId: string
  unit: string
  url: string
  expiresAt: string
  /** Whether the unit has questions to answer. */
  open: boolean
}

/** The link of each unit that was sent a flaw of the notice. Asking again gives the same ones. */
export async function listNoticeLinks(actor: Actor, noticeId: string): Promise<{ links: NoticeLink[] }> {
  requireRole(actor, 'analyst')
  const [{ linkDays }] = await Promise.all([getTiming(), getTerms(db(), noticeId)])
  return withNoticeRuns(noticeId, async (tx, runs) => {
    const units = await listSentUnits(
      tx,
      noticeId,
      runs.map(({ runId }) => runId),
    )
    const wanted = units.map(({ id, dueAt }) => ({ unitId: id, expiresAt: expiryAfter(dueAt, linkDays) }))
    const links = await provideLinks(tx, noticeId, actor.name, wanted)
    const made = links.filter(({ isNew }) => isNew)
    const describe = ({ id, unitId, expiresAt }: UnitLink) => ({
      subjectId: noticeId,
      detail: { linkId: id, unitId, expiresAt },
    })
    await auditEach(tx, actor, 'link.created', made.map(describe))
    if (made.length < links.length) await auditEach(tx, actor, 'link.copied', [{ subjectId: noticeId }])
    return {
      links: units.map(({ name, open }, at) => {
        const { id, unitId, url, expiresAt } = links[at] as UnitLink
        return { id, unitId, unit: name, url, expiresAt: expiresAt.toISOString(), open }
      }),
    }
  })
}

export interface SentUnit {
  id: string
  name: string
  email: string | null
  dueAt: Date | null
  open: boolean
  /** It was sent the whole notice, and not single flaws. */
  whole: boolean
}

/** In the order of the unit list. */
export function listSentUnits(tx: Transaction, noticeId: string, runIds: string[]): Promise<SentUnit[]> {
  return tx.$queryRaw`
    SELECT id, name, email, "dueAt", whole,
      id IN (SELECT "unitId" FROM "Question" WHERE "runId" = ANY(${runIds}::text[]) AND state = 'open' AND "unitId" IS NOT NULL) AS open
    FROM "Unit" JOIN (
      SELECT "unitId", max("dueAt") AS "dueAt", bool_or(whole) AS whole FROM (
        SELECT "unitId", "dueAt", true AS whole FROM "NoticeUnit" WHERE "noticeId" = ${noticeId}
        UNION ALL SELECT "unitId", "dueAt", false FROM "TriageUnit" WHERE "runId" = ANY(${runIds}::text[]) AND "removalJson" IS NULL
      ) every GROUP BY "unitId") sent ON "unitId" = id
    ORDER BY id`
}

/** A link must not end before the date by which its holder is to answer. */
export async function extendLinks(
  tx: Transaction,
  where: Prisma.AnswerLinkWhereInput,
  expiresAt: Date,
): Promise<void> {
  await tx.answerLink.updateMany({
    where: { ...where, revokedAt: null, expiresAt: { gt: new Date(), lt: expiresAt } },
    data: { expiresAt },
  })
}
