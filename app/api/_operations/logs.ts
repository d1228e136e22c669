import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { searchLogThroughLink } from '@/lib/triage/inbox/link-holder'
import { searchLog } from '@/lib/triage/logs/search-log'
import { unread, withUpload } from '../_shared/body'
import { operation } from '../_shared/operation'
import { LINK_ENDINGS } from './inbox'

const LOG_ERRORS: ErrorCode[] = [
  'not-a-log',
  'damaged-file',
  'archive-too-large',
  'too-slow',
  'no-triage',
  'run-ended',
]

export const LOGS = {
  searchLog: operation('POST /runs/{id}/logs', {
    summary: 'Search a log for the flaw, and keep the hits',
    details:
      'Beside `file`, the fields `hosts` (those that the log covers) and `patterns` (plain text) take one a line.',
    access: 'analyst',
    query: z.object({ unitId: z.string().optional().describe('For that unit’s part.') }),
    body: unread('upload'),
    errors: [...LOG_ERRORS, 'unit-not-in-triage'],
    run: ({ actor, params, query, body }) =>
      searchLog(actor, params.id, query.unitId ?? null, (limit, use) => withUpload(body, limit, use)),
  }),
  searchLogThroughLink: operation('POST /answer/{token}/logs', {
    summary: 'The same through a link',
    access: 'answer-link',
    query: z.object({
      runId: z.string().optional().describe('For the link of a notice, the run of the flaw.'),
    }),
    body: unread('upload'),
    errors: [...LINK_ENDINGS, ...LOG_ERRORS, 'not-on-link', 'too-many-files'],
    run: ({ params, query, body }) =>
      searchLogThroughLink(params.token, (limit, use) => withUpload(body, limit, use), query.runId),
  }),
}
