import { Readable } from 'node:stream'
import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import { answerQuestion, closeQuestions } from '@/lib/engine/runs/answers'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { getStep, type StepDetail } from '@/lib/engine/runs/read/get-step'
import { getProgress, readAtRest } from '@/lib/engine/runs/read/progress'
import { runFor, veiledStep, veilFor } from '@/lib/engine/runs/read/veil'
import { retryRun } from '@/lib/engine/runs/retry-run'
import { startRun } from '@/lib/engine/runs/start-run'
import type { Actor } from '@/lib/platform/accounts/roles'
import { RunStatus } from '@/lib/platform/db/generated/enums'
import { shareReads } from '@/lib/platform/db/in-turn'
import { getRun, type Run } from '@/lib/report/runs/get-run'
import { exportTrace } from '@/lib/report/runs/trace'
import { listRuns } from '@/lib/triage/runs/list-runs'
import type { Definition } from '@/lib/workflow/definition'
import { parsedJson } from '../_shared/body'
import { type MediaType, operation } from '../_shared/operation'
import { pageNumber } from '../_shared/query'

export const waitQuery = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(3600)
    .default(0)
    .describe('Seconds to wait until the run is neither queued nor running.'),
})

/** A run of 500 units is long to read, and many of them may answer at once. */
const getSharedRun = shareReads(getRun)

/** The run as the caller may read it, after `?wait=SECONDS`. */
export async function runAfterWait(
  { actor, query, signal }: { actor: Actor; query: { wait: number }; signal: AbortSignal },
  runId: string,
): Promise<Run> {
  return runFor(actor, await readAtRest(getSharedRun, runId, query.wait, signal))
}

const answerSchema = z.object({ values: z.unknown() })

export const answerBody = parsedJson(
  {
    schema: answerSchema,
    shown: answerSchema.extend({ values: z.record(z.string(), z.unknown()) }),
    example: { values: { finding: 'yes', hosts: ['shop-01'] } },
  },
  'invalid-answer',
)

interface Trace {
  traceVersion: number
  run: Omit<Run, 'steps'>
  workflow: Definition
  events: { at: Date; actorName: string; action: string }[]
  steps: StepDetail[]
}

export const RUNS = {
  listRuns: operation('GET /runs', {
    summary: 'Search the runs, newest first',
    details: '25 to a page, without child runs.',
    access: 'viewer',
    query: z.object({
      search: z.string().optional(),
      status: z.enum(RunStatus).optional(),
      workflowId: z.string().optional(),
      triggerId: z.string().optional(),
      page: pageNumber,
    }),
    run: ({ actor, query: { page, ...filter } }) => listRuns(page, filter, actor),
  }),
  startRun: operation('POST /runs', {
    summary: 'Start a run of the published revision',
    details:
      'Only the declared inputs are checked. A malformed id gives a 200 and a run that fails with the cause.',
    access: 'analyst',
    query: waitQuery,
    body: parsedJson({
      schema: z.object({ workflowId: plainLine, input: z.record(z.string(), z.unknown()).nullish() }),
      example: { workflowId: 'vuln-triage', input: { text: 'CVE-2026-40887' } },
    }),
    errors: ['not-published', 'archived', 'input-too-large'],
    run: ({ actor, body }) => startRun(actor, body.workflowId, body.input ?? {}),
    reply: runAfterWait,
  }),
  getRun: operation('GET /runs/{id}', {
    summary: 'Get a run',
    details: 'It is `waiting` while nothing can run until a question, a timer or a child run is settled.',
    access: 'viewer',
    query: waitQuery,
    run: async ({ params }) => params.id,
    reply: runAfterWait,
  }),
  getProgress: operation('GET /runs/{id}/progress', {
    summary: 'Poll a run for changes',
    details: 'It is cheap, and `version` rises with every change.',
    access: 'viewer',
    run: ({ params }) => getProgress(params.id),
  }),
  getStep: operation('GET /runs/{id}/steps', {
    summary: 'Get one step, with its input and output',
    access: 'viewer',
    query: z.object({ nodeId: z.string(), pass: z.coerce.number().int().default(1) }),
    run: async ({ actor, params, query }) =>
      veiledStep(await veilFor(actor, params.id), await getStep(params.id, query)),
  }),
  exportTrace: operation('GET /runs/{id}/trace', {
    summary: 'Download a run with all its steps',
    access: 'viewer',
    mediaType: 'application/json' as MediaType<Trace>,
    async run({ actor, params }) {
      const { fileName, pieces } = await exportTrace(params.id, actor)
      return { fileName, bytes: Readable.toWeb(Readable.from(pieces, { objectMode: false })) }
    },
  }),
  answerQuestion: operation('POST /questions/{id}/answer', {
    summary: 'Answer a question; the first answer wins',
    details:
      'Its `form.fields` says what `values` takes. `already-answered` has `by` and `at` beside `error`.',
    access: 'analyst',
    query: waitQuery,
    body: answerBody,
    errors: [
      'not-assignee',
      'already-answered',
      'question-closed',
      'invalid-answer',
      'answer-contradicts-hosts',
    ],
    run: ({ actor, params, body }) => answerQuestion(actor, params.id, body.values),
    reply: runAfterWait,
  }),
  closeQuestions: operation('POST /runs/{id}/close-questions', {
    summary: 'Count open and later questions as unanswered',
    access: 'analyst',
    query: waitQuery,
    run: ({ actor, params }) => closeQuestions(actor, params.id).then(() => params.id),
    reply: runAfterWait,
  }),
  cancelRun: operation('POST /runs/{id}/cancel', {
    summary: 'Cancel a run',
    details: 'Repeating it is harmless.',
    access: 'analyst',
    query: waitQuery,
    errors: ['run-ended'],
    run: ({ actor, params }) => cancelRun(actor, params.id).then(() => params.id),
    reply: runAfterWait,
  }),
  retryRun: operation('POST /runs/{id}/retry', {
    summary: 'Go on from the step that failed',
    access: 'analyst',
    query: waitQuery,
    errors: ['not-failed', 'child-run'],
    run: ({ actor, params }) => retryRun(actor, params.id).then(() => params.id),
    reply: runAfterWait,
  }),
}
