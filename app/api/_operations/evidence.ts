import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import { LIMITS } from '@/lib/base/limits'
import { runFor } from '@/lib/engine/runs/read/veil'
import { getRun } from '@/lib/report/runs/get-run'
import { compareInventories, decideProposals, decisionSchema } from '@/lib/triage/cases/compare'
import {
  exportHostSheet,
  exportOpenVex,
  importHostSheet,
  previewHostSheet,
} from '@/lib/triage/cases/exchange'
import { loadCase } from '@/lib/triage/cases/load-case'
import { dismissFlag, listFlags, pageOfFlags, startFromFlag } from '@/lib/triage/watch/flags'
import { parsedJson, passedJson, upload } from '../_shared/body'
import { XLSX } from '../_shared/download'
import { type MediaType, operation } from '../_shared/operation'
import { languageQuery, pageNumber } from '../_shared/query'
import { lateQuery } from './triage'

const readComparison = async (runId: string) => ({ comparison: (await loadCase(runId)).comparison })

export const EVIDENCE = {
  getComparison: operation('GET /runs/{id}/comparison', {
    summary: 'Get the inventories that were matched, and the open proposals',
    access: 'viewer',
    errors: ['no-triage'],
    run: ({ params }) => readComparison(params.id),
  }),
  compareInventories: operation('POST /runs/{id}/comparison', {
    summary: 'Match inventories into the host table',
    access: 'analyst',
    query: lateQuery,
    body: parsedJson({
      schema: z.object({ inventoryIds: z.array(z.string()) }),
      example: { inventoryIds: ['0190c3a2-7c1e-7000-8000-000000000001'] },
    }),
    run: ({ actor, params, query, body }) => compareInventories(actor, params.id, body.inventoryIds, query),
    reply: ({ params }) => readComparison(params.id),
  }),
  decideProposals: operation('POST /runs/{id}/comparison/decision', {
    summary: 'Accept proposals by their place, and decline the rest',
    details: '`at` is the comparison’s. A `regressed` proposal is declined only with a `reason`.',
    access: 'analyst',
    query: lateQuery,
    body: passedJson({
      schema: decisionSchema,
      example: { at: '2026-04-23T09:00:00.000Z', accepted: [0, 1] },
    }),
    errors: ['proposals-changed', 'reason-needed'],
    run: ({ actor, params, query, body }) => decideProposals(actor, params.id, body, query),
    reply: async ({ params }) => ({ version: (await loadCase(params.id)).hostsVersion }),
  }),
  exportHostSheet: operation('GET /runs/{id}/hosts/sheet', {
    summary: 'Download the host table for its owners, in the order to fix',
    access: 'viewer',
    query: languageQuery,
    errors: ['no-triage'],
    mediaType: XLSX,
    run: ({ params, query }) => exportHostSheet(params.id, query.lang),
  }),
  importHostSheet: operation('POST /runs/{id}/hosts/sheet', {
    summary: 'Take in a sheet that an owner returned',
    access: 'analyst',
    query: lateQuery.extend({
      basis: z.string().optional().describe('From the preview. Refuses any other changes than it showed.'),
    }),
    body: upload(LIMITS.uploadBytes),
    errors: ['hosts-changed', 'run-ended', 'sheet-of-another-triage'],
    run: ({ actor, params, query, body }) =>
      importHostSheet(actor, params.id, { fileName: body.name, bytes: body.bytes }, query),
  }),
  previewHostSheet: operation('POST /runs/{id}/hosts/sheet/preview', {
    summary: 'See what a returned sheet would change, and which rows it would leave out',
    access: 'analyst',
    query: lateQuery,
    body: upload(LIMITS.uploadBytes),
    errors: ['run-ended', 'sheet-of-another-triage'],
    run: ({ actor, params, query, body }) =>
      previewHostSheet(actor, params.id, { fileName: body.name, bytes: body.bytes }, query),
  }),
  exportOpenVex: operation('GET /runs/{id}/openvex', {
    summary: 'Download the verdict and the hosts as OpenVEX',
    access: 'viewer',
    errors: ['no-triage'],
    mediaType: 'application/json' as MediaType<JsonObject & { '@context': string; statements: JsonObject[] }>,
    run: ({ params }) => exportOpenVex(params.id),
  }),
  listFlags: operation('GET /watch', {
    summary: 'List the news that bears on finished triages and on assets',
    details:
      'Every triage’s flag, then a page of the untriaged flaws, which `untriaged` counts. Each are ranked.',
    access: 'viewer',
    query: z.object({ page: pageNumber }),
    async run({ query: { page } }) {
      const { flags, total } = await pageOfFlags('offers', page)
      return { flags: [...(page === 1 ? await listFlags() : []), ...flags], untriaged: total }
    },
  }),
  startFromFlag: operation('POST /watch/{id}/start', {
    summary: 'Reopen the flagged triage, or start one',
    details: 'An open one is matched again in place. Repeating it gives the same run.',
    access: 'analyst',
    run: ({ actor, params }) => startFromFlag(actor, params.id),
    reply: async ({ actor }, runId) => runFor(actor, await getRun(runId)),
  }),
  dismissFlag: operation('POST /watch/{id}/dismiss', {
    summary: 'Dismiss a flag until its news changes, or its untriaged flaw gets worse',
    access: 'analyst',
    run: ({ actor, params }) => dismissFlag(actor, params.id).then(() => ({ dismissed: true })),
  }),
}
