import { AppError, isAppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { jsonObjectSchema, phraseSchema } from '@/lib/base/schemas'
import { storedQuestion } from '@/lib/engine/questions/store'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { answerParts, checkTable } from '@/lib/triage/cases/answer-parts'
import { requireJustification } from '@/lib/triage/cases/denied-hits'
import { readPart, type StoredPart } from '@/lib/triage/cases/part-questions'
import { hasTriage } from '@/lib/triage/cases/parts'
import { standingRow } from '@/lib/triage/cases/questions'
import type { Form } from '@/lib/workflow/form'

// The organisation may answer before a run has asked. The answer counts for nothing until it has passed every check.

const storedHeld = {
  values: jsonColumn('HeldAnswer.valuesJson', jsonObjectSchema),
  refusal: jsonColumn('HeldAnswer.refusalJson', phraseSchema),
}

export interface HeldAnswer {
  runId: string
  nodeId: string
  by: string
  /** Why it was not stored. `null` while the run has yet to ask. */
  refusal: Phrase | null
}

/** Replaces one that was held for the same question. The caller holds the run's lock. */
export async function holdAnswer(
  tx: Transaction,
  author: Author,
  key: { runId: string; nodeId: string },
  values: JsonObject,
): Promise<void> {
  const data = {
    valuesJson: storedHeld.values.write((await storedMask(tx)).json(values) as JsonObject),
    authorId: author.id,
    authorName: author.name,
    refusalJson: null,
  }
  await tx.heldAnswer.upsert({ where: { runId_nodeId: key }, create: { ...key, ...data }, update: data })
  await audit(tx, author, 'question.answer-held', key.runId, { nodeId: key.nodeId })
}

/** Those that still wait for a busy run, and those that were refused and whose question is still open. */
export async function listHeldAnswers(runIds: string[]): Promise<HeldAnswer[]> {
  const rows = await db().$queryRaw<(Omit<HeldAnswer, 'refusal'> & { refusalJson: string | null })[]>`
    SELECT "runId", "nodeId", "authorName" AS by, "refusalJson" FROM "HeldAnswer" held JOIN "Run" run ON run.id = "runId"
    WHERE run.id = ANY(${runIds}::text[]) AND CASE WHEN "refusalJson" IS NULL THEN status IN ('queued', 'running') ELSE
      EXISTS (SELECT FROM "Question" WHERE "runId" = run.id AND "nodeId" = held."nodeId" AND sequence = 0 AND state = 'open') END`
  return rows.map(({ refusalJson, ...held }) => ({ ...held, refusal: storedHeld.refusal.read(refusalJson) }))
}

/** Stores those whose question the run has now put. The caller is the run's driver. */
export async function applyHeldAnswers(tx: Transaction, runId: string): Promise<void> {
  const waiting = await tx.heldAnswer.findMany({ where: { runId, refusalJson: null } })
  if (waiting.length === 0 || !(await hasTriage(tx, runId))) return
  for (const { nodeId, valuesJson, authorId, authorName } of waiting) {
    const part = await readPart(tx, { runId, unitId: null })
    const question = standingRow(part.rows, nodeId)
    if (!question) continue
    const [author, values] = [{ id: authorId, name: authorName }, storedHeld.values.read(valuesJson)]
    const outcome =
      (await findUnseenMatch(tx, part, storedQuestion.form.read(question.formJson), values)) ??
      (await answerParts(tx, { author }, [{ runId, unitId: null, answers: [{ nodeId, values }] }])).get(runId)
    const where = { runId, nodeId }
    if (isAppError(outcome)) {
      await tx.heldAnswer.updateMany({
        where,
        data: { refusalJson: storedHeld.refusal.write(outcome.phrase) },
      })
      await audit(tx, author, 'question.answer-refused', runId, { nodeId, code: outcome.code })
    } else await tx.heldAnswer.deleteMany({ where })
  }
}

/** A justification that was written before matching says nothing of what matching then found. */
async function findUnseenMatch(
  tx: Transaction,
  part: StoredPart,
  form: Form,
  { justification, ...values }: JsonObject,
): Promise<AppError | null> {
  if (!justification) return null
  try {
    await checkTable(tx, part, form, values)
    if (form.topic === 'asset') requireJustification(part, form, values)
    return null
  } catch (error) {
    if (!isAppError(error)) throw error
    return new AppError(error.code, {
      en: `The answer was given before the inventories were matched. ${error.phrase.en}`,
      zh: `该回答早于台账比对。${error.phrase.zh}`,
    })
  }
}
