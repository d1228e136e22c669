import { z } from 'zod'
import { editSchema } from '@/lib/engine/library/edit-workflow'
import { nodeTrialSchema, testRunSchema, toolTrialSchema } from '@/lib/engine/runs/trials'
import { definitionSchema } from '@/lib/workflow/definition'
import { opSchema } from '@/lib/workflow/edits/ops'
import { BODIES, QUERIES } from '../requests'
import type { Operations } from './operation'
import { anyObject, changeReply, pageOf, problemsReply, runReply, trialReply, workflowReply } from './replies'

export const WORKFLOWS: Operations = {
  'GET /api/v1/workflows': {
    id: 'listWorkflows',
    summary: 'Search the workflows',
    access: 'viewer',
    query: QUERIES.workflows,
    reply: pageOf(z.object({ id: z.string() })),
  },
  'POST /api/v1/workflows': {
    id: 'createWorkflow',
    summary: 'Store a workflow file as a new draft',
    access: 'editor',
    json: {
      schema: definitionSchema,
      shown: definitionSchema.partial({ nodes: true, edges: true }),
      example: { start: 'a', nodes: [{ id: 'a', type: 'set', values: { n: 1 } }], edges: [] },
    },
    raw: 'upload',
    reply: workflowReply.extend({ notes: z.array(anyObject) }),
  },
  'GET /api/v1/workflows/{id}': {
    id: 'getWorkflow',
    summary: 'Get a workflow, with its newest revision',
    access: 'viewer',
    reply: workflowReply,
  },
  'GET /api/v1/workflows/{id}/export': {
    id: 'exportWorkflow',
    summary: 'Download a workflow file',
    access: 'viewer',
    query: QUERIES.export,
    reply: definitionSchema,
  },
  'POST /api/v1/workflows/{id}/publish': {
    id: 'publishWorkflow',
    summary: 'Publish a revision, by default the newest',
    access: 'editor',
    json: { schema: BODIES.publish, example: { revision: 1 }, optional: true },
    reply: workflowReply,
  },
  'POST /api/v1/workflows/{id}/duplicate': {
    id: 'duplicateWorkflow',
    summary: 'Copy a workflow',
    access: 'editor',
    json: { schema: BODIES.duplicate, example: { name: 'A copy' }, optional: true },
    reply: workflowReply,
  },
  'POST /api/v1/workflows/{id}/archive': {
    id: 'archiveWorkflow',
    summary: 'Archive a workflow, or bring it back',
    access: 'editor',
    json: { schema: BODIES.archive, example: { archived: false }, optional: true },
    reply: z.object({ id: z.string(), archived: z.boolean() }),
  },
}

export const EDITING: Operations = {
  'POST /api/v1/workflows/{id}/edits': {
    id: 'editWorkflow',
    summary: 'Apply a batch of operations; one that clashes is held with a 409',
    access: 'editor',
    json: {
      schema: editSchema,
      shown: editSchema.extend({ ops: z.array(opSchema).min(1) }),
      example: { baseRevision: 1, ops: [{ op: 'update_workflow', set: { name: 'Renamed' } }] },
    },
    reply: z.object({ revision: z.int(), problems: problemsReply }),
  },
  'GET /api/v1/workflows/{id}/changes': {
    id: 'getChanges',
    summary: 'Poll for changes after a revision',
    access: 'viewer',
    query: QUERIES.changes,
    reply: z.object({ revision: z.int(), changes: z.array(changeReply) }),
  },
  'GET /api/v1/workflows/{id}/revisions': {
    id: 'listRevisions',
    summary: 'List the revisions, newest first',
    access: 'viewer',
    query: QUERIES.revisions,
    reply: pageOf(changeReply),
  },
  'GET /api/v1/workflows/{id}/revisions/{revision}': {
    id: 'getRevision',
    summary: 'Get a revision',
    access: 'viewer',
    reply: changeReply.extend({ definition: definitionSchema }),
  },
  'POST /api/v1/workflows/{id}/restore': {
    id: 'restoreRevision',
    summary: 'Make an old revision the newest',
    access: 'editor',
    json: { schema: BODIES.restore, example: { revision: 1, baseRevision: 2 } },
    reply: z.object({ revision: z.int() }),
  },
}

export const TRIALS: Operations = {
  'POST /api/v1/workflows/{id}/test-runs': {
    id: 'startTestRun',
    summary: 'Start a test run of a draft',
    access: 'editor',
    query: QUERIES.wait,
    json: {
      schema: testRunSchema,
      shown: testRunSchema.omit({ workflowId: true }),
      example: { input: {} },
      optional: true,
    },
    reply: runReply,
  },
  'POST /api/v1/workflows/{id}/trials': {
    id: 'tryNode',
    summary: 'Run one node alone',
    access: 'editor',
    json: {
      schema: nodeTrialSchema,
      shown: nodeTrialSchema.omit({ workflowId: true }),
      example: { nodeId: 'a', input: {} },
    },
    reply: trialReply,
  },
  'GET /api/v1/tools': {
    id: 'listTools',
    summary: 'List the tools',
    access: 'viewer',
    reply: z.object({ tools: z.array(z.object({ name: z.string() })) }),
  },
  'POST /api/v1/tools/{name}/trials': {
    id: 'tryTool',
    summary: 'Call one tool',
    access: 'editor',
    json: {
      schema: toolTrialSchema,
      shown: toolTrialSchema.omit({ name: true }),
      example: { args: {} },
      optional: true,
    },
    reply: trialReply,
  },
}
