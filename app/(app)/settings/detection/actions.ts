'use server'

import { z } from 'zod'
import { asRole, changeAs, requireShown } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { removeTool, requireTool, saveTool, testTool } from '@/lib/triage/devices/setup'
import { askForSync } from '@/lib/triage/devices/sync'
import { getDetectionTools } from '@/lib/triage/settings'

const shownSchema = z.object({ id: plainLine }).nullable()

/** `shown` is the tool as its form began, or `null` for a new one. */
export async function saveToolAction(shown: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', async (actor) => {
    const id = parseWith(shownSchema, shown)?.id ?? null
    if (id) requireShown(shown, requireTool(await getDetectionTools(), id))
    await saveTool(actor, id, input)
  })
}

export async function removeToolAction(id: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => removeTool(actor, parseWith(plainLine, id)))
}

export async function testToolAction(id: unknown): Promise<Outcome<{ failure: Phrase | null }>> {
  return asRole('admin', async (actor) => ({ failure: await testTool(actor, parseWith(plainLine, id)) }))
}

export async function syncToolAction(id: unknown, acceptSmaller: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) =>
    askForSync(actor, parseWith(plainLine, id), parseWith(z.boolean(), acceptSmaller)),
  )
}
