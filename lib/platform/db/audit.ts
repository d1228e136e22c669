import { z } from 'zod'
import { stringifyWithoutSecrets } from '@/lib/base/without-secrets'
import type { Transaction } from './client'
import { jsonColumn } from './json-column'

export interface Author {
  id: string | null
  name: string
}

export const ENGINE: Author = { id: null, name: 'Paicha' }
export const STRANGER: Author = { id: null, name: 'Not signed in' }

/** Each action has details of its own. */
export const storedAuditDetail = jsonColumn('AuditEvent.detailJson', z.unknown())

/** Takes the transaction of the change that it records, so that the two commit together. */
export async function audit(
  tx: Transaction,
  author: Author,
  action: string,
  subjectId: string,
  detail?: unknown,
): Promise<void> {
  await auditEach(tx, author, action, [{ subjectId, detail }])
}

/** One statement, however many acts there were. */
export async function auditEach(
  tx: Transaction,
  author: Author,
  action: string,
  acts: { subjectId: string; detail?: unknown }[],
): Promise<void> {
  if (acts.length === 0) return
  const subjectIds = acts.map(({ subjectId }) => subjectId)
  const details = acts.map(({ detail }) => (detail === undefined ? '' : stringifyWithoutSecrets(detail)))
  // Prisma compiles a statement anew for each length of list, which takes longer than to run it.
  await tx.$executeRaw`
    INSERT INTO "AuditEvent" (at, "actorId", "actorName", action, "subjectId", "detailJson")
    SELECT ${new Date().toISOString()}::text::timestamptz, ${author.id}::text, ${author.name}::text, ${action}::text, subject, nullif(detail, '')
    FROM unnest(${subjectIds}::text[], ${details}::text[]) WITH ORDINALITY AS act(subject, detail, place) ORDER BY place`
}
