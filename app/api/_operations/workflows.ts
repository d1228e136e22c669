import { z } from 'zod'
import { parseWith } from '@/lib/base/parse-with'
import { editSchema, editWorkflow } from '@/lib/engine/library/edit-workflow'
import { exportWorkflow, importWorkflow, WORKFLOW_FILE_BYTES } from '@/lib/engine/library/files'
import { revisionFor } from '@/lib/engine/library/fixed-input'
import { changesSince, getRevision, listRevisions, restoreRevision } from '@/lib/engine/library/history'
import { importNotes } from '@/lib/engine/library/import-notes'
import { listWorkflows } from '@/lib/engine/library/list'
import {
  createWorkflow,
  duplicateWorkflow,
  getWorkflow,
  publishWorkflow,
  setArchived,
} from '@/lib/engine/library/workflows'
import {
  nodeTrialSchema,
  startTestRun,
  testRunSchema,
  toolTrialSchema,
  tryNode,
  tryTool,
} from '@/lib/engine/runs/trials'
import { currentSetup, currentTools } from '@/lib/engine/tools/setup'
import { type Definition, definitionSchema } from '@/lib/workflow/definition'
import { opSchema } from '@/lib/workflow/edits/ops'
import { readImported } from '@/lib/workflow/flocks-import'
import { parsedJson, passedJson, passedObject, readJson, readUpload, unread } from '../_shared/body'
import { type MediaType, operation } from '../_shared/operation'
import { pageNumber, wholeNumber } from '../_shared/query'
import { runAfterWait, waitQuery } from './runs'

export const WORKFLOWS = {
  listWorkflows: operation('GET /workflows', {
    summary: 'Search the workflows',
    details: '25 to a page. Every word of `search` must be in the id, name or description.',
    access: 'viewer',
    query: z.object({ search: z.string().optional(), archived: z.stringbool().optional(), page: pageNumber }),
    run: ({ query }) => listWorkflows(query),
  }),
  createWorkflow: operation('POST /workflows', {
    summary: 'Store a workflow file as a new draft',
    details: '`notes` say what is missing here or differs from Flocks. A broken file stores nothing.',
    access: 'editor',
    body: unread('upload', {
      schema: definitionSchema,
      shown: definitionSchema.partial({ nodes: true, edges: true }),
      example: { start: 'a', nodes: [{ id: 'a', type: 'set', values: { n: 1 } }], edges: [] },
    }),
    errors: ['workflow-too-large', 'code-too-large', 'invalid-definition'],
    async run({ actor, body: request }) {
      const setup = await currentSetup()
      if (!/^multipart\//i.test(request.headers.get('content-type') ?? ''))
        return createWorkflow(actor, readImported(await readJson(request)), setup)
      const { name, bytes } = await readUpload(request, WORKFLOW_FILE_BYTES)
      return importWorkflow(actor, { name, content: bytes }, setup)
    },
    reply: async (_call, stored) => ({ ...stored, notes: await importNotes(stored.definition) }),
  }),
  getWorkflow: operation('GET /workflows/{id}', {
    summary: 'Get a workflow, with its newest revision',
    details: 'That is a draft, and may hold errors. Runs use the published one.',
    access: 'viewer',
    run: async ({ actor, params }) => revisionFor(actor, await getWorkflow(params.id, await currentSetup())),
  }),
  exportWorkflow: operation('GET /workflows/{id}/export', {
    summary: 'Download a workflow file, by default of the newest revision',
    access: 'viewer',
    query: z.object({ revision: wholeNumber.optional() }),
    mediaType: 'application/json; charset=utf-8' as MediaType<Definition>,
    run: ({ actor, params, query }) => exportWorkflow(params.id, query.revision, actor),
  }),
  publishWorkflow: operation('POST /workflows/{id}/publish', {
    summary: 'Publish a revision, by default the newest',
    details: `One with errors gets a 422 with the first one’s code, and \`problems\` beside \`error\`.
      The warning \`breaks-trigger\` names each enabled trigger that the new inputs would refuse.`,
    access: 'editor',
    body: parsedJson({
      schema: z.object({ revision: z.int().nullish() }).nullable(),
      example: { revision: 1 },
      optional: true,
    }),
    errors: ['archived'],
    run: async ({ actor, params, body }) =>
      publishWorkflow(actor, params.id, body?.revision ?? undefined, await currentSetup()),
  }),
  duplicateWorkflow: operation('POST /workflows/{id}/duplicate', {
    summary: 'Copy a workflow, unpublished',
    access: 'editor',
    body: parsedJson({
      schema: z.object({ name: z.string().nullish() }),
      example: { name: 'A copy' },
      optional: true,
    }),
    run: async ({ actor, params, body }) =>
      duplicateWorkflow(actor, params.id, body.name, await currentSetup()),
  }),
  archiveWorkflow: operation('POST /workflows/{id}/archive', {
    summary: 'Archive a workflow, or bring it back',
    access: 'editor',
    body: parsedJson({
      schema: z.strictObject({ archived: z.boolean().default(true) }),
      example: { archived: false },
      optional: true,
    }),
    errors: ['built-in'],
    run: ({ actor, params, body }) => setArchived(actor, params.id, body.archived),
    reply: ({ params, body }) => ({ ...params, ...body }),
  }),
}

export const EDITING = {
  editWorkflow: operation('POST /workflows/{id}/edits', {
    summary: 'Apply a batch of operations; one that clashes is held with a 409',
    details: 'It applies whole or not at all. A refusal gives `opIndex`, from 0, beside `error`.',
    access: 'editor',
    body: passedJson({
      schema: editSchema,
      shown: editSchema.extend({ ops: z.array(opSchema).min(1) }),
      example: { baseRevision: 1, ops: [{ op: 'update_workflow', set: { name: 'Renamed' } }] },
    }),
    errors: ['held', 'archived', 'edit-too-large', 'edit-id-reused', 'unknown-revision', 'invalid-op'],
    run: async ({ actor, params, body }) => editWorkflow(actor, params.id, body, await currentSetup()),
  }),
  getChanges: operation('GET /workflows/{id}/changes', {
    summary: 'Poll for changes after a revision',
    details: 'The newest 100 at most, oldest first. `definition` comes when they do not lead to it.',
    access: 'viewer',
    query: z.object({ after: wholeNumber }),
    async run({ actor, params, query }) {
      const news = await changesSince(params.id, query.after)
      return {
        ...revisionFor(actor, news),
        changes: news.changes.map((change) => revisionFor(actor, change)),
      }
    },
  }),
  listRevisions: operation('GET /workflows/{id}/revisions', {
    summary: 'List the revisions, newest first',
    details: '50 to a page. `ops` is `null` where the whole definition was replaced, as by a restore.',
    access: 'viewer',
    query: z.object({ page: pageNumber }),
    async run({ actor, params, query }) {
      const { items, total } = await listRevisions(params.id, query.page)
      return { items: items.map((change) => revisionFor(actor, change)), total }
    },
  }),
  getRevision: operation('GET /workflows/{id}/revisions/{revision}', {
    summary: 'Get a revision',
    access: 'viewer',
    async run({ actor, params }) {
      const { revision } = parseWith(z.object({ revision: wholeNumber }), params)
      return revisionFor(actor, await getRevision(params.id, revision))
    },
  }),
  restoreRevision: operation('POST /workflows/{id}/restore', {
    summary: 'Make an old revision the newest',
    details: 'Unless `baseRevision` is the newest, it is a 409 with `revision` and `unseen` beside `error`.',
    access: 'editor',
    body: parsedJson({
      schema: z.object({ revision: z.int(), baseRevision: z.int() }),
      example: { revision: 1, baseRevision: 2 },
    }),
    errors: ['stale-revision', 'archived'],
    run: ({ actor, params, body }) => restoreRevision(actor, params.id, body.revision, body.baseRevision),
  }),
}

export const TRIALS = {
  startTestRun: operation('POST /workflows/{id}/test-runs', {
    summary: 'Start a test run of a draft',
    details: 'A draft with errors is refused as in publishing.',
    access: 'editor',
    query: waitQuery,
    body: passedObject({
      schema: testRunSchema,
      shown: testRunSchema.omit({ workflowId: true }),
      example: { input: {} },
      optional: true,
    }),
    run: ({ actor, params, body }) => startTestRun(actor, { ...body, workflowId: params.id }),
    reply: runAfterWait,
  }),
  tryNode: operation('POST /workflows/{id}/trials', {
    summary: 'Run one node alone',
    details: `Errors elsewhere in the draft do not matter, and a failure is a 200 with \`error\`. Work that needs
      a triage gets a scratch one for \`subject\`, a vulnerability’s id or name; without it the error is \`subject-needed\`.`,
    access: 'editor',
    body: passedObject({
      schema: nodeTrialSchema,
      shown: nodeTrialSchema.omit({ workflowId: true }),
      example: { nodeId: 'a', input: {} },
    }),
    run: ({ actor, params, body }) => tryNode(actor, { ...body, workflowId: params.id }),
  }),
  listTools: operation('GET /tools', {
    summary: 'List the tools',
    access: 'viewer',
    run: async ({ actor }) => ({ tools: await currentTools(actor) }),
  }),
  tryTool: operation('POST /tools/{name}/trials', {
    summary: 'Call one tool',
    details: 'A failure and `subject` are as for a node.',
    access: 'editor',
    body: passedObject({
      schema: toolTrialSchema,
      shown: toolTrialSchema.omit({ name: true }),
      example: { args: {} },
      optional: true,
    }),
    run: ({ actor, params, body }) => tryTool(actor, { ...body, name: params.name }),
  }),
}
