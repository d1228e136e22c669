import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import type { FieldFault } from '@/lib/base/field-faults'
import { optional, plainLine } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { requireAssignee } from '@/lib/engine/runs/answers'
import { wake } from '@/lib/engine/runs/lineage'
import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import type { Author } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import {
  type Answerer,
  answerParts,
  checkTable,
  type NodeAnswer,
  notAsked,
  type Outcome,
  type PartAnswers,
  readValues,
} from '@/lib/triage/cases/answer-parts'
import { requireJustification } from '@/lib/triage/cases/denied-hits'
import { formFor, readDefinitions, readOwnAssignee, type StoredPart } from '@/lib/triage/cases/part-questions'
import { requireAmendable, unitNotInTriage } from '@/lib/triage/cases/parts'
import { listAsks, standingRow } from '@/lib/triage/cases/questions'
import { affectedIn } from '@/lib/triage/rules/verdict/facts'
import type { Definition } from '@/lib/workflow/definition'
import type { Form } from '@/lib/workflow/form'
import { holdAnswer } from './held-answers'
import { getTerms, type NoticeRun, withNoticeRuns } from './notice-runs'

const flawAnswerSchema = z.object({
  runId: z.string().describe('The run of the flaw.'),
  question: plainLine.default('asset').describe('A topic, such as `exposure`, or the id of a node.'),
  values: z.record(z.string(), z.unknown()),
})
type FlawAnswer = z.output<typeof flawAnswerSchema>

export const flawAnswersSchema = z
  .array(flawAnswerSchema)
  .min(1)
  .max(NOTICE_LIMITS.flaws * 20)

export const respondentSchema = z.object({ name: plainLine, phone: optional(plainLine) })

export const answersSchema = z.object({
  unitId: optional(plainLine).describe('Left out, the answers are the organisation’s own.'),
  answers: flawAnswersSchema,
  correct: z.boolean().default(false).describe('Replaces answers that stand.'),
  respondent: respondentSchema.optional().describe('Who answered for the unit.'),
  preview: z.boolean().default(false).describe('Stores nothing.'),
})

const NOT_YET_PUT = { unitId: null, state: 'open', answeredByName: null, settledAt: null } as const

export interface AnsweredFlaw {
  runId: string
  /** `held`: it is checked and stored once the run asks. */
  outcome: Outcome | 'refused'
  error: { code: ErrorCode; message: Phrase; fields?: FieldFault[] } | null
}

/** Who answers, and which questions they may. */
export interface Responder {
  author: Author
  admit(question: Pick<Question, keyof typeof NOT_YET_PUT | 'assignee'>): void
}

/** Answers many flaws for one part, each with the checks of a single answer. A flaw that is refused stops no other. */
export async function answerFlaws(
  actor: Actor,
  noticeId: string,
  input: unknown,
): Promise<{ flaws: AnsweredFlaw[] }> {
  requireRole(actor, 'analyst')
  return recordFlawAnswers(respondAs(actor), noticeId, parseWith(answersSchema, input))
}

export function respondAs(actor: Actor): Responder {
  return {
    author: actor,
    admit: (question) => requireAssignee(actor, { ...question, run: { purpose: 'real' } }),
  }
}

/** The organisation's own later questions are put by its run, so answers to those are held until then. */
export function createAnswerer(tx: Transaction, responder: Responder, unitId: string | null): Answerer {
  return {
    ...responder,
    ...(unitId === null && { hold: (part, answer) => holdNext(tx, responder, part, answer) }),
  }
}

/** As `answerFlaws`, for a caller that has its own way to know who may answer. */
export async function recordFlawAnswers(
  responder: Responder,
  noticeId: string,
  { unitId, answers, correct, respondent, preview }: z.output<typeof answersSchema>,
): Promise<{ flaws: AnsweredFlaw[] }> {
  await getTerms(db(), noticeId)
  const runIds = [...new Set(answers.map(({ runId }) => runId))]
  const outcomes = await withNoticeRuns(noticeId, async (tx, runs) => {
    if (preview) await tx.$executeRaw`SAVEPOINT preview`
    const { parts, settled } = await sortAnswers(tx, responder, runs, unitId, answers)
    const answerer = { ...createAnswerer(tx, responder, unitId), corrects: correct }
    const all = new Map([...settled, ...(await answerParts(tx, answerer, parts))])
    const stored = runIds.filter((runId) => ['answered', 'corrected'].includes(all.get(runId) as string))
    if (preview) await tx.$executeRaw`ROLLBACK TO SAVEPOINT preview`
    else if (unitId === null) for (const runId of stored) await wake(tx, { ids: [runId] })
    else if (respondent && stored.length > 0) {
      const data = { respondentName: respondent.name, respondentPhone: respondent.phone }
      await tx.noticeUnit.updateMany({ where: { noticeId, unitId }, data })
    }
    return all
  })
  return { flaws: runIds.map((runId) => describeOutcome(runId, outcomes.get(runId) as Outcome | AppError)) }
}

function describeOutcome(runId: string, outcome: Outcome | AppError): AnsweredFlaw {
  if (!isAppError(outcome)) return { runId, outcome, error: null }
  const { code, phrase: message, fields } = outcome
  return { runId, outcome: 'refused', error: { code, message, ...(fields && { fields }) } }
}

/** Gives the parts that can be answered now. The other flaws are settled here, as refused or held. */
async function sortAnswers(
  tx: Transaction,
  responder: Responder,
  runs: NoticeRun[],
  unitId: string | null,
  answers: FlawAnswer[],
): Promise<{ parts: PartAnswers[]; settled: Map<string, Outcome | AppError> }> {
  const ids = runs.map(({ runId }) => runId)
  const definitions = await readDefinitions(tx, ids)
  const where = { runId: { in: ids }, unitId: unitId ?? '', removalJson: null }
  const sent = unitId === null ? [] : await tx.triageUnit.findMany({ where, select: { runId: true } })
  const [parts, settled] = [[] as PartAnswers[], new Map<string, Outcome | AppError>()]
  for (const runId of new Set(answers.map((answer) => answer.runId))) {
    try {
      const [run, definition] = [runs.find((each) => each.runId === runId), definitions.get(runId)]
      if (!run || !definition) throw flawNotFound()
      requireAmendable(run.status)
      if (unitId !== null && !sent.some((part) => part.runId === runId)) throw unitNotInTriage(unitId)
      const given = answers
        .filter((each) => each.runId === runId)
        .flatMap((each) => findNodes(definition, each))
      if (run.ready || unitId !== null) parts.push({ runId, unitId, answers: given })
      else {
        await holdAll(tx, responder, runId, definition, given)
        settled.set(runId, 'held')
      }
    } catch (error) {
      if (!isAppError(error)) throw error
      settled.set(runId, error)
    }
  }
  return { parts, settled }
}

/** Several questions may share a topic, and then each gets the answer. */
function findNodes(
  definition: Definition,
  { question, values }: FlawAnswer,
): (NodeAnswer & { form: Form })[] {
  const asks = listAsks(definition).flatMap(({ node, unfilled: form }) => {
    const finding = form?.fields.find(({ type }) => type === 'finding')
    return form && finding ? { nodeId: node.id, form, values: underKey(values, finding.key) } : []
  })
  const named = asks.filter(({ nodeId }) => nodeId === question)
  const found = named.length > 0 ? named : asks.filter(({ form }) => form.topic === question)
  if (found.length > 0) return found
  throw new AppError('not-a-finding', {
    en: `This flaw’s workflow has no question “${question}” with a finding.`,
    zh: `该漏洞的工作流中没有含核查结论的问题“${question}”。`,
  })
}

/** An editor may have given the finding another key, which whoever answers many flaws cannot know. */
function underKey(values: JsonObject, key: string): JsonObject {
  const { finding, ...rest } = values
  return key in values || finding === undefined ? values : { [key]: finding, ...rest }
}

/** For a run that is still queued or looking up. What can be checked without its hosts is checked now. */
async function holdAll(
  tx: Transaction,
  { author, admit }: Responder,
  runId: string,
  definition: Definition,
  answers: (NodeAnswer & { form: Form })[],
): Promise<void> {
  const checked: [string, JsonObject][] = []
  for (const { nodeId, form, values } of answers) {
    admit({ ...NOT_YET_PUT, assignee: await readOwnAssignee(tx, definition, nodeId) })
    checked.push([nodeId, await readValues(tx, runId, form, values)])
  }
  for (const [nodeId, values] of checked) await holdAnswer(tx, author, { runId, nodeId }, values)
}

/** For a question that the run asks next, now that the one on assets has its answer. */
async function holdNext(
  tx: Transaction,
  { author, admit }: Responder,
  part: StoredPart,
  { nodeId, values: input }: NodeAnswer,
): Promise<void> {
  const { runId, definition, questions, rows } = part
  const isSkipped = questions.some((question) => question.nodeId === nodeId && question.skipped)
  const awaitsAssets = questions.some(
    (each) => each.topic === 'asset' && standingRow(rows, each.nodeId)?.state === 'open',
  )
  if (isSkipped || awaitsAssets || affectedIn(part) === 'no') throw notAsked()
  admit({ ...NOT_YET_PUT, assignee: await readOwnAssignee(tx, definition, nodeId) })
  const form = await formFor(tx, part, nodeId)
  const values = await readValues(tx, runId, form, input)
  requireJustification(part, form, values)
  await checkTable(tx, part, form, values)
  await holdAnswer(tx, author, { runId, nodeId }, values)
}

function flawNotFound(): AppError {
  return new AppError('flaw-not-found', {
    en: 'The notice has no flaw with that run, or no longer has.',
    zh: '该通知中没有此漏洞，或它已被移除。',
  })
}
