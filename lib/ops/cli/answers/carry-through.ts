import { AppError, isAppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import { answerQuestion, closeQuestion } from '@/lib/engine/runs/answers'
import { cancelRun } from '@/lib/engine/runs/end-run'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import type { Run } from '@/lib/report/runs/get-run'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { findCase } from '@/lib/triage/cases/load-case'
import { driveToQuestion } from '../drive-to-question'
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
    for (const { message } of run.warnings ?? []) {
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
