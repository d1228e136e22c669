import { z } from 'zod'
import { pageSchema } from '@/lib/ops/audit/events'
import { exportSchema } from '@/lib/ops/audit/export'
import type { Operations } from './operation'

const event = z.object({
  id: z.string(),
  at: z.string(),
  person: z.object({ id: z.string().nullable(), name: z.string() }),
  action: z.string(),
  subject: z.object({ id: z.string(), href: z.string().nullable() }),
  detail: z.unknown(),
})

export const AUDIT: Operations = {
  'GET /api/v1/audit': {
    id: 'listAuditEvents',
    summary: 'List the audit log, the newest first',
    access: 'admin',
    query: pageSchema,
    reply: z.object({ events: z.array(event), next: z.string().nullable() }),
  },
  'GET /api/v1/audit/export': {
    id: 'exportAuditEvents',
    summary: 'Download the audit log as CSV',
    access: 'admin',
    query: exportSchema,
    reply: 'text/csv; charset=utf-8',
  },
}
