'use server'

import { performAndRedraw } from '@/app/_shared/action'
import { UNITS } from '@/app/api/_operations/units'
import type { Outcome } from '@/components/ui/outcome'

export async function setUnitDueAction(id: string, unitId: string, body: unknown): Promise<Outcome> {
  return performAndRedraw(UNITS.setUnitDue, { id, unitId, body })
}

export async function removeUnitAction(id: string, unitId: string, body: unknown): Promise<Outcome> {
  return performAndRedraw(UNITS.removeUnit, { id, unitId, body })
}

export async function setUnitHostsAction(
  id: string,
  unitId: string,
  hosts: unknown,
  version: number,
): Promise<Outcome<number>> {
  return performAndRedraw(UNITS.setUnitHosts, { id, unitId, body: { hosts, version } })
}
