import { z } from 'zod'
import { confirmationSchema } from '@/lib/triage/notices/confirmation'
import { DOCX } from '../download'
import { QUERIES } from '../requests'
import type { Operations } from './operation'
import { anyObject } from './replies'

const noticeReply = z.object({
  id: z.string(),
  fileName: z.string().nullable(),
  format: z.enum(['pdf', 'docx', 'html', 'text', 'mail']),
  text: z.string(),
  reading: anyObject,
  proposal: anyObject,
})

export const NOTICES: Operations = {
  'POST /api/v1/notices': {
    id: 'readNotice',
    summary: 'Read a notice and keep it, without starting anything',
    access: 'analyst',
    raw: 'upload',
    reply: noticeReply,
  },
  'GET /api/v1/notices/{id}': {
    id: 'getNotice',
    summary: 'Get a notice, with the verdict on each of its flaws',
    access: 'viewer',
    reply: noticeReply.extend({ confirmed: anyObject.nullable(), flaws: z.array(anyObject) }),
  },
  'POST /api/v1/notices/{id}/start': {
    id: 'startNotice',
    summary: 'Confirm a notice, and start a triage for each of its flaws',
    access: 'analyst',
    json: {
      schema: confirmationSchema,
      example: {
        notice: { issuer: '示例市网信办', deadline: '2026-04-24T17:00' },
        flaws: [
          { ids: ['CVE-2026-40887'] },
          { name: '用友NC反序列化漏洞', product: '用友NC', versions: '6.5及以下' },
        ],
      },
    },
    reply: z.object({ id: z.string(), runIds: z.array(z.string().nullable()), repeated: z.boolean() }),
  },
  'GET /api/v1/notices/{id}/file': {
    id: 'getNoticeFile',
    summary: 'Download the notice as it was handed in',
    access: 'viewer',
    reply: 'application/octet-stream',
  },
  'GET /api/v1/notices/{id}/report': {
    id: 'getCombinedReport',
    summary: 'Download one report on all the flaws of a notice',
    access: 'viewer',
    query: QUERIES.report,
    reply: DOCX,
  },
}
