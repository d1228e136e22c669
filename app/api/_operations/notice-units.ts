import { answerFlaws, answersSchema } from '@/lib/triage/notices/answer-flaws'
import { noticeSendingSchema, sendNotice } from '@/lib/triage/notices/send-notice'
import { passedJson } from '../_shared/body'
import { operation } from '../_shared/operation'

const ID = '0190c3a2-7c1e-7000-8000-000000000001'

export const NOTICE_UNITS = {
  sendNotice: operation('POST /notices/{id}/units', {
    summary: 'Send every flaw of a notice to units',
    details:
      'A repeat changes nothing. A flaw that is still being looked up, or is started later, follows by itself.',
    access: 'analyst',
    body: passedJson({ schema: noticeSendingSchema, example: { unitIds: [ID], due: '2026-04-24T17:00' } }),
    errors: ['notice-unconfirmed'],
    run: ({ actor, params, body }) => sendNotice(actor, params.id, body),
  }),
  answerFlaws: operation('POST /notices/{id}/answers', {
    summary: 'Answer many flaws at once, for a unit or for the organisation',
    details:
      'Each flaw is checked as a single answer is. Its answers are stored all or none, and stop no other flaw’s.',
    access: 'analyst',
    body: passedJson({
      schema: answersSchema,
      example: { answers: [{ runId: ID, values: { finding: 'no' } }] },
    }),
    errors: ['notice-unconfirmed'],
    run: ({ actor, params, body }) => answerFlaws(actor, params.id, body),
  }),
}
