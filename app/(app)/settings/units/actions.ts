'use server'

import { performAndRedraw } from '@/app/_shared/action'
import { UNITS } from '@/app/api/_operations/units'
import type { Outcome } from '@/components/ui/outcome'

export async function addUnitsAction(body: unknown): Promise<Outcome<{ added: number; known: number }>> {
  return performAndRedraw(UNITS.addUnits, { body })
}

export async function updateUnitAction(id: string, body: unknown): Promise<Outcome> {
  return performAndRedraw(UNITS.updateUnit, { id, body })
}

export async function deleteUnitAction(id: string): Promise<Outcome> {
  return performAndRedraw(UNITS.deleteUnit, { id })
}
