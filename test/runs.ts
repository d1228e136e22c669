import { answerQuestion } from '@/lib/engine/runs/answers'
import { driveRun } from '@/lib/engine/runs/drive/drive-run'
import { localWorker } from '@/lib/engine/runs/hand-off'
import { startFile } from '@/lib/engine/runs/start-run'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { getRun } from '@/lib/report/runs/get-run'
import { startTriage } from '@/lib/triage/runs/start-triage'
import { workflow } from './workflows'

export function person(role, name = role) {
  return { id: null, name, email: `${name.toLowerCase()}@example.test`, role }
}

export const ANALYST = person('analyst', 'Zhang')

export const ASK = { type: 'ask', prompt: 'Is it so?', fields: [{ key: 'finding', type: 'finding' }] }
export const EFFECT = { type: 'tool', tool_name: 'test.effect' }

/** Queues a run of a workflow in the notation of `workflow()`, and returns its id. */
export function startWorkflow(nodes, edges = [], input = {}) {
  return startFile(COMMAND_LINE, workflow(nodes, edges), input)
}

/** Drives a run until it waits or ends, and returns it. */
export async function drive(runId, callTool?) {
  await driveRun(runId, callTool)
  // Where the test file has a worker, that may have got there first.
  await localWorker()?.driving(runId)
  return getRun(runId)
}

export async function openTriage(text, rest = {}) {
  return drive(await startTriage(ANALYST, { text, ...rest }))
}

export async function questionId(runId, nodeId) {
  return (await db().question.findFirstOrThrow({ where: { runId, nodeId }, orderBy: { pass: 'desc' } })).id
}

export async function answer(runId, nodeId, values, actor = ANALYST) {
  return answerQuestion(actor, await questionId(runId, nodeId), values)
}

/** Gives each answer in turn, and drives the run after each. */
export async function answerAll(runId, answers) {
  for (const [nodeId, values] of Object.entries(answers)) {
    await answer(runId, nodeId, values)
    await drive(runId)
  }
  return getRun(runId)
}

export function openQuestions({ questions }) {
  return questions.filter(({ state }) => state === 'open').map(({ nodeId }) => nodeId)
}

export function stepStatuses({ steps }) {
  return Object.fromEntries(steps.map(({ nodeId, status }) => [nodeId, status]))
}

/** A tool that stays busy until the test calls `finish`. `started` gives the context of its call. */
export function heldTool() {
  let start: (context: unknown) => void
  let finish: (result: unknown) => void
  const started = new Promise((resolve) => {
    start = resolve
  })
  const result = new Promise((resolve) => {
    finish = resolve
  })
  const call = (_name, _args, context) => {
    start(context)
    return result
  }
  return { call, started, finish }
}

/** Makes a run's driver look as if it had stopped a while ago. */
export async function expireLease(runId) {
  await db().run.update({ where: { id: runId }, data: { leaseUntil: new Date(0) } })
}

/** Brings forward whatever a run's steps are waiting for: a timer, or the pause before a retry. */
export async function timePasses(runId) {
  const wakeAt = new Date(0)
  await db().run.update({ where: { id: runId }, data: { wakeAt } })
  for (const { nodeId, pass, triesJson } of await db().step.findMany({
    where: { runId, wakeAt: { not: null } },
  })) {
    const tries =
      triesJson && JSON.stringify(JSON.parse(triesJson).map((each) => ({ ...each, retryAt: wakeAt })))
    await db().step.updateMany({ where: { runId, nodeId, pass }, data: { wakeAt, triesJson: tries } })
  }
}

/** Stores the next revision of a workflow, as an editor's change would. */
export async function storeRevision(workflowId, definition) {
  const { revision } = await db().workflow.update({
    where: { id: workflowId },
    data: { revision: { increment: 1 } },
  })
  await db().workflowRevision.create({
    data: { workflowId, revision, definitionJson: JSON.stringify(definition), authorName: 'Editor' },
  })
}

/** Options for `expect.poll`. The time-out only ends a hang. */
export const EVENTUALLY = { timeout: 60_000, interval: 25 }
