import { loadCase } from '@/lib/triage/cases/load-case'
import { confirmOffers, offerChoiceSchema } from '@/lib/triage/memory/confirm-offers'
import { recall, type Subject } from '@/lib/triage/memory/recall'
import { listRemembered, statementFilterSchema, withdrawStatement } from '@/lib/triage/memory/statements'
import { getNotice } from '@/lib/triage/notices/notices'
import { passedJson } from '../_shared/body'
import { operation } from '../_shared/operation'
import { pageNumber } from '../_shared/query'

const choice = passedJson({ schema: offerChoiceSchema, example: { offerIds: ['OFFER_ID'] } })

async function loadSubjects(runId: string): Promise<Subject[]> {
  return [{ runId, triage: await loadCase(runId) }]
}

export const MEMORY = {
  recallNotice: operation('GET /notices/{id}/memory', {
    summary: 'Get the earlier triages of a notice’s flaws, and what they offer',
    access: 'viewer',
    run: async ({ params }) => recall((await getNotice(params.id)).items),
  }),
  confirmNoticeOffers: operation('POST /notices/{id}/memory', {
    summary: 'Confirm offers for a notice',
    details:
      'Each is checked as a fresh answer, and cites its date and source. One that is refused stops no other.',
    access: 'analyst',
    body: choice,
    run: ({ actor, params, body }) =>
      confirmOffers(actor, async () => (await getNotice(params.id)).items, body),
  }),
  recallRun: operation('GET /runs/{id}/memory', {
    summary: 'Get the earlier triages of a run’s flaw, and what they offer',
    access: 'viewer',
    run: async ({ params }) => recall(await loadSubjects(params.id)),
  }),
  confirmRunOffers: operation('POST /runs/{id}/memory', {
    summary: 'Confirm offers for one triage',
    access: 'analyst',
    body: choice,
    run: ({ actor, params, body }) => confirmOffers(actor, () => loadSubjects(params.id), body),
  }),
  listStatements: operation('GET /statements', {
    summary: 'List what is remembered from answers and dismissed matches',
    access: 'viewer',
    query: statementFilterSchema.extend({ page: pageNumber }),
    run: ({ query: { page, ...filter } }) => listRemembered(filter, page),
  }),
  withdrawStatement: operation('POST /statements/{id}/withdraw', {
    summary: 'Stop offering a statement',
    access: 'analyst',
    run: ({ actor, params }) => withdrawStatement(actor, params.id),
    reply: () => ({ withdrawn: true }),
  }),
}
