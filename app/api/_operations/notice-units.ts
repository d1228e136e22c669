import { noticeDueSchema, setNoticeDue } from '@/lib/triage/inbox/move-due'
import { remindNoticeUnits, remindUnitsSchema } from '@/lib/triage/inbox/remind'
import { listNoticeLinks } from '@/lib/triage/inbox/unit-links'
import { answerFlaws, answersSchema } from '@/lib/triage/notices/answer-flaws'
import { matchNewerInventories } from '@/lib/triage/notices/newer-inventories'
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
  listNoticeLinks: operation('POST /notices/{id}/links', {
    summary: 'Get each unit’s answer link, making those that are missing',
    access: 'analyst',
    errors: ['notice-unconfirmed'],
    run: ({ actor, params }) => listNoticeLinks(actor, params.id),
  }),
  setNoticeDue: operation('POST /notices/{id}/due', {
    summary: 'Move the due date of a notice’s units',
    details: 'Those that have still to answer are told, and their links last longer.',
    access: 'analyst',
    body: passedJson({ schema: noticeDueSchema, example: { due: '2026-04-27' } }),
    errors: ['notice-unconfirmed'],
    run: ({ actor, params, body }) => setNoticeDue(actor, params.id, body),
  }),
  remindNoticeUnits: operation('POST /notices/{id}/remind', {
    summary: 'Remind the units that have still to answer, with one message each',
    access: 'analyst',
    body: passedJson({ schema: remindUnitsSchema, example: {}, optional: true }),
    errors: ['no-channel', 'nobody-to-remind', 'nothing-open'],
    run: ({ actor, params, body }) => remindNoticeUnits(actor, params.id, body),
  }),
  matchNewerInventories: operation('POST /notices/{id}/comparison', {
    summary: 'Match every flaw against the inventories that were imported or replaced since',
    access: 'analyst',
    run: ({ actor, params }) => matchNewerInventories(actor, params.id),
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
