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
  const data = acts.map(({ subjectId, detail }) => ({
    actorId: author.id,
    actorName: author.name,
    action,
    subjectId,
    detailJson: detail === undefined ? null : stringifyWithoutSecrets(detail),
  }))
  await tx.auditEvent.createMany({ data })
}
