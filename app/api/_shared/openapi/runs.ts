import { z } from 'zod'
import { RunStatus } from '@/lib/platform/db/generated/enums'
import { factsSchema, hostTableSchema } from '@/lib/triage/rules/entered'
import { DOCX } from '../download'
import { BODIES, QUERIES } from '../requests'
import type { Operations } from './operation'
import { anyObject, pageOf, runReply, stepReply } from './replies'

export const RUNS: Operations = {
  'GET /api/v1/runs': {
    id: 'listRuns',
    summary: 'Search the runs, newest first',
    access: 'viewer',
    query: QUERIES.runs,
    reply: pageOf(runReply.pick({ id: true, workflowId: true, status: true, createdAt: true })),
  },
  'POST /api/v1/runs': {
    id: 'startRun',
    summary: 'Start a run of the published revision',
    access: 'analyst',
    query: QUERIES.wait,
    json: { schema: BODIES.run, example: { workflowId: 'vuln-triage', input: { text: 'CVE-2026-40887' } } },
    reply: runReply,
  },
  'GET /api/v1/runs/{id}': {
    id: 'getRun',
    summary: 'Get a run',
    access: 'viewer',
    query: QUERIES.wait,
    reply: runReply,
  },
  'GET /api/v1/runs/{id}/progress': {
    id: 'getProgress',
    summary: 'Poll a run for changes',
    access: 'viewer',
    reply: z.object({ status: z.enum(RunStatus), version: z.int() }),
  },
  'GET /api/v1/runs/{id}/steps': {
    id: 'getStep',
    summary: 'Get one step, with its input and output',
    access: 'viewer',
    query: QUERIES.step,
    reply: stepReply,
  },
  'GET /api/v1/runs/{id}/trace': {
    id: 'exportTrace',
    summary: 'Download a run with all its steps',
    access: 'viewer',
    reply: z.object({
      traceVersion: z.int(),
      run: runReply.omit({ steps: true }),
      steps: z.array(stepReply),
    }),
  },
  'POST /api/v1/questions/{id}/answer': {
    id: 'answerQuestion',
    summary: 'Answer a question; the first answer wins',
    access: 'analyst',
    query: QUERIES.wait,
    json: {
      schema: BODIES.answer,
      shown: BODIES.answer.extend({ values: anyObject }),
      example: { values: { finding: 'yes' } },
    },
    reply: runReply,
  },
  'POST /api/v1/runs/{id}/close-questions': {
    id: 'closeQuestions',
    summary: 'Count open and later questions as unanswered',
    access: 'analyst',
    query: QUERIES.wait,
    reply: runReply,
  },
  'POST /api/v1/runs/{id}/cancel': {
    id: 'cancelRun',
    summary: 'Cancel a run',
    access: 'analyst',
    query: QUERIES.wait,
    reply: runReply,
  },
  'POST /api/v1/runs/{id}/retry': {
    id: 'retryRun',
    summary: 'Go on from the step that failed',
    access: 'analyst',
    query: QUERIES.wait,
    reply: runReply,
  },
}

export const TRIAGE: Operations = {
  'GET /api/v1/runs/{id}/hosts': {
    id: 'getHosts',
    summary: 'Get the host table',
    access: 'viewer',
    reply: z.object({ hosts: hostTableSchema, version: z.int() }),
  },
  'PUT /api/v1/runs/{id}/hosts': {
    id: 'setHosts',
    summary: 'Replace the host table, unless it has changed since `version`',
    access: 'analyst',
    query: QUERIES.late,
    json: {
      schema: BODIES.hosts,
      shown: BODIES.hosts.extend({ hosts: hostTableSchema }),
      example: { hosts: [{ host: 'shop-01', status: 'affected', exposure: 'unknown' }], version: 0 },
    },
    reply: z.object({ version: z.int() }),
  },
  'PUT /api/v1/runs/{id}/facts': {
    id: 'setFacts',
    summary: 'Replace the typed facts',
    access: 'analyst',
    json: { schema: factsSchema, example: { score: 9.8, exploited: true } },
    reply: runReply,
  },
  'POST /api/v1/runs/{id}/attachments': {
    id: 'addAttachment',
    summary: 'Upload a file for an answer',
    access: 'analyst',
    raw: 'upload',
    reply: z.object({ id: z.string(), fileName: z.string(), size: z.int(), url: z.string() }),
  },
  'GET /api/v1/attachments/{id}': {
    id: 'getAttachment',
    summary: 'Download an attachment',
    access: 'viewer',
    reply: 'application/octet-stream',
  },
  'GET /api/v1/runs/{id}/report': {
    id: 'getInterimReport',
    summary: 'Download the report as things stand',
    access: 'viewer',
    query: QUERIES.report,
    reply: DOCX,
  },
  'GET /api/v1/reports/{id}': {
    id: 'getReport',
    summary: 'Download a report that a run wrote',
    access: 'viewer',
    reply: DOCX,
  },
}
