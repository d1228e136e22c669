import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import { groupBy } from '@/lib/base/groups'
import type { Phrase } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { withHandOff } from '@/lib/engine/runs/hand-off'
import { wake } from '@/lib/engine/runs/lineage'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { lockRuns } from '@/lib/platform/db/lock-run'
import { carryConfirmed } from '@/lib/triage/cases/carry-over'
import { createAnswerer, respondAs } from '@/lib/triage/notices/answer-flaws'
import { listOpenOffers, type Subject } from './recall'

export const offerChoiceSchema = z.object({ offerIds: z.array(z.string()).min(1) })

export interface Confirmed {
  confirmed: number
  refused: { offerId: string; code: ErrorCode; message: Phrase }[]
}

const CHANGED = new AppError('proposals-changed', {
  en: 'This is no longer offered as it was shown: it has been answered, has changed or has lapsed.',
  zh: '此项已不再按所示内容提供：已有人回答，或内容已变化、已失效。',
})

/** Each offer goes in whole or not at all, as the actor's own answer. One that is refused stops no other. */
export async function confirmOffers(
  actor: Actor,
  loadSubjects: () => Promise<Subject[]>,
  input: unknown,
): Promise<Confirmed> {
  requireRole(actor, 'analyst')
  const wanted = new Set(parseWith(offerChoiceSchema, input).offerIds)
  const offers = (await listOpenOffers(await loadSubjects())).offers.filter(({ id }) => wanted.has(id))
  const refusals = new Map([...wanted].map((id) => [id, CHANGED]))
  for (const [unitId, chosen] of groupBy(offers, ({ carried }) => carried.unitId)) {
    const runIds = [...new Set(chosen.map(({ runId }) => runId))]
    const outcomes = await withHandOff(async (tx) => {
      await lockRuns(tx, runIds)
      const taken = await carryConfirmed(
        tx,
        createAnswerer(tx, respondAs(actor), unitId),
        chosen.map(({ carried }) => carried),
      )
      if (unitId === null) for (const runId of runIds) await wake(tx, { ids: [runId] })
      return taken
    })
    for (const [at, { id }] of chosen.entries()) {
      const outcome = outcomes[at]
      if (isAppError(outcome)) refusals.set(id, outcome)
      else refusals.delete(id)
    }
  }
  return {
    confirmed: wanted.size - refusals.size,
    refused: [...refusals].map(([offerId, { code, phrase }]) => ({ offerId, code, message: phrase })),
  }
}
