'use server'

import { z } from 'zod'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { pinningOps } from '@/components/workflow/canvas/layout'
import { plainLine } from '@/lib/base/fields'
import { parseJson } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { brokenTriggers } from '@/lib/engine/library/broken-triggers'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { definitionAt, publishWorkflow } from '@/lib/engine/library/workflows'
import { answerQuestion } from '@/lib/engine/runs/answers'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { startTestRun, type Trial, tryNode } from '@/lib/engine/runs/trials'
import { currentSetup } from '@/lib/engine/tools/setup'
import type { Problem } from '@/lib/workflow/validate/problem'
import type { Setup } from '@/lib/workflow/validate/setup'

// None of these draws the page again, which would send the whole workflow back.

const WAIT_SECONDS = 1
const revisionSchema = z.int32()
const objectSchema = z.record(z.string(), z.unknown())

export async function editAction(
  workflowId: string,
  editJson: string,
): Promise<Outcome<{ revision: number }>> {
  return asRole('editor', async (actor) => {
    const id = parseWith(plainLine, workflowId)
    const edit = parseWith(objectSchema, parseJson(parseWith(z.string(), editJson), 'The edit'))
    if (edit.ops === 'layout')
      edit.ops = pinningOps(await definitionAt(id, parseWith(revisionSchema, edit.baseRevision)))
    const { revision } = await editWorkflow(actor, id, edit, undefined, {
      overrides: edit.overrides === true,
    })
    return { revision }
  })
}

export async function readSetupAction(): Promise<Outcome<Setup>> {
  return asRole('editor', currentSetup)
}

export async function checkTriggersAction(workflowId: string, revision: number): Promise<Outcome<Problem[]>> {
  return asRole('editor', () =>
    brokenTriggers(parseWith(plainLine, workflowId), parseWith(revisionSchema, revision)),
  )
}

export async function publishAction(workflowId: string, revision: number): Promise<Outcome> {
  return asRole('editor', async (actor) => {
    await publishWorkflow(actor, parseWith(plainLine, workflowId), parseWith(revisionSchema, revision))
  })
}

export async function startTestAction(
  workflowId: string,
  revision: number,
  input: unknown,
): Promise<Outcome<string>> {
  return asRole('editor', (actor) => startTestRun(actor, { workflowId, revision, input }))
}

export async function cancelTestAction(runId: string): Promise<Outcome> {
  return asRole('editor', (actor) => cancelRun(actor, parseWith(plainLine, runId)))
}

export async function answerTestAction(questionId: string, values: unknown): Promise<Outcome> {
  return asRole('editor', async (actor) =>
    waitForRun(await answerQuestion(actor, parseWith(plainLine, questionId), values), WAIT_SECONDS),
  )
}

export async function tryNodeAction(workflowId: string, trial: object): Promise<Outcome<Trial>> {
  return asRole('editor', (actor) => tryNode(actor, { ...trial, workflowId }))
}
