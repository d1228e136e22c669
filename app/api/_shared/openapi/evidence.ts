import { z } from 'zod'
import { decisionSchema } from '@/lib/triage/cases/compare'
import { XLSX } from '../download'
import { BODIES, QUERIES } from '../requests'
import type { Operations } from './operation'
import { anyObject, runReply } from './replies'

const comparisonReply = z.object({
  comparison: z
    .object({ at: z.string(), inventories: z.array(anyObject), proposals: z.array(anyObject) })
    .nullable(),
})

const sheetReply = z.object({
  updated: z.int(),
  added: z.int(),
  unchanged: z.int(),
  problems: z.array(anyObject),
  unlisted: z.int().optional(),
})

export const EVIDENCE: Operations = {
  'GET /api/v1/runs/{id}/comparison': {
    id: 'getComparison',
    summary: 'Get the inventories that were matched, and the open proposals',
    access: 'viewer',
    reply: comparisonReply,
  },
  'POST /api/v1/runs/{id}/comparison': {
    id: 'compareInventories',
    summary: 'Match inventories into the host table',
    access: 'analyst',
    json: { schema: BODIES.comparison, example: { inventoryIds: ['0190c3a2-7c1e-7000-8000-000000000001'] } },
    reply: comparisonReply,
  },
  'POST /api/v1/runs/{id}/comparison/decision': {
    id: 'decideProposals',
    summary: 'Accept proposals by their place, and decline the rest',
    access: 'analyst',
    json: { schema: decisionSchema, example: { at: '2026-04-23T09:00:00.000Z', accepted: [0, 1] } },
    reply: z.object({ version: z.int() }),
  },
  'GET /api/v1/runs/{id}/hosts/sheet': {
    id: 'exportHostSheet',
    summary: 'Download the host table for its owners, in the order to fix',
    access: 'viewer',
    query: QUERIES.report,
    reply: XLSX,
  },
  'POST /api/v1/runs/{id}/hosts/sheet': {
    id: 'importHostSheet',
    summary: 'Take in a sheet that an owner returned',
    access: 'analyst',
    query: QUERIES.sheet,
    raw: 'upload',
    reply: sheetReply,
  },
  'POST /api/v1/runs/{id}/hosts/sheet/preview': {
    id: 'previewHostSheet',
    summary: 'See what a returned sheet would change, and which rows it would leave out',
    access: 'analyst',
    query: QUERIES.late,
    raw: 'upload',
    reply: sheetReply.extend({ changes: z.array(anyObject), basis: z.string() }),
  },
  'GET /api/v1/runs/{id}/openvex': {
    id: 'exportOpenVex',
    summary: 'Download the verdict and the hosts as OpenVEX',
    access: 'viewer',
    reply: z.object({ '@context': z.string(), statements: z.array(anyObject) }),
  },
  'GET /api/v1/watch': {
    id: 'listFlags',
    summary: 'List the news that bears on finished triages and on assets',
    access: 'viewer',
    reply: z.object({
      flags: z.array(
        z.object({
          id: z.string(),
          vulnerabilityId: z.string(),
          runId: z.string().nullable(),
          lines: z.array(anyObject),
        }),
      ),
    }),
  },
  'POST /api/v1/watch/{id}/start': {
    id: 'startFromFlag',
    summary: 'Reopen the flagged triage, or start one',
    access: 'analyst',
    reply: runReply,
  },
  'POST /api/v1/watch/{id}/dismiss': {
    id: 'dismissFlag',
    summary: 'Dismiss a flag until its news changes',
    access: 'analyst',
    reply: z.object({ dismissed: z.literal(true) }),
  },
}
