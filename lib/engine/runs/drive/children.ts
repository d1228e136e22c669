import { setTimeout as sleep } from 'node:timers/promises'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { calledWorkflowId } from '@/lib/engine/library/callee'
import { definitionAt, getPublished } from '@/lib/engine/library/workflows'
import type { ChildrenWork } from '@/lib/engine/plugins/work'
import { ENGINE } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { lockRun, requireActive } from '@/lib/platform/db/lock-run'
import { checkInput } from '@/lib/workflow/run-input'
import { titleOf } from '@/lib/workflow/translations'
import { storedRun } from '../columns'
import { reopenRun } from '../retry-run'
import { storableInput } from '../start-run'
import type { StepId } from './stored-steps'

/** The step cannot go on until a run below it is woken, or until `wakeAt`. */
export class Suspension {
  readonly wakeAt: Date | null
  /** A child only pauses, and so still counts as running. */
  readonly brief: boolean

  constructor(unfinished: Child[]) {
    const earliest = Math.min(
      ...unfinished.map(({ wakeAt }) => wakeAt?.getTime() ?? Number.POSITIVE_INFINITY),
    )
    this.wakeAt = Number.isFinite(earliest) ? new Date(earliest) : null
    this.brief = unfinished.some(({ status }) => status === 'running')
  }
}

export interface ParentStep extends StepId {
  runId: string
  /** Counts from 1. A later try retries the children that failed in an earlier one. */
  try: number
  /** Once aborted, no further child is started. */
  signal: AbortSignal
  /** Takes a child as far as it goes, unless another driver has it. */
  drive(runId: string): Promise<unknown>
  /** Whether to leave a child that pauses, instead of waiting for it. */
  crowded?(): boolean
}

const CHILD = {
  id: true,
  startKey: true,
  status: true,
  workflowId: true,
  revision: true,
  parentTry: true,
  leaseId: true,
  wakeAt: true,
  outputJson: true,
  errorJson: true,
} as const
type Child = Prisma.RunGetPayload<{ select: typeof CHILD }>

/**
 * Takes a step's child runs as far as they go. Calling it again picks up the same runs, so a crash
 * repeats no item. A child that waits keeps its place among the `concurrency`.
 */
export async function runChildren(work: ChildrenWork, step: ParentStep): Promise<JsonObject | Suspension> {
  const place = { parentId: step.runId, parentNodeId: step.nodeId, parentPass: step.pass }
  const known = new Map(
    (await db().run.findMany({ where: place, select: CHILD })).map((child) => [child.startKey, child]),
  )
  const keyOf = (index: number): string => `child:${step.runId}:${step.pass}:${index}:${step.nodeId}`
  const [first] = known.values()
  const create = work.count > known.size ? await creator(work, step, known.size, first) : null
  const outputs: JsonObject[] = []
  const unfinished: Child[] = []
  const failures: unknown[] = []
  let [next, done, length] = [0, 0, 0]

  /** Returns false if the child has not finished. */
  async function advance(index: number): Promise<boolean> {
    const startKey = keyOf(index)
    let child = known.get(startKey)
    if (child?.status !== 'succeeded') {
      const id = child?.id ?? (await create?.(startKey, index)) ?? ''
      if (child && hasFailed(child) && (child.parentTry ?? 0) < step.try) await retryChild(id, step)
      child = await atRest(id, step)
    }
    if (hasFailed(child)) throw await childFailure(child)
    if (child.status !== 'succeeded') {
      unfinished.push(child)
      return false
    }
    length += child.outputJson?.length ?? 0
    if (length > LIMITS.stepOutputBytes) throw tooMuchOutput()
    outputs[index] = storedRun.output.read(child.outputJson ?? '{}')
    return true
  }

  async function lane(): Promise<void> {
    while (next < work.count && failures.length === 0 && !step.signal.aborted) {
      const index = next++
      const finished = await advance(index).catch((error: unknown) => {
        failures.push(isAppError(error) ? aboutItem(error, work, index) : error)
      })
      if (!finished) return
      done++
    }
  }

  await Promise.all(Array.from({ length: Math.min(work.concurrency, work.count) }, lane))
  if (failures.length > 0) throw failures[0]
  if (done === work.count) return work.outputsOf(outputs)
  return new Suspension(unfinished)
}

/**
 * The child once it waits or has ended. One read says both that and when it wakes: any worker may claim
 * it at any moment, and a parent that left a running child behind would never hear of its end.
 */
async function atRest(id: string, { drive, crowded, signal }: ParentStep): Promise<Child> {
  for (let pause = 5; ; pause = Math.min(pause * 1.3, 250)) {
    await drive(id)
    const child = await db().run.findUniqueOrThrow({ where: { id }, select: CHILD })
    const leftToPause = child.leaseId === null && crowded?.()
    const busy = child.status === 'queued' || (child.status === 'running' && !leftToPause)
    if (!busy || signal.aborted) return child
    await sleep(pause)
  }
}

function hasFailed({ status }: { status: string }): boolean {
  return status === 'failed' || status === 'cancelled'
}

/** All of a step's children run the revision that the first one got. */
async function creator(
  work: ChildrenWork,
  step: ParentStep,
  started: number,
  first: Child | undefined,
): Promise<(startKey: string, index: number) => Promise<string>> {
  const inputOf = work.inputs()
  const workflowId = first?.workflowId ?? (await calledWorkflowId(work.workflowId))
  const pinned = first?.revision
  const parent = await db().run.findUniqueOrThrow({
    where: { id: step.runId },
    select: { rootId: true, depth: true, purpose: true, startedByName: true },
  })
  const rootId = parent.rootId ?? step.runId
  if (parent.depth >= LIMITS.childRunDepth) {
    throw new AppError('too-deep', {
      en: `Workflows may call each other ${LIMITS.childRunDepth} levels deep, and no deeper.`,
      zh: `工作流之间的调用最多嵌套 ${LIMITS.childRunDepth} 层。`,
    })
  }
  const total = (await db().run.count({ where: { rootId } })) + work.count - started
  if (total > LIMITS.childRuns) {
    throw new AppError('too-many-runs', {
      en: `This would make ${total} child runs; the limit is ${LIMITS.childRuns}.`,
      zh: `这将产生 ${total} 个子运行，上限为 ${LIMITS.childRuns} 个。`,
    })
  }
  const { revision, definition } =
    pinned === undefined
      ? await getPublished(workflowId)
      : { revision: pinned, definition: await definitionAt(workflowId, pinned) }
  const shared = {
    workflowId,
    revision,
    rootId,
    depth: parent.depth + 1,
    purpose: parent.purpose,
    startedByName: parent.startedByName,
    parentId: step.runId,
    parentNodeId: step.nodeId,
    parentPass: step.pass,
    parentTry: step.try,
  }
  return (startKey, index) => {
    const input = inputOf(index)
    checkInput(definition, input)
    const data = { ...shared, startKey, inputJson: storableInput(input) }
    return db().$transaction(async (tx) => {
      const { questionsClosed } = await lockParent(tx, step)
      const create = { ...data, questionsClosed }
      return (await tx.run.upsert({ where: { startKey }, create, update: {}, select: { id: true } })).id
    })
  }
}

/** A child is started or retried under its parent's lock, so that a cancel or "stop waiting" cannot miss it. */
async function lockParent(tx: Transaction, { runId }: ParentStep): Promise<{ questionsClosed: boolean }> {
  requireActive(await lockRun(tx, runId))
  return tx.run.findUniqueOrThrow({ where: { id: runId }, select: { questionsClosed: true } })
}

function retryChild(id: string, step: ParentStep): Promise<void> {
  return db().$transaction(async (tx) => {
    const { questionsClosed } = await lockParent(tx, step)
    const { count } = await tx.run.updateMany({
      where: { id, parentTry: { lt: step.try } },
      data: { parentTry: step.try, ...(questionsClosed && { questionsClosed }) },
    })
    if (count > 0) await reopenRun(tx, ENGINE, id)
  })
}

async function childFailure(child: Child): Promise<AppError> {
  const error = storedRun.error.read(child.errorJson)
  if (!error) return new AppError('child-cancelled', { en: 'Its run was cancelled.', zh: '其运行已被取消。' })
  const { code, nodeId, messageI18n: cause } = error
  const node = (await definitionAt(child.workflowId, child.revision)).nodes.find(({ id }) => id === nodeId)
  const name = nodeId && titleOf(node ?? {}, nodeId)
  return new AppError(
    code as ErrorCode,
    name ? { en: `“${name.en}” failed: ${cause.en}`, zh: `“${name.zh}”失败：${cause.zh}` } : cause,
    { kind: 'invalid' },
  )
}

function aboutItem({ kind, code, phrase }: AppError, { count }: ChildrenWork, index: number): AppError {
  const place =
    count > 1
      ? { en: `In item ${index + 1} of ${count}`, zh: `第 ${index + 1} 项（共 ${count} 项）` }
      : { en: 'In the child workflow', zh: '子工作流' }
  return new AppError(code, { en: `${place.en}: ${phrase.en}`, zh: `${place.zh}：${phrase.zh}` }, { kind })
}

function tooMuchOutput(): AppError {
  const limit = formatBytes(LIMITS.stepOutputBytes)
  return new AppError('output-too-large', {
    en: `The results are over the limit of ${limit}.`,
    zh: `结果超过 ${limit} 的上限。`,
  })
}
