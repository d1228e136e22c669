'use server'

import { z } from 'zod'
import { asRole, perform } from '@/app/_shared/action'
import { RUNS } from '@/app/api/_operations/runs'
import { EDITING, TRIALS, WORKFLOWS } from '@/app/api/_operations/workflows'
import type { Outcome } from '@/components/ui/outcome'
import { pinningOps } from '@/components/workflow/canvas/layout'
import { plainLine } from '@/lib/base/fields'
import { parseJson } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { brokenTriggers } from '@/lib/engine/library/broken-triggers'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { definitionAt } from '@/lib/engine/library/workflows'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import type { Trial } from '@/lib/engine/runs/trials'
import { currentSetup } from '@/lib/engine/tools/setup'
import type { Problem } from '@/lib/workflow/validate/problem'
import type { Setup } from '@/lib/workflow/validate/setup'

// None of these draws the page again, which would send the whole workflow back.

const WAIT_SECONDS = 1
const revisionSchema = z.int32()
const objectSchema = z.record(z.string(), z.unknown())

/** Not the API's edit: the editor has merged others' changes itself, and works out the problems itself. */
export async function editAction(
  workflowId: string,
  editJson: string,
): Promise<Outcome<{ revision: number }>> {
  return asRole(EDITING.editWorkflow.access, async (actor) => {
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

export async function publishAction(id: string, revision: number): Promise<Outcome> {
  return perform(WORKFLOWS.publishWorkflow, { id, body: { revision } }, () => {})
}

export async function startTestAction(
  id: string,
  revision: number,
  input: unknown,
): Promise<Outcome<string>> {
  return perform(TRIALS.startTestRun, { id, body: { revision, input } })
}

export async function cancelTestAction(id: string): Promise<Outcome> {
  return perform(RUNS.cancelRun, { id })
}

export async function answerTestAction(id: string, values: unknown): Promise<Outcome> {
  return perform(RUNS.answerQuestion, { id, body: { values } }, (runId) => waitForRun(runId, WAIT_SECONDS))
}

export async function tryNodeAction(id: string, body: unknown): Promise<Outcome<Trial>> {
  return perform(TRIALS.tryNode, { id, body })
}
