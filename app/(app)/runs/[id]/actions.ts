'use server'

import { refresh } from 'next/cache'
import { z } from 'zod'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import type { ReadHosts } from '@/components/workflow/run/run-actions'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { answerQuestion, closeQuestions } from '@/lib/engine/runs/answers'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { retryRun } from '@/lib/engine/runs/retry-run'
import type { Actor } from '@/lib/platform/accounts/roles'
import { refreshIntelligence, setFacts, setHosts, setNotice } from '@/lib/triage/cases/change-case'
import { compareInventories, decideProposals } from '@/lib/triage/cases/compare'
import { readPastedHosts } from '@/lib/triage/cases/exchange'
import { correctAnswer } from '@/lib/triage/runs/correct-answer'

/** Long enough for the reply to carry what comes next, when that is quick. */
const WAIT_SECONDS = 1

/** Changes something by its id, and draws the page again. */
function change<Value>(
  id: unknown,
  work: (actor: Actor, id: string) => Promise<Value>,
): Promise<Outcome<Value>> {
  return asRole('analyst', async (actor) => {
    const value = await work(actor, parseWith(plainLine, id))
    refresh()
    return value
  })
}

export async function answerAction(questionId: string, values: unknown): Promise<Outcome> {
  return change(questionId, async (actor, id) =>
    waitForRun(await answerQuestion(actor, id, values), WAIT_SECONDS),
  )
}

export async function correctAction(questionId: string, values: unknown): Promise<Outcome> {
  return change(questionId, async (actor, id) =>
    waitForRun(await correctAnswer(actor, id, values), WAIT_SECONDS),
  )
}

export async function stopWaitingAction(runId: string): Promise<Outcome> {
  return change(runId, async (actor, id) => {
    await closeQuestions(actor, id)
    await waitForRun(id, WAIT_SECONDS)
  })
}

export async function cancelAction(runId: string): Promise<Outcome> {
  return change(runId, cancelRun)
}

export async function retryAction(runId: string): Promise<Outcome> {
  return change(runId, async (actor, id) => {
    await retryRun(actor, id)
    await waitForRun(id, WAIT_SECONDS)
  })
}

export async function setNoticeAction(runId: string, notice: unknown): Promise<Outcome> {
  return change(runId, (actor, id) => setNotice(actor, id, notice))
}

export async function setFactsAction(runId: string, facts: unknown): Promise<Outcome> {
  return change(runId, (actor, id) => setFacts(actor, id, facts))
}

export async function lookUpAction(runId: string): Promise<Outcome> {
  return change(runId, refreshIntelligence)
}

export async function setHostsAction(
  runId: string,
  hosts: unknown,
  baseVersion: number,
): Promise<Outcome<number>> {
  return change(runId, (actor, id) =>
    setHosts(actor, id, hosts, parseWith(z.int(), baseVersion), { late: true }),
  )
}

export async function compareAction(runId: string, inventoryIds: unknown): Promise<Outcome> {
  return change(runId, (actor, id) => compareInventories(actor, id, inventoryIds))
}

export async function decideAction(runId: string, decision: unknown): Promise<Outcome> {
  return change(runId, (actor, id) => decideProposals(actor, id, decision))
}

export async function readHostsAction(text: string): Promise<Outcome<ReadHosts>> {
  return asRole('analyst', async () => readPastedHosts(parseWith(z.string(), text)))
}
