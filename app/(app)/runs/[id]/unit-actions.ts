'use server'

import { refresh } from 'next/cache'
import { z } from 'zod'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { setHosts } from '@/lib/triage/cases/change-case'
import { removeUnit, sendToUnits, setUnitDue } from '@/lib/triage/units/send'

const idOf = (id: unknown): string => parseWith(plainLine, id)

export async function sendToUnitsAction(runId: string, input: unknown): Promise<Outcome> {
  return asRole('analyst', (actor) => sendToUnits(actor, idOf(runId), input).finally(refresh))
}

export async function setUnitDueAction(runId: string, unitId: string, input: unknown): Promise<Outcome> {
  return asRole('analyst', (actor) => setUnitDue(actor, idOf(runId), idOf(unitId), input).finally(refresh))
}

export async function removeUnitAction(runId: string, unitId: string, input: unknown): Promise<Outcome> {
  return asRole('analyst', (actor) => removeUnit(actor, idOf(runId), idOf(unitId), input).finally(refresh))
}

export async function setUnitHostsAction(
  runId: string,
  unitId: string,
  hosts: unknown,
  baseVersion: number,
): Promise<Outcome<number>> {
  return asRole('analyst', (actor) =>
    setHosts(actor, idOf(runId), hosts, parseWith(z.int(), baseVersion), { unitId: idOf(unitId) }).finally(
      refresh,
    ),
  )
}
