import { z } from 'zod'
import { assignmentSchema } from '@/lib/triage/inbox/assign'
import { commentSchema } from '@/lib/triage/inbox/comments'
import { linkSchema } from '@/lib/triage/inbox/links'
import { remindUnitsSchema } from '@/lib/triage/inbox/remind'
import { linkAnswerSchema } from '@/lib/triage/inbox/through-link'
import { BODIES, QUERIES } from '../requests'
import type { Operations } from './operation'
import { anyObject } from './replies'

const list = z.array(anyObject)
const thread = z.object({
  id: z.string(),
  runId: z.string(),
  assignee: z.string().nullable(),
  dueAt: z.iso.datetime().nullable(),
  overdue: z.boolean(),
  comments: list,
  links: list,
  deliveries: list,
})
const reminded = z.object({ queued: z.int(), unreached: z.array(z.string()) })

export const INBOX: Operations = {
  'GET /api/v1/inbox': {
    id: 'getInbox',
    summary: 'List open questions, overdue first, and the reports that await your approval',
    access: 'viewer',
    query: QUERIES.inbox,
    reply: z.object({ items: z.array(thread), total: z.int(), approvals: list }),
  },
  'POST /api/v1/questions/{id}/assignment': {
    id: 'assignQuestion',
    summary: 'Set its assignee, its due date or both',
    access: 'analyst',
    json: { schema: assignmentSchema, example: { assignee: 'editor', due: '2026-04-24T17:00' } },
    reply: thread,
  },
  'GET /api/v1/questions/{id}/comments': {
    id: 'getThread',
    summary: 'Get its comments, with its links and deliveries',
    access: 'viewer',
    reply: thread,
  },
  'POST /api/v1/questions/{id}/comments': {
    id: 'addComment',
    summary: 'Comment on it, with any evidence',
    access: 'analyst',
    json: { schema: commentSchema, example: { text: 'The logs are on their way.' } },
    reply: thread,
  },
  'POST /api/v1/questions/{id}/remind': {
    id: 'remindOfQuestion',
    summary: 'Remind whoever should answer it',
    access: 'analyst',
    reply: reminded,
  },
  'POST /api/v1/runs/{id}/remind': {
    id: 'remindUnits',
    summary: 'Remind the units that have open questions',
    access: 'analyst',
    json: { schema: remindUnitsSchema, example: {}, optional: true },
    reply: reminded,
  },
  'POST /api/v1/deliveries/{id}/retry': {
    id: 'retryDelivery',
    summary: 'Try a failed message again',
    access: 'analyst',
    reply: z.object({ queued: z.int() }),
  },
  'POST /api/v1/questions/{id}/links': {
    id: 'createLink',
    summary: 'Make an answer link, which is shown once',
    access: 'analyst',
    json: { schema: linkSchema, example: { days: 7 } },
    reply: z.object({ id: z.string(), url: z.string(), expiresAt: z.iso.datetime() }),
  },
  'POST /api/v1/links/{id}/revoke': {
    id: 'revokeLink',
    summary: 'Revoke an answer link',
    access: 'analyst',
    reply: z.object({ revoked: z.boolean() }),
  },
  'POST /api/v1/answer/{token}': {
    id: 'answerThroughLink',
    summary: 'Answer one of a link’s questions',
    access: 'anyone',
    json: {
      schema: linkAnswerSchema,
      example: { questionId: 'QUESTION_ID', name: '李工', values: { finding: 'unknown' } },
    },
    reply: z.object({ open: z.int() }),
  },
  'POST /api/v1/answer/{token}/attachments': {
    id: 'uploadThroughLink',
    summary: 'Upload evidence through a link',
    access: 'anyone',
    raw: 'upload',
    reply: z.object({ id: z.string(), fileName: z.string(), size: z.int() }),
  },
  'POST /api/v1/answer/{token}/hosts': {
    id: 'readHostsThroughLink',
    summary: 'Read pasted hosts, storing nothing',
    access: 'anyone',
    json: { schema: BODIES.hostText, example: { text: 'web-01' } },
    reply: z.object({ hosts: list, ignoredColumns: z.array(z.string()) }),
  },
}
