import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { listWorkflows, WORKFLOWS_PER_PAGE } from '@/lib/engine/library/list'
import { createWorkflow, getDraft, getWorkflow } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'
import { definitionSchema, FORMAT_VERSION, typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { opSchema } from '@/lib/workflow/edits/ops'
import { type AgentTool, defineAgentTool, keyOfCall } from './agent-tool'
import { bounded, briefProblems, pageArg, pageOf, paging } from './compact'

const workflowId = z.string()
/** What tells most about a node, whichever its type. */
const TELLING = [
  'tool_name',
  'prompt',
  'select_key',
  'workflow_id',
  'url',
  'topic',
  'join',
  'output_key',
  'description',
  'text',
]
const LONGEST_BRIEF = 160

function briefNode(node: WorkflowNode): JsonObject {
  const { id, name, fields, values, code } = node
  const telling = TELLING.filter((key) => node[key] != null).map((key) => [
    key,
    bounded(node[key], LONGEST_BRIEF),
  ])
  return {
    id,
    type: typeOf(node),
    ...(name && { name }),
    ...Object.fromEntries(telling),
    ...(Array.isArray(fields) && { fields: fields.map((field) => `${field?.key}: ${field?.type}`) }),
    ...(values != null && { sets: Object.keys(values) }),
    ...(typeof code === 'string' && { codeLines: code.split('\n').length }),
  }
}

export const WORKFLOW_TOOLS: AgentTool[] = [
  defineAgentTool({
    name: 'workflow.list',
    description: 'Lists the workflows that are not archived.',
    role: 'viewer',
    readOnly: true,
    args: z.object({
      search: z.string().nullish().describe('Words that must all be in the id, name or description.'),
      page: pageArg,
    }),
    async run({ search, page }) {
      const { items, total } = await listWorkflows({ search: search ?? '', page: page ?? 1 })
      const workflows = items.map(({ id, name, revision, publishedRevision }) => ({
        id,
        name: [...new Set([name.en, name.zh])].join(' / '),
        revision,
        publishedRevision,
      }))
      return { workflows, ...paging(total, page, WORKFLOWS_PER_PAGE) }
    },
  }),
  defineAgentTool({
    name: 'workflow.read',
    description:
      'Gives the outline of a workflow’s draft: its revision, each node in brief, the edges and the problems. Read it before editing. workflow.read_node gives a whole node.',
    role: 'viewer',
    readOnly: true,
    args: z.object({ workflowId, page: pageArg }),
    async run({ workflowId: id, page }, { origin = '' }) {
      const {
        definition,
        problems,
        builtIn: _builtIn,
        ...state
      } = await getWorkflow(id, await currentSetup())
      const { name, description, kind, start, inputs } = definition
      const nodes = pageOf(definition.nodes, page)
      const shown = new Set(nodes.map((node) => node.id))
      const elsewhere = new Set(definition.nodes.map((node) => node.id).filter((each) => !shown.has(each)))
      return {
        ...state,
        url: `${origin}/workflows/${id}`,
        ...{ name, description, kind, start, inputs },
        nodes: nodes.map(briefNode),
        edges: definition.edges.filter(({ from, to }) => !elsewhere.has(from) || shown.has(to)),
        problems: briefProblems(problems.filter(({ nodeId }) => !nodeId || !elsewhere.has(nodeId))),
        ...paging(definition.nodes.length, page),
      }
    },
  }),
  defineAgentTool({
    name: 'workflow.read_node',
    description: 'Gives one node whole, with its edges and the workflow’s revision.',
    role: 'viewer',
    readOnly: true,
    args: z.object({ workflowId, nodeId: z.string() }),
    async run({ workflowId: id, nodeId }) {
      const { revision, definition } = await getDraft(id)
      const node = definition.nodes.find((each) => each.id === nodeId)
      const edges = definition.edges.filter(({ from, to }) => from === nodeId || to === nodeId)
      if (node) return { revision, node, edges }
      const ids = bounded(definition.nodes.map((each) => each.id).join(', '), 2_000)
      throw new AppError('node-not-found', {
        en: `Revision ${revision} has no node “${nodeId}”. Its nodes: ${ids}`,
        zh: `版本 ${revision} 中没有节点“${nodeId}”。现有节点：${ids}`,
      })
    },
  }),
  defineAgentTool({
    name: 'workflow.create',
    description:
      'Stores a new draft, which is not published. Give it a few nodes or none, and add the rest with workflow.edit. workflow.node_types describes the nodes.',
    role: 'editor',
    readOnly: false,
    args: z.object({
      ...definitionSchema.pick({ description: true, kind: true, inputs: true }).shape,
      ...definitionSchema.pick({ nodes: true, edges: true }).partial().shape,
      name: z.string().min(1),
      start: z
        .string()
        .nullish()
        .describe('The id of the node that runs first. Without it, the first of the nodes.'),
    }),
    async run(given, { actor, origin = '' }) {
      const file = {
        formatVersion: FORMAT_VERSION,
        ...given,
        start: given.start ?? given.nodes?.[0]?.id ?? '',
      }
      const { id, revision, problems } = await createWorkflow(actor, file, await currentSetup())
      return { id, revision, url: `${origin}/workflows/${id}`, problems: briefProblems(problems) }
    },
  }),
  defineAgentTool({
    name: 'workflow.edit',
    description:
      'Applies operations to a draft, all of them or none, and gives the stored revision and its problems. Keep each call small. To put a node between A and B: add_node, remove_edge A→B, and add_edge twice. "set" replaces whole top-level members; replace_text changes one exact passage of a text member. An edit that clashes with a change since baseRevision is held, not applied: read the workflow again and redo it.',
    role: 'editor',
    readOnly: false,
    destructive: true,
    args: z.object({
      workflowId,
      baseRevision: z.int().describe('The revision that you last read or wrote.'),
      ops: z.array(opSchema).min(1),
      holdToken: z
        .string()
        .nullish()
        .describe(
          'From a held edit, with the same operations. It overwrites the other change, so only if the person says so.',
        ),
    }),
    async run({ workflowId: id, ...edit }, context) {
      // The same operations on the same revision are a repeat, whichever call brings them.
      const editId = keyOfCall({ ...context, idempotencyKey: '' }, [edit.baseRevision, edit.ops])
      const { revision, problems } = await editWorkflow(
        context.actor,
        id,
        { ...edit, editId },
        await currentSetup(),
      )
      return { revision, problems: briefProblems(problems) }
    },
  }),
  defineAgentTool({
    name: 'workflow.validate',
    description: 'Lists the problems of a draft, some with operations that fix them. It runs nothing.',
    role: 'viewer',
    readOnly: true,
    args: z.object({ workflowId, page: pageArg }),
    async run({ workflowId: id, page }) {
      const { revision, problems } = await getWorkflow(id, await currentSetup())
      const errors = problems.filter(({ severity }) => severity === 'error').length
      return {
        revision,
        errors,
        warnings: problems.length - errors,
        problems: briefProblems(pageOf(problems, page)),
        ...paging(problems.length, page),
      }
    },
  }),
]
