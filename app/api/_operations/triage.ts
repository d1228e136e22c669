import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { LIMITS } from '@/lib/base/limits'
import { addAttachment, getAttachment } from '@/lib/engine/questions/attachments'
import { runFor } from '@/lib/engine/runs/read/veil'
import { getReportFile, renderCurrent } from '@/lib/report/files/reports'
import { getRun } from '@/lib/report/runs/get-run'
import { setHosts } from '@/lib/triage/cases/change-case'
import { loadCase } from '@/lib/triage/cases/load-case'
import { correctTriageFacts } from '@/lib/triage/notices/correct-triage'
import { factsSchema, hostTableSchema } from '@/lib/triage/rules/entered'
import { parsedJson, passedJson, upload } from '../_shared/body'
import { DOCX } from '../_shared/download'
import { operation } from '../_shared/operation'
import { languageQuery } from '../_shared/query'

export const lateQuery = z.object({
  late: z.stringbool().optional().describe('Also if the run has succeeded.'),
})

const hostsSchema = z.object({ hosts: z.unknown(), version: z.int() })

export const hostsBody = parsedJson({
  schema: hostsSchema,
  shown: hostsSchema.extend({ hosts: hostTableSchema }),
  example: { hosts: [{ host: 'shop-01', status: 'affected', exposure: 'unknown' }], version: 0 },
})

export const HOST_ERRORS: ErrorCode[] = [
  'hosts-changed',
  'run-ended',
  'too-many-hosts',
  'invalid-hosts',
  'justification-needed',
  'fixed-but-vulnerable',
  'fixed-in-future',
]

export const TRIAGE = {
  getHosts: operation('GET /runs/{id}/hosts', {
    summary: 'Get the host table',
    access: 'viewer',
    errors: ['no-triage'],
    async run({ params }) {
      const { hosts, hostsVersion } = await loadCase(params.id)
      return { hosts, version: hostsVersion }
    },
  }),
  setHosts: operation('PUT /runs/{id}/hosts', {
    summary: 'Replace the host table, unless it has changed since `version`',
    access: 'analyst',
    query: lateQuery,
    body: hostsBody,
    errors: HOST_ERRORS,
    run: ({ actor, params, query, body }) => setHosts(actor, params.id, body.hosts, body.version, query),
    reply: (_call, version) => ({ version }),
  }),
  setFacts: operation('PUT /runs/{id}/facts', {
    summary: 'Replace the typed facts',
    details: 'Send all of them. For a triage of a notice, this corrects the notice too.',
    access: 'analyst',
    body: passedJson({ schema: factsSchema, example: { score: 9.8, exploited: true } }),
    errors: ['alias-changed', 'run-ended', 'invalid-facts'],
    run: ({ actor, params, body }) => correctTriageFacts(actor, params.id, body),
    reply: async ({ actor, params }) => runFor(actor, await getRun(params.id)),
  }),
  addAttachment: operation('POST /runs/{id}/attachments', {
    summary: 'Upload a file for an answer',
    details: 'An answer’s `attachments` lists the ids that this gives.',
    access: 'analyst',
    body: upload(LIMITS.uploadBytes),
    run: ({ actor, params, body }) => addAttachment(actor, params.id, body),
  }),
  getAttachment: operation('GET /attachments/{id}', {
    summary: 'Download an attachment',
    access: 'viewer',
    mediaType: 'application/octet-stream',
    run: ({ params }) => getAttachment(params.id),
  }),
  getInterimReport: operation('GET /runs/{id}/report', {
    summary: 'Download the report as things stand',
    details: 'Nothing is stored or closed.',
    access: 'viewer',
    query: languageQuery,
    errors: ['no-triage'],
    mediaType: DOCX,
    run: ({ params, query }) => renderCurrent(params.id, query.lang),
  }),
  getReport: operation('GET /reports/{id}', {
    summary: 'Download a report that a run wrote',
    details: 'Once it is outdated, its name starts with `OUTDATED_`.',
    access: 'viewer',
    mediaType: DOCX,
    run: ({ params }) => getReportFile(params.id),
  }),
}
