import { isAppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { definitionAt } from '@/lib/engine/library/workflows'
import { askQuestion, storedQuestion } from '@/lib/engine/questions/store'
import { storedRun, storedStep } from '@/lib/engine/runs/columns'
import { withGroupId } from '@/lib/platform/accounts/assignees'
import type { Transaction } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import type { FindingQuestion, Host } from '@/lib/triage/rules/case'
import { TRIAGE_ASK } from '@/lib/triage/rules/workflow/topics'
import type { Definition } from '@/lib/workflow/definition'
import { buildForm, type Form } from '@/lib/workflow/form'
import type { NodeOf } from '@/lib/workflow/vocabulary'
import { type PartKey, requireUnit, weighTable } from './parts'
import { findingQuestions, standingRow, unitQuestions } from './questions'

// The questions of one part, and how one is put that no step waits for.

export interface StoredPart extends PartKey {
  definition: Definition
  /** Its history included, oldest first. */
  rows: Question[]
  questions: FindingQuestion[]
  hosts: Host[]
}

export async function readPart(tx: Transaction, { runId, unitId }: PartKey): Promise<StoredPart> {
  const { hosts } = await weighTable(tx, { runId, unitId })
  const run = await tx.run.findUniqueOrThrow({
    where: { id: runId },
    select: { workflowId: true, revision: true },
  })
  const definition = await definitionAt(run.workflowId, run.revision, tx)
  const rows = await tx.question.findMany({ where: { runId, unitId }, orderBy: { id: 'asc' } })
  const part = { runId, unitId, definition, rows, hosts }
  if (unitId !== null) return { ...part, questions: unitQuestions(definition, rows, hosts) }
  const steps = await tx.step.findMany({
    where: { runId },
    select: { nodeId: true, status: true },
    orderBy: { position: 'asc' },
  })
  return { ...part, questions: findingQuestions(definition, rows, steps) }
}

export function nodeIdsOf(questions: FindingQuestion[]): string[] {
  return [...new Set(questions.map(({ nodeId }) => nodeId))]
}

/** The question as it was put to this part, or as it would be now. */
export async function formFor(tx: Transaction, part: StoredPart, nodeId: string): Promise<Form> {
  const row = standingRow(part.rows, nodeId)
  if (row) return storedQuestion.form.read(row.formJson)
  const node = askNode(part.definition, nodeId)
  if (!/\{[{%]/.test(JSON.stringify(node))) return buildForm(node, null)
  try {
    return buildForm(node, await templateValues(tx, part))
  } catch (error) {
    // The run has no such value yet. The question is still worth more than its wording.
    if (isAppError(error)) return buildForm(node, null)
    throw error
  }
}

/** What the run has worked out so far, with this part's answers in place of the organisation's. */
async function templateValues(tx: Transaction, { runId, rows, questions }: StoredPart): Promise<JsonObject> {
  const { inputJson } = await tx.run.findUniqueOrThrow({ where: { id: runId }, select: { inputJson: true } })
  const asked = nodeIdsOf(questions)
  const steps = await tx.step.findMany({
    where: { runId, status: 'succeeded', nodeId: { notIn: asked } },
    select: { outputJson: true },
    orderBy: { resultOrder: 'asc' },
  })
  const answers = asked.map((nodeId) => {
    const values = storedQuestion.values.read(standingRow(rows, nodeId)?.valuesJson)
    return values && { [nodeId]: { state: 'answered', responded: true, values } }
  })
  return Object.assign(
    storedRun.input.read(inputJson),
    ...steps.map(({ outputJson }) => storedStep.output.read(outputJson)),
    ...answers,
  )
}

function askNode({ nodes }: Definition, nodeId: string): NodeOf<'ask'> {
  return { ...TRIAGE_ASK.schema.parse(nodes.find(({ id }) => id === nodeId)), id: nodeId }
}

export async function openQuestion(tx: Transaction, part: StoredPart, nodeId: string): Promise<Question> {
  const { runId, unitId } = part
  const formJson = storedQuestion.form.write(await formFor(tx, part, nodeId))
  return askQuestion(tx, { runId, unitId, nodeId, formJson, ...(await chooseAddressee(tx, part, nodeId)) })
}

async function chooseAddressee(
  tx: Transaction,
  { runId, unitId, definition }: StoredPart,
  nodeId: string,
): Promise<Pick<Question, 'assignee' | 'dueAt'>> {
  if (unitId === null) {
    const written = askNode(definition, nodeId).assignee?.trim().toLowerCase() || null
    return { assignee: await withGroupId(tx, written), dueAt: null }
  }
  const { dueAt } = await requireUnit(tx, runId, unitId)
  const { assignee } = await tx.unit.findUniqueOrThrow({ where: { id: unitId } })
  return { assignee, dueAt }
}
