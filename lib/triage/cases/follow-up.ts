import type { JsonObject } from '@/lib/base/json'
import { storedQuestion, withdrawQuestions } from '@/lib/engine/questions/store'
import type { Transaction } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import type { Host } from '@/lib/triage/rules/case'
import { followAddresses } from '@/lib/triage/rules/hosts/corrected-address'
import type { Judge } from '@/lib/triage/rules/hosts/host-checks'
import { applyAnswer } from '@/lib/triage/rules/hosts/host-table'
import { withListedPackages } from '@/lib/triage/rules/hosts/listed-packages'
import { retractAnswer } from '@/lib/triage/rules/hosts/retract-answer'
import { affectedIn, judgedAlone } from '@/lib/triage/rules/verdict/facts'
import type { Form } from '@/lib/workflow/form'
import { buildGraph } from '@/lib/workflow/graph'
import { movePlacedRows } from './all-tables'
import { requireJustification } from './denied-hits'
import {
  nodeIdsOf,
  openQuestions,
  type PartQuestion,
  readPart,
  readParts,
  type StoredPart,
} from './part-questions'
import { hasTriage, markChanged, nameOfPart, type PartKey, updateTable } from './parts'
import { hostAnswer, standingRow } from './questions'

/**
 * Opens the questions that now apply to a part, and withdraws the unanswered ones that no longer do.
 * Only a caller that `wakes` the run afterwards may have one withdrawn that a step waits for.
 */
export function followUp(tx: Transaction, key: PartKey, options: { wakes?: boolean } = {}): Promise<void> {
  return followUpParts(tx, [key], options)
}

/** As `followUp`, with as few statements for many parts as for one. */
export async function followUpParts(tx: Transaction, keys: PartKey[], { wakes = false } = {}): Promise<void> {
  const [moot, wanted]: [Question[], PartQuestion[]] = [[], []]
  for (const part of await readPlacedParts(tx, keys)) {
    if (affectedIn(part) === 'no') {
      moot.push(...mootRows(part).filter(({ state, sequence }) => wakes || sequence > 0 || state !== 'open'))
    } else {
      const nodeIds = part.unitId === null ? noLongerSkipped(part) : dueFromUnit(part)
      wanted.push(...nodeIds.map((nodeId) => ({ part, nodeId })))
    }
  }
  await withdrawQuestions(tx, moot)
  await openQuestions(tx, wanted)
}

/** A host that was typed into the organisation's table with a unit goes to that unit, which is then read too. */
async function readPlacedParts(tx: Transaction, keys: PartKey[]): Promise<StoredPart[]> {
  const parts = await readParts(tx, keys)
  const typed = parts.filter(({ hosts }) => hosts.some(({ unit, writtenUnit }) => unit && !writtenUnit))
  if (typed.length === 0) return parts
  const all = [...keys]
  for (const { runId } of typed) all.push(...(await movePlacedRows(tx, runId)))
  return readParts(tx, [...new Map(all.map((key) => [nameOfPart(key), key])).values()])
}

/** An answer in a triage changes its part's host table, and which questions apply. */
export async function followUpAnswer(tx: Transaction, question: Question, values: JsonObject): Promise<void> {
  if (!(await hasTriage(tx, question.runId))) return
  const form = storedQuestion.form.read(question.formJson)
  const earlier = { values: storedQuestion.values.read(question.valuesJson), at: question.settledAt }
  if (hostAnswer(form, values).finding === 'no')
    requireJustification(await readPart(tx, question), form, values, { earlier })
  await updateTable(tx, question, (table, judge) => tableAfter(table, form, values, earlier.values, judge))
  if (!form.fields.some(({ type }) => type === 'finding' || type === 'hosts')) return
  await followUp(tx, question, { wakes: true })
  await markChanged(tx, question.runId)
}

/** The engine may skip by an answer that has been corrected since it was given. */
export async function followUpSkips(tx: Transaction, runId: string): Promise<void> {
  const changed = await tx.triage.count({ where: { runId, changedAt: { not: null } } })
  if (changed > 0) await followUp(tx, { runId, unitId: null })
}

/** Assets first, and the rest once they have not ruled the unit out. */
function dueFromUnit(part: StoredPart): string[] {
  const unasked = part.questions.filter(({ nodeId }) => !standingRow(part.rows, nodeId))
  const assets = part.questions.filter(({ topic }) => topic === 'asset')
  const isSettled = assets.every(({ nodeId }) => standingRow(part.rows, nodeId)?.settledAt)
  const isPastAssets = isSettled || affectedIn(part) === 'yes'
  return nodeIdsOf(unasked.filter(({ topic }) => isPastAssets || topic === 'asset'))
}

/** A workflow has its own reasons to skip, so only what lies behind an overtaken answer is opened. */
function noLongerSkipped(part: StoredPart): string[] {
  const { questions, rows } = part
  const overtaken = nodeIdsOf(questions).filter((nodeId) => {
    const asked = questions.filter((question) => question.nodeId === nodeId)
    const routedBy = findingsOf(rows.findLast((row) => row.nodeId === nodeId && row.sequence === 0))
    return asked.some((question, at) => {
      if (!question.answer) return false
      const { finding } = question.answer
      if (finding !== 'no') return finding !== (routedBy[at] ?? 'unknown')
      return question.topic === 'asset' && affectedIn(judgedAlone(part, question)) !== 'no'
    })
  })
  const behind = downstreamOf(part, overtaken)
  const wasWithdrawn = (nodeId: string): boolean => rows.some((row) => row.nodeId === nodeId)
  return nodeIdsOf(
    questions.filter(({ nodeId, skipped }) => skipped && (behind.has(nodeId) || wasWithdrawn(nodeId))),
  )
}

/** What the engine asked stands, unless a "no" that came too late for it would have spared the question. */
function mootRows(part: StoredPart): Question[] {
  const assets = nodeIdsOf(part.questions.filter(({ topic }) => topic === 'asset'))
  const tooLate = assets.filter((nodeId) => (standingRow(part.rows, nodeId)?.sequence ?? 0) > 0)
  const spared = downstreamOf(part, tooLate)
  return nodeIdsOf(part.questions)
    .flatMap((nodeId) => standingRow(part.rows, nodeId) ?? [])
    .filter(({ state, sequence, nodeId }) => state !== 'answered' && (sequence > 0 || spared.has(nodeId)))
}

function findingsOf(row: Question | undefined): unknown[] {
  if (!row) return []
  const values = storedQuestion.values.read(row.valuesJson)
  const fields = storedQuestion.form.read(row.formJson).fields.filter(({ type }) => type === 'finding')
  return fields.map(({ key }) => values?.[key])
}

function downstreamOf({ definition }: StoredPart, nodeIds: string[]): Set<string> {
  if (nodeIds.length === 0) return new Set()
  const { vertices } = buildGraph(definition)
  const next = (id: string): string[] => vertices.get(id)?.outgoing.map(({ to }) => to.id) ?? []
  const reached = new Set(nodeIds.flatMap(next))
  for (const id of reached) for (const each of next(id)) reached.add(each)
  return reached
}

/** The table after an answer that may replace an earlier one. */
export function tableAfter(
  table: Host[],
  form: Form,
  values: JsonObject,
  earlier: JsonObject | null,
  judge: Judge,
): Host[] {
  const answer = withListedPackages(hostAnswer(form, values), judge)
  if (!earlier) return applyAnswer(table, answer, judge)
  const before = withListedPackages(hostAnswer(form, earlier), judge)
  const followed = followAddresses(table, before.rows, answer.rows)
  return applyAnswer(retractAnswer(followed, before, answer), answer, judge)
}
