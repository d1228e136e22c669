import { z } from 'zod'
import { LIMITS } from '@/lib/base/limits'
import { EditionState } from '@/lib/platform/db/generated/enums'
import {
  discardEdition,
  prepareEdition,
  prepareNoticeEdition,
  writeEdition,
} from '@/lib/report/editions/draft'
import { STEPS } from '@/lib/report/editions/edition'
import { issueEdition } from '@/lib/report/editions/issue'
import { listEditions } from '@/lib/report/editions/list'
import { decideEdition, submitEdition } from '@/lib/report/editions/review'
import { addSealedCopy, getSealedCopy, removeSealedCopy } from '@/lib/report/editions/sealed-copies'
import { editionFile, viewEdition } from '@/lib/report/editions/view'
import { toPdf } from '@/lib/report/files/pdf'
import { passedJson, upload } from '../_shared/body'
import { DOCX, PDF } from '../_shared/download'
import { operation } from '../_shared/operation'
import { pageNumber } from '../_shared/query'

export const EDITIONS = {
  listEditions: operation('GET /editions', {
    summary: 'List report editions, newest first',
    access: 'viewer',
    query: z.object({
      search: z.string().optional(),
      runId: z.string().optional(),
      noticeId: z.string().optional(),
      state: z.enum(EditionState).optional(),
      page: pageNumber,
    }),
    run: ({ query }) => listEditions(query),
  }),
  prepareEdition: operation('POST /runs/{id}/editions', {
    summary: 'Get the edition under way, or draft the next',
    details: 'For a triage that belongs to a notice, it is the notice’s.',
    access: 'analyst',
    errors: ['no-triage'],
    run: ({ actor, params }) => prepareEdition(actor, params.id),
    reply: (_call, id) => viewEdition(id),
  }),
  prepareNoticeEdition: operation('POST /notices/{id}/editions', {
    summary: 'Get the edition under way on all of a notice’s flaws, or draft the next',
    access: 'analyst',
    errors: ['notice-unconfirmed', 'no-triage'],
    run: ({ actor, params }) => prepareNoticeEdition(actor, params.id),
    reply: (_call, id) => viewEdition(id),
  }),
  getEdition: operation('GET /editions/{id}', {
    summary: 'Get an edition',
    details: 'Each step on it takes the `version` that was last read.',
    access: 'viewer',
    run: ({ params }) => viewEdition(params.id),
  }),
  writeEdition: operation('PUT /editions/{id}', {
    summary: 'Change an edition’s wording, which makes it a draft again',
    access: 'analyst',
    body: passedJson({
      schema: STEPS.write,
      example: { version: 1, kind: 'initial', language: 'zh', scope: '全部生产系统' },
    }),
    errors: ['edition-changed'],
    run: ({ actor, params, body }) => writeEdition(actor, params.id, body),
    reply: ({ params }) => viewEdition(params.id),
  }),
  submitEdition: operation('POST /editions/{id}/submit', {
    summary: 'Run the gates and freeze an edition for review',
    access: 'analyst',
    body: passedJson({ schema: STEPS.submit, example: { version: 2 } }),
    errors: ['edition-changed', 'report-incomplete', 'gates-failed', 'inventory-unmatched'],
    run: ({ actor, params, body }) => submitEdition(actor, params.id, body),
    reply: ({ params }) => viewEdition(params.id),
  }),
  decideEdition: operation('POST /editions/{id}/decision', {
    summary: 'Approve an edition, or send it back with a comment',
    access: 'analyst',
    body: passedJson({ schema: STEPS.decide, example: { version: 3, approve: true } }),
    errors: ['own-report', 'edition-changed', 'comment-needed'],
    run: ({ actor, params, body }) => decideEdition(actor, params.id, body),
    reply: ({ params }) => viewEdition(params.id),
  }),
  issueEdition: operation('POST /editions/{id}/issue', {
    summary: 'Number an edition and store its file for good',
    access: 'analyst',
    body: passedJson({ schema: STEPS.issue, example: { version: 4, serial: 12 } }),
    errors: ['edition-changed', 'number-taken', 'report-outdated', 'inventory-unmatched'],
    run: ({ actor, params, body }) => issueEdition(actor, params.id, body),
    reply: ({ params }) => viewEdition(params.id),
  }),
  discardEdition: operation('POST /editions/{id}/discard', {
    summary: 'Discard an edition that has not been issued',
    access: 'analyst',
    body: passedJson({ schema: STEPS.submit, example: { version: 1 } }),
    errors: ['edition-changed', 'already-issued'],
    run: ({ actor, params, body }) => discardEdition(actor, params.id, body),
  }),
  getEditionFile: operation('GET /editions/{id}/file', {
    summary: 'Download an edition',
    access: 'viewer',
    mediaType: DOCX,
    run: ({ params }) => editionFile(params.id),
  }),
  getEditionPdf: operation('GET /editions/{id}/pdf', {
    summary: 'Download an edition as PDF, where LibreOffice is installed',
    access: 'viewer',
    errors: ['no-pdf'],
    mediaType: PDF,
    run: async ({ params }) => toPdf(await editionFile(params.id)),
  }),
  addSealedCopy: operation('POST /editions/{id}/sealed-copies', {
    summary: 'Keep the sealed copy that was sent with an issued edition',
    details: 'A PDF, an OFD, or a scan as JPEG, PNG or TIFF.',
    access: 'analyst',
    body: upload(LIMITS.uploadBytes),
    errors: ['wrong-state', 'file-unsupported', 'too-many-files'],
    run: ({ actor, params, body }) => addSealedCopy(actor, params.id, body),
  }),
  getSealedCopy: operation('GET /sealed-copies/{id}', {
    summary: 'Download a sealed copy',
    access: 'viewer',
    mediaType: 'application/octet-stream',
    run: ({ params }) => getSealedCopy(params.id),
  }),
  removeSealedCopy: operation('DELETE /sealed-copies/{id}', {
    summary: 'Remove a sealed copy that was kept by mistake',
    access: 'analyst',
    run: ({ actor, params }) => removeSealedCopy(actor, params.id).then(() => ({ ...params, deleted: true })),
  }),
}
