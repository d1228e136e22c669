'use server'

import { refresh } from 'next/cache'
import { z } from 'zod'
import { asRole, changeAs, perform, redraw } from '@/app/_shared/action'
import { EVIDENCE } from '@/app/api/_operations/evidence'
import { RUNS } from '@/app/api/_operations/runs'
import { TRIAGE } from '@/app/api/_operations/triage'
import { UNITS } from '@/app/api/_operations/units'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { addHosts, refreshIntelligence } from '@/lib/triage/cases/change-case'
import { readPastedHosts } from '@/lib/triage/cases/exchange'
import { correctTriageNotice } from '@/lib/triage/notices/correct-triage'
import type { ReadHosts } from '@/lib/triage/rules/host-input/read-hosts'

const LATE = { late: 'true' }

export async function answerAction(id: string, values: unknown): Promise<Outcome> {
  return perform(RUNS.answerQuestion, { id, body: { values } }, redrawAtRest)
}

export async function correctAction(id: string, values: unknown): Promise<Outcome> {
  return perform(UNITS.correctAnswer, { id, body: { values } }, redrawAtRest)
}

export async function stopWaitingAction(id: string): Promise<Outcome> {
  return perform(RUNS.closeQuestions, { id }, redrawAtRest)
}

export async function cancelAction(id: string): Promise<Outcome> {
  return perform(RUNS.cancelRun, { id }, refresh)
}

export async function retryAction(id: string): Promise<Outcome> {
  return perform(RUNS.retryRun, { id }, redrawAtRest)
}

export async function setNoticeAction(runId: string, notice: unknown): Promise<Outcome> {
  return changeAs('analyst', (actor) => correctTriageNotice(actor, parseWith(plainLine, runId), notice))
}

export async function setFactsAction(id: string, body: unknown): Promise<Outcome> {
  return perform(TRIAGE.setFacts, { id, body }, refresh)
}

export async function lookUpAction(runId: string): Promise<Outcome> {
  return changeAs('analyst', (actor) => refreshIntelligence(actor, parseWith(plainLine, runId)))
}

export async function setHostsAction(id: string, hosts: unknown, version: number): Promise<Outcome<number>> {
  return perform(TRIAGE.setHosts, { id, query: LATE, body: { hosts, version } }, redraw)
}

export async function compareAction(id: string, inventoryIds: unknown): Promise<Outcome> {
  return perform(EVIDENCE.compareInventories, { id, query: LATE, body: { inventoryIds } }, refresh)
}

export async function decideAction(id: string, body: unknown): Promise<Outcome> {
  return perform(EVIDENCE.decideProposals, { id, query: LATE, body }, refresh)
}

export async function readHostsAction(text: string, host?: string): Promise<Outcome<ReadHosts>> {
  return asRole('analyst', async () =>
    readPastedHosts(parseWith(z.string(), text), parseWith(z.string().optional(), host)),
  )
}

export async function addHostsAction(
  runId: string,
  unitId: string | null,
  hosts: unknown,
  version: number,
): Promise<Outcome<number>> {
  return asRole('analyst', async (actor) => {
    const choice = { unitId: parseWith(plainLine.nullable(), unitId), late: true }
    return redraw(
      await addHosts(actor, parseWith(plainLine, runId), hosts, parseWith(z.int(), version), choice),
    )
  })
}

/** Waits long enough for the page to show what comes next, when that is quick. */
function redrawAtRest(runId: string): Promise<void> {
  return waitForRun(runId, 1).then(refresh)
}
