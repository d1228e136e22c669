import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { builtInWorkflows } from '@/lib/engine/library/built-ins'
import { findWorkflow, requireRevision, requireUnarchived } from '@/lib/engine/library/store'
import { definitionAt } from '@/lib/engine/library/workflows'
import { prepare } from '@/lib/engine/nodes/runners'
import { plugins } from '@/lib/engine/plugins/plugin'
import type { ChildrenWork, EffectContext, Work } from '@/lib/engine/plugins/work'
import { callTool, findTool } from '@/lib/engine/tools/registry'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import type { Definition } from '@/lib/workflow/definition'
import type { Form } from '@/lib/workflow/form'
import { type Arc, buildGraph, type Vertex } from '@/lib/workflow/graph'
import { arcsOnFailure, arcsOnSuccess, gateRefusal, routingError } from '@/lib/workflow/scheduler/routing'
import type { StepError } from '@/lib/workflow/scheduler/step'
import { refuseErrors } from '@/lib/workflow/validate/problem'
import { validate } from '@/lib/workflow/validate/validate'
import { findNodeType, isBranch } from '@/lib/workflow/vocabulary'
import { storedRun, storedStep } from './columns'
import { runChildren, Suspension } from './drive/children'
import { driveRun } from './drive/drive-run'
import type { StoredResult } from './drive/journal'
import {
  DEFAULT_TIMEOUT_SECONDS,
  failed,
  recordOf,
  resultWithin,
  succeeded,
  timeoutSecondsOf,
} from './drive/results'
import { endRun } from './end-run'
import { queueRun, storableInput } from './start-run'

/** Long enough to download a file that a trial wrote. */
const KEPT_HOURS = 24

/** What one node or tool did when it was tried alone. Its failure is a result, not an exception. */
export interface Trial {
  /** A node's outputs or a tool's result. `null` after a failure, and for a question. */
  output: unknown
  error: StepError | null
  /** The nodes that a run would go on to. */
  next: string[]
  /** What it printed. */
  log: string | null
  /** What an `ask` would show. */
  form: Form | null
  milliseconds: number
}

/** Left out, it is empty. Not `z.record`, whose copy would drop a key named `__proto__`. */
const values = z
  .custom<JsonObject>(isObject, 'must be a JSON object')
  .nullish()
  .transform((given) => given ?? {})
const subjectSchema = z.string().nullish()

/** Without a revision, the newest. */
export const testRunSchema = z.object({ workflowId: z.string(), revision: z.int().nullish(), input: values })
export const nodeTrialSchema = testRunSchema.extend({ nodeId: z.string(), subject: subjectSchema })
export const toolTrialSchema = z.object({ name: z.string(), args: values, subject: subjectSchema })

interface Place {
  workflowId: string
  revision: number
  /** What the trial is about, for a plugin that has to equip it. */
  subject?: string | null
}

/** Queues a run of a draft, marked as a test, from `{workflowId, revision?, input?}`. Returns its id. */
export async function startTestRun(actor: Actor, request: unknown): Promise<string> {
  requireRole(actor, 'editor')
  const { input, ...at } = parseWith(testRunSchema, request)
  const draft = await loadDraft(at)
  refuseErrors(validate(draft.definition))
  return queueRun(actor, { ...draft, input, purpose: 'test' })
}

/** Runs one node, from `{workflowId, revision?, nodeId, input?, subject?}`. Errors elsewhere do not matter. */
export async function tryNode(actor: Actor, request: unknown): Promise<Trial> {
  requireRole(actor, 'editor')
  const { nodeId, input, subject, ...at } = parseWith(nodeTrialSchema, request)
  const { definition, ...place } = await loadDraft(at)
  // As the start, so that a node which is not connected yet is in the graph too.
  const vertex = buildGraph({ ...definition, start: nodeId }).start
  if (!vertex) {
    throw new AppError('node-not-found', {
      en: `Revision ${place.revision} has no node “${nodeId}”.`,
      zh: `版本 ${place.revision} 中没有节点“${nodeId}”。`,
    })
  }
  const inputs = withoutPrototype(storedRun.input.read(storableInput(input)))
  await audit(db(), actor, 'node.tried', place.workflowId, { revision: place.revision, nodeId })
  const started = performance.now()
  const work = prepareAlone(definition, vertex, inputs)
  if ('error' in work) return trialOf(vertex, inputs, work, started)
  if (work.kind === 'question') {
    const next = targetsOf(arcsOnSuccess(vertex, inputs))
    return { output: null, error: null, next, log: null, form: work.form, milliseconds: since(started) }
  }
  const seconds = timeoutSecondsOf(vertex.node, definition)
  const perform = work.kind === 'children' ? childrenAlone(work, nodeId) : 'perform' in work && work.perform
  // A timer is not sat out.
  const result = perform
    ? await performAlone(actor, { ...place, subject }, seconds, perform)
    : succeeded('outputs' in work ? work.outputs : {})
  return trialOf(vertex, inputs, result, started)
}

/** Calls one tool, from `{name, args?, subject?}`. */
export async function tryTool(actor: Actor, request: unknown): Promise<Trial> {
  requireRole(actor, 'editor')
  const { name, args, subject } = parseWith(toolTrialSchema, request)
  await findTool(name, actor.role)
  const checked = storedRun.input.read(storableInput(args))
  // Every run has a workflow, and a plugin's tools may read their own built-in one.
  const home = await db().workflow.findFirstOrThrow({ where: { id: builtInWorkflows()[0]?.id } })
  const place = { workflowId: home.id, revision: home.publishedRevision ?? home.revision, subject }
  await audit(db(), actor, 'tool.tried', name)
  const started = performance.now()
  const result = await performAlone(actor, place, DEFAULT_TIMEOUT_SECONDS, async (context) => ({
    result: (await callTool(name, checked, { ...context, role: actor.role })) ?? null,
  }))
  return {
    output: 'error' in result ? null : storedStep.output.read(result.outputJson).result,
    error: 'error' in result ? result.error : null,
    next: [],
    log: null,
    form: null,
    milliseconds: since(started),
  }
}

async function loadDraft(at: {
  workflowId: string
  revision?: number | null
}): Promise<Place & { definition: Definition }> {
  const { workflowId } = at
  const workflow = await findWorkflow(workflowId)
  requireUnarchived(workflow)
  const revision = at.revision ?? workflow.revision
  requireRevision(workflow, revision)
  return { workflowId, revision, definition: await definitionAt(workflowId, revision) }
}

/** Makes the checks that publishing and the scheduler make before a run gets to a node. */
function prepareAlone(
  definition: Definition,
  vertex: Vertex,
  inputs: JsonObject,
): Work | { error: StepError } {
  const type = findNodeType(vertex.node)
  try {
    if (type) parseWith(type.schema, vertex.node, 'invalid-definition')
    const work = prepare(vertex.node, inputs)
    const refusal = work.kind === 'pure' && work.gate && gateRefusal(vertex, work.gate)
    if (refusal) return { error: refusal }
    const error = isBranch(vertex.node) ? routingError(definition, vertex, inputs) : null
    return error ? { error } : work
  } catch (error) {
    return failed(error)
  }
}

function performAlone(
  actor: Actor,
  place: Place,
  seconds: number,
  perform: (context: EffectContext) => Promise<JsonObject>,
): Promise<StoredResult> {
  const { workflowId, subject } = place
  return withScratchRun(actor, place, (runId) =>
    recordOf(storedMask(), (log) =>
      resultWithin(seconds, new AbortController().signal, async (signal) => {
        const context = {
          runId,
          workflowId,
          idempotencyKey: `${runId}:trial`,
          signal,
          callTool,
          log,
          recorded: async () => {},
        }
        try {
          return succeeded(await perform(context))
        } catch (error) {
          for (const plugin of plugins()) {
            const isEquipped = await plugin.equipTrial?.({ runId, subject: subject ?? '' }, error)
            if (isEquipped) return succeeded(await perform(context))
          }
          throw error
        }
      }),
    ),
  )
}

function childrenAlone(work: ChildrenWork, nodeId: string): (context: EffectContext) => Promise<JsonObject> {
  return async ({ runId, signal }) => {
    const outcome = await runChildren(work, { runId, nodeId, pass: 1, try: 1, signal, drive: driveRun })
    if (!(outcome instanceof Suspension)) return outcome
    throw new AppError('trial-cannot-wait', {
      en: 'The other workflow waits for an answer or a timer. Use a test run for this node.',
      zh: '被调用的工作流需要等待回答或定时，请通过测试运行来检查此节点。',
    })
  }
}

function trialOf(vertex: Vertex, inputs: JsonObject, result: StoredResult, started: number): Trial {
  const rest = { log: result.log ?? null, form: null, milliseconds: since(started) }
  if ('error' in result)
    return { output: null, error: result.error, next: targetsOf(arcsOnFailure(vertex)), ...rest }
  const output = storedStep.output.read(result.outputJson)
  return { output, error: null, next: targetsOf(arcsOnSuccess(vertex, { ...inputs, ...output })), ...rest }
}

/** As the scheduler hands over a payload, so that any key is only a key. */
function withoutPrototype(values: JsonObject): JsonObject {
  return Object.assign(Object.create(null), values)
}

function targetsOf(arcs: Arc[]): string[] {
  return [...new Set(arcs.map(({ to }) => to.id))]
}

function since(started: number): number {
  return Math.round(performance.now() - started)
}

/** Lends a run that nothing drives or lists, so that whatever a tool writes lands on no real one. */
async function withScratchRun(
  actor: Actor,
  { workflowId, revision }: { workflowId: string; revision: number },
  use: (runId: string) => Promise<StoredResult>,
): Promise<StoredResult> {
  await db().$executeRaw`
    DELETE FROM "Run" WHERE purpose = 'trial' AND "createdAt" < now() - make_interval(hours => ${KEPT_HOURS})`
  const { id } = await db().run.create({
    data: {
      workflowId,
      revision,
      purpose: 'trial',
      status: 'waiting',
      inputJson: '{}',
      startedByName: actor.name,
    },
    select: { id: true },
  })
  let status: 'succeeded' | 'failed' = 'failed'
  try {
    const result = await use(id)
    if (!('error' in result)) status = 'succeeded'
    return result
  } finally {
    // Ending it also shuts out a tool that timed out and is still going.
    await db().$transaction(async (tx) => {
      await lockRun(tx, id)
      await endRun(tx, actor, id, { status })
    })
  }
}
