import { z } from 'zod'
import { exportFormsZip } from '@/lib/report/forwarding/forms-zip'
import { importForms, reasonSchema } from '@/lib/triage/forms/import-batch'
import { listLateUnits } from '@/lib/triage/forms/late-units'
import { FORM_LIMITS } from '@/lib/triage/forms/returned'
import { getNotice } from '@/lib/triage/notices/notices'
import { uploads } from '../_shared/body'
import { operation } from '../_shared/operation'
import { languageQuery, wholeNumber } from '../_shared/query'

export const FORMS = {
  exportForms: operation('GET /notices/{id}/forms', {
    summary: 'Download a zip with one form a unit, a forwarding notice and the notice itself',
    access: 'viewer',
    query: languageQuery.extend({
      serial: wholeNumber.optional().describe('The forwarding notice’s number: 12 in 〔2026〕12号.'),
    }),
    errors: ['notice-not-sent', 'wrong-state'],
    mediaType: 'application/zip',
    run: ({ params, query }) => exportFormsZip(params.id, query),
  }),
  previewForms: operation('POST /notices/{id}/forms/preview', {
    summary: 'See what returned forms would change',
    details: 'It takes what the import takes, and stores nothing.',
    access: 'analyst',
    body: uploads(FORM_LIMITS.batchBytes),
    errors: ['notice-unconfirmed', 'too-many-files', 'archive-too-large'],
    run: ({ actor, params, body }) => importForms(actor, params.id, body, { preview: true }),
  }),
  importForms: operation('POST /notices/{id}/forms', {
    summary: 'Take in the forms that units returned',
    details: `Repeat \`file\` for each xlsx or zip. A form goes in whole or not at all, and one that does not has a
      \`problem\`. To take a \`held\` one, send it again by itself or with \`only\`, and with \`reason\` unless it is
      \`form-repeated\`.`,
    access: 'analyst',
    query: z.object({
      only: wholeNumber.optional().describe('The `position` of the one file to take.'),
      reason: reasonSchema.describe('Why that form goes in, though it is out of date or takes back a risk.'),
    }),
    body: uploads(FORM_LIMITS.batchBytes),
    errors: ['notice-unconfirmed', 'too-many-files', 'archive-too-large'],
    run: ({ actor, params, query, body }) => importForms(actor, params.id, body, query),
  }),
  listLateUnits: operation('GET /notices/{id}/late-units', {
    summary: 'List the units that have yet to reply, also as text for a chat group',
    access: 'viewer',
    query: languageQuery,
    run: async ({ params, query }) => listLateUnits(await getNotice(params.id), query.lang),
  }),
}
