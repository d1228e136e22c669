import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { retryDelivery } from '@/lib/platform/notify/deliveries'
import { getInbox } from '@/lib/report/editions/inbox'
import { readPastedHosts } from '@/lib/triage/cases/exchange'
import { assignmentSchema, assignQuestion } from '@/lib/triage/inbox/assign'
import {
  answerFlawsThroughLink,
  answerThroughLink,
  linkAnswerSchema,
  linkFlawsSchema,
  uploadThroughLink,
} from '@/lib/triage/inbox/link-holder'
import { createLink, linkSchema, revokeLink } from '@/lib/triage/inbox/links'
import { SCOPES } from '@/lib/triage/inbox/list'
import { remindOfQuestion, remindUnits, remindUnitsSchema } from '@/lib/triage/inbox/remind'
import { addComment, commentSchema, getThread } from '@/lib/triage/inbox/threads'
import { parsedJson, passedJson, readLinkJson, readUpload, unread } from '../_shared/body'
import { operation } from '../_shared/operation'
import { pageNumber } from '../_shared/query'

export const LINK_ENDINGS: ErrorCode[] = [
  'link-expired',
  'link-revoked',
  'link-used',
  'link-closed',
  'nothing-open',
]

export const INBOX = {
  getInbox: operation('GET /inbox', {
    summary: 'List open questions, overdue first, and the reports that await your approval',
    access: 'viewer',
    query: z.object({ scope: z.enum(SCOPES).default('mine'), page: pageNumber }),
    run: ({ actor, query }) => getInbox(actor, query),
  }),
  assignQuestion: operation('POST /questions/{id}/assignment', {
    summary: 'Set a question’s assignee, its due date or both',
    details:
      '`null` clears one. A new assignee revokes the links that were made for it. A unit’s date moves for all its questions.',
    access: 'analyst',
    body: passedJson({ schema: assignmentSchema, example: { assignee: 'editor', due: '2026-04-24T17:00' } }),
    run: ({ actor, params, body }) => assignQuestion(actor, params.id, body),
    reply: ({ actor, params }) => getThread(actor, params.id),
  }),
  getThread: operation('GET /questions/{id}/comments', {
    summary: 'Get a question’s comments, with its links and deliveries',
    access: 'viewer',
    run: ({ actor, params }) => getThread(actor, params.id),
  }),
  addComment: operation('POST /questions/{id}/comments', {
    summary: 'Comment on a question, with any evidence',
    access: 'analyst',
    body: passedJson({ schema: commentSchema, example: { text: 'The logs are on their way.' } }),
    run: ({ actor, params, body }) => addComment(actor, params.id, body),
    reply: ({ actor, params }) => getThread(actor, params.id),
  }),
  remindOfQuestion: operation('POST /questions/{id}/remind', {
    summary: 'Remind whoever should answer a question',
    access: 'analyst',
    errors: ['no-channel', 'nobody-to-remind'],
    run: ({ actor, params }) => remindOfQuestion(actor, params.id),
  }),
  remindUnits: operation('POST /runs/{id}/remind', {
    summary: 'Remind the units that have open questions',
    access: 'analyst',
    body: passedJson({ schema: remindUnitsSchema, example: {}, optional: true }),
    errors: ['no-channel', 'nobody-to-remind', 'nothing-open'],
    run: ({ actor, params, body }) => remindUnits(actor, params.id, body),
  }),
  retryDelivery: operation('POST /deliveries/{id}/retry', {
    summary: 'Try a failed message again',
    access: 'analyst',
    run: async ({ actor, params }) => ({ queued: await retryDelivery(actor, params.id) }),
  }),
  createLink: operation('POST /questions/{id}/links', {
    summary: 'Make an answer link, which is shown once',
    access: 'analyst',
    body: passedJson({ schema: linkSchema, example: { days: 7 } }),
    run: ({ actor, params, body }) => createLink(actor, params.id, body),
  }),
  revokeLink: operation('POST /links/{id}/revoke', {
    summary: 'Revoke an answer link',
    access: 'analyst',
    run: ({ actor, params }) => revokeLink(actor, params.id).then(() => ({ revoked: true })),
  }),
  answerThroughLink: operation('POST /answer/{token}', {
    summary: 'Answer one of a link’s questions',
    details: 'The token is the last part of the link’s address. `open` counts the questions that are left.',
    access: 'answer-link',
    body: {
      ...passedJson({
        schema: linkAnswerSchema,
        example: { questionId: 'QUESTION_ID', name: '李工', values: { finding: 'unknown' } },
      }),
      read: readLinkJson,
    },
    errors: [...LINK_ENDINGS, 'not-on-link', 'invalid-answer'],
    run: ({ params, body }) => answerThroughLink(params.token, body),
  }),
  answerFlawsThroughLink: operation('POST /answer/{token}/flaws', {
    summary: 'Answer many flaws through the link of a notice',
    access: 'answer-link',
    body: {
      ...passedJson({
        schema: linkFlawsSchema,
        example: {
          name: '李工',
          phone: '010-5550100',
          answers: [{ runId: 'RUN_ID', values: { finding: 'no' } }],
        },
      }),
      read: readLinkJson,
    },
    errors: [...LINK_ENDINGS, 'not-on-link'],
    run: ({ params, body }) => answerFlawsThroughLink(params.token, body),
  }),
  uploadThroughLink: operation('POST /answer/{token}/attachments', {
    summary: 'Upload evidence through a link',
    access: 'answer-link',
    query: z.object({
      runId: z.string().optional().describe('For the link of a notice, the run of the flaw.'),
    }),
    body: unread('upload'),
    errors: [...LINK_ENDINGS, 'too-many-files'],
    run: ({ params, query, body }) =>
      uploadThroughLink(params.token, (limit) => readUpload(body, limit), query.runId),
  }),
  readHostsThroughLink: operation('POST /answer/{token}/hosts', {
    summary: 'Read pasted hosts, storing nothing',
    access: 'answer-link',
    body: {
      ...parsedJson({
        schema: z.object({
          text: z.string(),
          host: z.string().optional().describe('Whose a list of packages is, if it names no host.'),
        }),
        example: { text: 'web-01' },
      }),
      read: readLinkJson,
    },
    errors: LINK_ENDINGS,
    run: ({ body }) => readPastedHosts(body.text, body.host),
  }),
}
