import { setTimeout as sleep } from 'node:timers/promises'
import { AppError, isAppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import { answerQuestion, closeQuestion } from '@/lib/engine/runs/answers'
import { driveToRest } from '@/lib/engine/runs/drive/drive-run'
import { cancelRun } from '@/lib/engine/runs/end-run'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { getRun, type Run } from '@/lib/report/runs/get-run'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { findCase } from '@/lib/triage/cases/load-case'
import { type Definition, typeOf } from '@/lib/workflow/definition'
import { printProgress } from '../output'
import { askOnTerminal, type Terminal } from './terminal'

interface Options {
  /** Values by node id. */
  answers: JsonObject
  /** Without one, a question that `answers` does not cover is left unanswered. */
  terminal: Terminal | null
  language: Language
}

/** Drives a run to its end in this process, settling each question as it comes up. */
export async function carryThrough(runId: string, options: Options): Promise<Run> {
  const warned = new Set<string>()
  while (true) {
    const run = await driveToQuestion(runId)
    for (const message of await listWarnings(run)) {
      if (!warned.has(message)) printProgress(`Warning: ${message}`)
      warned.add(message)
    }
    if (run.finishedAt) return run
    const open = run.questions.filter(({ state, unitId }) => state === 'open' && !unitId)
    for (const question of open) {
      // Someone may answer in the browser meanwhile, and theirs then stands.
      await settle(runId, question, options).catch((error: unknown) => {
        if (!isAppError(error) || error.kind !== 'conflict') throw error
        printProgress(error.message)
      })
    }
  }
}

/** A page shows what each source said. A terminal is told of those that could not say. */
async function listWarnings({ id, warnings }: Run): Promise<string[]> {
  const told = (warnings ?? []).map(({ message }) => message)
  const failed = ((await findCase(id))?.intelligence?.sources ?? []).flatMap(({ source, detail }) =>
    detail && !told.some((message) => message.includes(detail.en))
      ? `${SOURCE_WORDS[source].name.en}: ${detail.en}`
      : [],
  )
  return [...told, ...failed]
}

async function settle(
  runId: string,
  question: RunQuestion,
  { answers, terminal, language }: Options,
): Promise<void> {
  const given = Object.hasOwn(answers, question.nodeId) ? answers[question.nodeId] : null
  if (given !== null) {
    const refusal = await tryAnswer(question, given)
    if (!refusal) return
    await cancelRun(COMMAND_LINE, runId)
    throw new AppError(refusal.code, `${question.nodeId}: ${refusal.message}`, { kind: 'invalid' })
  }
  if (terminal) await introduce(terminal, question.runId, question, language)
  while (terminal) {
    const values = await askOnTerminal(terminal, question.form, language)
    if (!values) break
    const refusal = await tryAnswer(question, values)
    if (!refusal) return
    terminal.say(refusal.phrase[language])
  }
  printProgress(`Unanswered: ${question.nodeId}`)
  await closeQuestion(COMMAND_LINE, question.id)
}

async function introduce(
  terminal: Terminal,
  runId: string,
  { form }: RunQuestion,
  language: Language,
): Promise<void> {
  terminal.say(`\n${form.prompt[language]}`)
  const triage = await findCase(runId)
  if (!triage || !form.topic || form.topic === 'report') return
  for (const line of (await loadGuidance(triage))[form.topic]) terminal.say(`- ${line[language]}`)
}

async function tryAnswer(question: RunQuestion, values: unknown): Promise<AppError | null> {
  try {
    await answerQuestion(COMMAND_LINE, question.id, values)
    return null
  } catch (error) {
    if (isAppError(error) && (error.kind === 'invalid' || error.kind === 'too-large')) return error
    throw error
  }
}

const TIMER_POLL_MS = 500

/** Drives a run until it ends or has an open question. Timers are waited for: there may be no worker to do so. */
export async function driveToQuestion(runId: string): Promise<Run> {
  let announced: string | null = null
  while (true) {
    await driveToRest(runId)
    const run = await getRun(runId)
    if (run.finishedAt || run.questions.some(({ state, unitId }) => state === 'open' && !unitId)) return run
    if (run.wakeAt && run.wakeAt !== announced) printProgress(`Run ${runId} waits until ${run.wakeAt}.`)
    announced = run.wakeAt
    await sleep(TIMER_POLL_MS)
  }
}

/** Refuses a key that names no question: a misspelt one would otherwise pass for "unanswered". */
export function checkAnswerKeys(answers: JsonObject, definition: Definition, path: string): void {
  const questions = definition.nodes.filter((node) => typeOf(node) === 'ask').map(({ id }) => id)
  const stray = Object.keys(answers).filter((key) => !questions.includes(key))
  if (stray.length === 0) return
  throw new AppError(
    'unknown-question',
    `${path} answers ${stray.join(', ')}, but the questions are ${questions.join(', ')}.`,
  )
}
