import { isAppError } from '@/lib/base/errors'
import { groupBy } from '@/lib/base/groups'
import type { JsonObject } from '@/lib/base/json'
import { definitionAt } from '@/lib/engine/library/workflows'
import { askQuestion, askQuestions, storedQuestion } from '@/lib/engine/questions/store'
import { storedRun, storedStep } from '@/lib/engine/runs/columns'
import { withGroupId } from '@/lib/platform/accounts/assignees'
import type { Transaction } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import type { FindingQuestion, PinnedSearch } from '@/lib/triage/rules/case'
import { findCentralHits } from '@/lib/triage/rules/searches/central-hits'
import { TRIAGE_ASK } from '@/lib/triage/rules/workflow/topics'
import type { Definition } from '@/lib/workflow/definition'
import { buildForm, type Form } from '@/lib/workflow/form'
import type { NodeOf } from '@/lib/workflow/vocabulary'
import { readSearches } from './columns'
import { nameOfPart, type PartKey, type Table, weighTables } from './parts'
import { findingQuestions, standingRow, unitQuestions } from './questions'

// The questions of one part, and how one is put that no step waits for.

export interface StoredPart extends PartKey, Pick<Table, 'hosts' | 'judge'> {
  definition: Definition
  /** Its history included, oldest first. */
  rows: Question[]
  questions: FindingQuestion[]
  searches?: PinnedSearch[]
  centralHits?: PinnedSearch[]
  /** In a unit's part, the organisation's searches. They are whole, so the unit is never shown them. */
  central?: PinnedSearch[]
}

export async function readPart(tx: Transaction, key: PartKey): Promise<StoredPart> {
  const [part] = await readParts(tx, [key])
  return part as StoredPart
}

/** In the order of `keys`, with as few statements as for one. */
export async function readParts(tx: Transaction, keys: PartKey[]): Promise<StoredPart[]> {
  if (keys.length === 0) return []
  const tables = await weighTables(tx, keys)
  const runIds = [...new Set(keys.map(({ runId }) => runId))]
  const own = keys.filter(({ unitId }) => unitId === null).map(({ runId }) => runId)
  const unitIds = [...new Set(keys.flatMap(({ unitId }) => unitId ?? []))]
  const definitions = await readDefinitions(tx, runIds)
  const where = {
    OR: [
      { runId: { in: own }, unitId: null },
      { runId: { in: runIds }, unitId: { in: unitIds } },
    ],
  }
  const asked = await tx.question.findMany({ where, orderBy: { id: 'asc' } })
  const searches = groupBy(
    await tx.search.findMany({
      where: { runId: { in: runIds }, endedAt: null, OR: [{ unitId: null }, { unitId: { in: unitIds } }] },
      omit: { hitsJson: true },
    }),
    nameOfPart,
  )
  const searchesOf = (key: PartKey): Pick<StoredPart, 'searches'> =>
    readSearches(searches.get(nameOfPart(key)) ?? [], key.unitId)
  const ofRuns = new Map(runIds.map((runId) => [runId, searchesOf({ runId, unitId: null })]))
  const steps =
    own.length === 0
      ? []
      : await tx.step.findMany({
          where: { runId: { in: own } },
          select: { runId: true, nodeId: true, status: true },
          orderBy: { position: 'asc' },
        })
  const rowsOfParts = new Map(keys.map((key) => [nameOfPart(key), [] as Question[]]))
  for (const row of asked) rowsOfParts.get(nameOfPart(row))?.push(row)
  return keys.map(({ runId, unitId }, at) => {
    const { hosts, judge } = tables[at] as Table
    const definition = definitions.get(runId) as Definition
    const rows = rowsOfParts.get(nameOfPart({ runId, unitId })) ?? []
    const pinned = unitId === null ? ofRuns.get(runId) : searchesOf({ runId, unitId })
    const central = unitId === null ? undefined : ofRuns.get(runId)?.searches
    const searched = { ...pinned, ...findCentralHits(central, { hosts, ...pinned }) }
    const questions =
      unitId === null
        ? findingQuestions(
            definition,
            rows,
            steps.filter((step) => step.runId === runId),
          )
        : unitQuestions(definition, rows, { hosts, ...searched })
    return { runId, unitId, definition, rows, hosts, judge, questions, central, ...searched }
  })
}

/** By run. Runs of one revision share a copy. */
export async function readDefinitions(tx: Transaction, runIds: string[]): Promise<Map<string, Definition>> {
  const runs = await tx.run.findMany({
    where: { id: { in: runIds } },
    select: { id: true, workflowId: true, revision: true },
  })
  const [ofRevisions, ofRuns] = [new Map<string, Definition>(), new Map<string, Definition>()]
  for (const { id, workflowId, revision } of runs) {
    const key = `${revision} ${workflowId}`
    const definition = ofRevisions.get(key) ?? (await definitionAt(workflowId, revision, tx))
    ofRevisions.set(key, definition)
    ofRuns.set(id, definition)
  }
  return ofRuns
}

export function nodeIdsOf(questions: FindingQuestion[]): string[] {
  return [...new Set(questions.map(({ nodeId }) => nodeId))]
}

/** The question as it was put to this part, or as it would be now. */
export async function formFor(tx: Transaction, part: StoredPart, nodeId: string): Promise<Form> {
  const row = standingRow(part.rows, nodeId)
  if (row) return storedQuestion.form.read(row.formJson)
  const node = askNode(part.definition, nodeId)
  if (!hasTemplates(node)) return buildForm(node, null)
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

function hasTemplates(node: unknown): boolean {
  return /\{[{%]/.test(JSON.stringify(node))
}

export interface PartQuestion {
  part: StoredPart
  nodeId: string
}

export async function openQuestion(tx: Transaction, part: StoredPart, nodeId: string): Promise<Question> {
  const [question] = await draftQuestions(tx, [{ part, nodeId }])
  return askQuestion(tx, question as DraftQuestion)
}

export async function openQuestions(tx: Transaction, wanted: PartQuestion[]): Promise<void> {
  await askQuestions(tx, await draftQuestions(tx, wanted))
}

type DraftQuestion = Pick<Question, 'runId' | 'unitId' | 'nodeId' | 'formJson' | 'assignee' | 'dueAt'>

async function draftQuestions(tx: Transaction, wanted: PartQuestion[]): Promise<DraftQuestion[]> {
  const units = await readUnitAddresses(
    tx,
    wanted.map(({ part }) => part),
  )
  // A form with no template is the same for every unit.
  const shared = new Map<unknown, string>()
  const drafts: DraftQuestion[] = []
  for (const { part, nodeId } of wanted) {
    const node = part.definition.nodes.find(({ id }) => id === nodeId)
    const formJson = shared.get(node) ?? storedQuestion.form.write(await formFor(tx, part, nodeId))
    if (!shared.has(node) && !hasTemplates(node)) shared.set(node, formJson)
    const address = units.get(nameOfPart(part)) ?? {
      assignee: await readOwnAssignee(tx, part.definition, nodeId),
      dueAt: null,
    }
    drafts.push({ runId: part.runId, unitId: part.unitId, nodeId, formJson, ...address })
  }
  return drafts
}

async function readUnitAddresses(
  tx: Transaction,
  parts: PartKey[],
): Promise<Map<string, Pick<Question, 'assignee' | 'dueAt'>>> {
  const unitIds = [...new Set(parts.flatMap(({ unitId }) => unitId ?? []))]
  if (unitIds.length === 0) return new Map()
  const rows = await tx.$queryRaw<(PartKey & Pick<Question, 'assignee' | 'dueAt'>)[]>`
    SELECT "runId", "unitId", assignee, "dueAt" FROM "TriageUnit" JOIN "Unit" ON id = "unitId"
    WHERE "runId" = ANY(${[...new Set(parts.map(({ runId }) => runId))]}::text[]) AND id = ANY(${unitIds}::text[])`
  return new Map(rows.map(({ assignee, dueAt, ...part }) => [nameOfPart(part), { assignee, dueAt }]))
}

/** Whom the workflow names for one of the organisation's own questions. */
export function readOwnAssignee(
  tx: Transaction,
  definition: Definition,
  nodeId: string,
): Promise<string | null> {
  return withGroupId(tx, askNode(definition, nodeId).assignee?.trim().toLowerCase() || null)
}
