import { z } from 'zod'
import { EditionKind, EditionState } from '@/lib/platform/db/generated/enums'
import { STEPS } from '@/lib/report/editions/edition'
import { DOCX, PDF } from '../download'
import { QUERIES } from '../requests'
import type { Operations } from './operation'
import { anyObject, pageOf } from './replies'

const summary = z.object({
  id: z.string(),
  runId: z.string(),
  kind: z.enum(EditionKind),
  state: z.enum(EditionState),
  sha256: z.string().nullable(),
})
const reply = summary.extend({ version: z.int(), model: anyObject, suggestedSerial: z.int() })

export const EDITIONS: Operations = {
  'GET /api/v1/editions': {
    id: 'listEditions',
    summary: 'List report editions, newest first',
    access: 'viewer',
    query: QUERIES.editions,
    reply: pageOf(summary),
  },
  'POST /api/v1/runs/{id}/editions': {
    id: 'prepareEdition',
    summary: 'Get the edition under way, or draft the next',
    access: 'analyst',
    reply,
  },
  'GET /api/v1/editions/{id}': { id: 'getEdition', summary: 'Get an edition', access: 'viewer', reply },
  'PUT /api/v1/editions/{id}': {
    id: 'writeEdition',
    summary: 'Change its wording, which makes it a draft again',
    access: 'analyst',
    json: {
      schema: STEPS.write,
      example: { version: 1, kind: 'initial', language: 'zh', scope: '全部生产系统' },
    },
    reply,
  },
  'POST /api/v1/editions/{id}/submit': {
    id: 'submitEdition',
    summary: 'Run the gates and freeze it for review',
    access: 'analyst',
    json: { schema: STEPS.submit, example: { version: 2 } },
    reply,
  },
  'POST /api/v1/editions/{id}/decision': {
    id: 'decideEdition',
    summary: 'Approve it, or send it back with a comment',
    access: 'analyst',
    json: { schema: STEPS.decide, example: { version: 3, approve: true } },
    reply,
  },
  'POST /api/v1/editions/{id}/issue': {
    id: 'issueEdition',
    summary: 'Number it and store its file for good',
    access: 'analyst',
    json: { schema: STEPS.issue, example: { version: 4, serial: 12 } },
    reply,
  },
  'POST /api/v1/editions/{id}/discard': {
    id: 'discardEdition',
    summary: 'Discard an edition that has not been issued',
    access: 'analyst',
    json: { schema: STEPS.submit, example: { version: 1 } },
    reply: z.object({ runId: z.string() }),
  },
  'GET /api/v1/editions/{id}/file': {
    id: 'getEditionFile',
    summary: 'Download it',
    access: 'viewer',
    reply: DOCX,
  },
  'GET /api/v1/editions/{id}/pdf': {
    id: 'getEditionPdf',
    summary: 'Download it as PDF, where LibreOffice is installed',
    access: 'viewer',
    reply: PDF,
  },
}
