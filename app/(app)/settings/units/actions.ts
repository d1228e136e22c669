'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { addUnits, deleteUnit, updateUnit } from '@/lib/triage/units/units'

export async function addUnitsAction(input: unknown): Promise<Outcome<{ added: number; known: number }>> {
  return asRole('analyst', (actor) => addUnits(actor, input).finally(refresh))
}

export async function updateUnitAction(id: string, input: unknown): Promise<Outcome> {
  return asRole('analyst', (actor) => updateUnit(actor, parseWith(plainLine, id), input).finally(refresh))
}

export async function deleteUnitAction(id: string): Promise<Outcome> {
  return asRole('analyst', (actor) => deleteUnit(actor, parseWith(plainLine, id)).finally(refresh))
}
