import { AppError, isAppError } from '@/lib/base/errors'
import { type JsonObject, jsonEqual } from '@/lib/base/json'
import { requireAttachments } from '@/lib/engine/questions/attachments'
import { storedQuestion, writeAnswers } from '@/lib/engine/questions/store'
import { attachmentIds, noLongerOpen } from '@/lib/engine/runs/answers'
import type { Author } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import type { Question } from '@/lib/platform/db/generated/client'
import { inPool, SHORT_TEXT } from '@/lib/platform/pool/pool'
import type { Mask } from '@/lib/platform/secrets/mask'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import type { Host } from '@/lib/triage/rules/case'
import { admitHosts } from '@/lib/triage/rules/hosts/host-checks'
import { readAnswer } from '@/lib/workflow/answer'
import type { Form } from '@/lib/workflow/form'
import { requireJustification } from './denied-hits'
import { followUpParts, tableAfter } from './follow-up'
import { readParts, type StoredPart } from './part-questions'
import { markChanged, type PartKey, readTable, updateTable } from './parts'
import { standingRow } from './questions'
import { requireReason } from './withdrawals'

// Answers in many triages at once, with the checks and the consequences of a single one. Each round stores one
// answer of every part, so the number of statements follows the questions and not the flaws.

export interface NodeAnswer {
  nodeId: string
  values: unknown
}

export interface PartAnswers extends PartKey {
  /** In order, since one may open the next one's question. */
  answers: NodeAnswer[]
}

export interface Answerer {
  author: Author
  /** It may replace an answer that stands. */
  corrects?: boolean
  /** The words are those of an earlier triage, so they account for no hit in this one. */
  isRecalled?: boolean
  /** Throws if the question is not theirs to answer. */
  admit?(question: Question): void
  /** Takes or refuses an answer to a question that has not been put. Without it, that is refused. */
  hold?(part: StoredPart, answer: NodeAnswer): Promise<void>
}

/** From the least to the most notable. A part has the most notable of its answers'. */
const OUTCOMES = ['unchanged', 'held', 'answered', 'corrected'] as const
export type Outcome = (typeof OUTCOMES)[number]

interface Accepted {
  question: Question
  values: JsonObject
  part: StoredPart
  hosts: Host[]
}

/**
 * By run, what became of each part's answers. Those of one part are stored all or none. The caller holds the
 * runs' locks, and wakes those whose own part was answered.
 */
export async function answerParts(
  tx: Transaction,
  answerer: Answerer,
  parts: PartAnswers[],
): Promise<Map<string, Outcome | AppError>> {
  const refusals = new Map<string, AppError>()
  const mask = await storedMask(tx)
  const rounds = Math.max(0, ...parts.map(({ answers }) => answers.length))
  if (rounds > 1) await tx.$executeRaw`SAVEPOINT answers`
  // Hits on a host that these very answers add were not shown with a field to justify them. They become a conflict.
  const shown = new Map<string, StoredPart['centralHits']>()
  let outcomes = new Map<string, Outcome>()
  for (let round = 0; round < rounds; round++) {
    const due = parts.filter(({ runId, answers }) => !refusals.has(runId) && answers[round])
    const accepted: Accepted[] = []
    for (const [at, read] of (await readParts(tx, due)).entries()) {
      if (round === 0) shown.set(read.runId, read.centralHits)
      const part = { ...read, centralHits: shown.get(read.runId) }
      try {
        const taken = await checkAnswer(tx, answerer, mask, part, due[at]?.answers[round] as NodeAnswer)
        if (typeof taken !== 'string') accepted.push(taken)
        const [before = 'unchanged', now] = [outcomes.get(part.runId), nameOutcome(taken)]
        outcomes.set(part.runId, OUTCOMES.indexOf(now) > OUTCOMES.indexOf(before) ? now : before)
      } catch (error) {
        if (!isAppError(error)) throw error
        refusals.set(part.runId, error)
      }
    }
    if (round > 0 && due.some(({ runId }) => refusals.has(runId))) {
      // That part's earlier answers must go too, so all begin again without it.
      await tx.$executeRaw`ROLLBACK TO SAVEPOINT answers`
      outcomes = new Map()
      round = -1
    } else await store(tx, answerer.author, accepted)
  }
  const changed = [...outcomes].filter(([, outcome]) => outcome === 'answered' || outcome === 'corrected')
  await markChanged(tx, ...changed.map(([runId]) => runId))
  return new Map<string, Outcome | AppError>([...outcomes, ...refusals])
}

function nameOutcome(taken: Accepted | Outcome): Outcome {
  if (typeof taken === 'string') return taken
  return taken.question.state === 'answered' ? 'corrected' : 'answered'
}

async function checkAnswer(
  tx: Transaction,
  { corrects, isRecalled, admit, hold }: Answerer,
  mask: Mask,
  part: StoredPart,
  answer: NodeAnswer,
): Promise<Accepted | 'unchanged' | 'held'> {
  const question = standingRow(part.rows, answer.nodeId)
  if (!question) {
    if (!hold) throw notAsked()
    await hold(part, answer)
    return 'held'
  }
  const form = storedQuestion.form.read(question.formJson)
  const values = mask.json(await readValues(tx, part.runId, form, answer.values)) as JsonObject
  const earlier = storedQuestion.values.read(question.valuesJson)
  if (jsonEqual(earlier, values)) return 'unchanged'
  admit?.(question)
  if (earlier && !corrects) throw noLongerOpen(question)
  requireReason(part.questions, question, values)
  requireJustification(part, form, values, {
    earlier: { values: earlier, at: question.settledAt },
    isUnseen: isRecalled,
  })
  return { question, values, part, hosts: await checkTable(tx, part, form, values, earlier) }
}

export async function readValues(
  tx: Transaction,
  runId: string,
  form: Form,
  input: unknown,
): Promise<JsonObject> {
  const isLong = (JSON.stringify(input)?.length ?? 0) > SHORT_TEXT
  const values = isLong ? await inPool('readAnswer', [form, input]) : readAnswer(form, input)
  await requireAttachments(tx, runId, attachmentIds(form, values))
  return values
}

/** The part's table after an answer, which is refused if the table disproves it. */
export async function checkTable(
  tx: Transaction,
  part: StoredPart,
  form: Form,
  values: JsonObject,
  earlier: JsonObject | null = null,
): Promise<Host[]> {
  const hosts = tableAfter(part.hosts, form, values, earlier, part.judge)
  if (!jsonEqual(part.hosts, hosts)) admitHosts(part.hosts, hosts, (await readTable(tx, part)).rules)
  return hosts
}

async function store(tx: Transaction, author: Author, accepted: Accepted[]): Promise<void> {
  await writeAnswers(tx, author, accepted)
  for (const { part, hosts } of accepted)
    if (!jsonEqual(part.hosts, hosts)) await updateTable(tx, part, () => hosts)
  const parts = accepted.map(({ part }) => part)
  await followUpParts(tx, parts, { wakes: true })
}

export function notAsked(): AppError {
  return new AppError('not-asked', {
    en: 'That question is not being asked. It does not apply, or it follows one that has no answer yet.',
    zh: '当前未提出该问题：它不适用，或须先回答前面的问题。',
  })
}
