'use server'

import { refresh } from 'next/cache'
import { z } from 'zod'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import type { Actor } from '@/lib/platform/accounts/roles'
import { findEntry } from '@/lib/platform/models/catalog/catalog'
import { currentCatalog } from '@/lib/platform/models/catalog/current'
import { type Refresh, refreshCatalog } from '@/lib/platform/models/catalog/refresh'
import { addModel, changeModel, chooseModels, deleteModel } from '@/lib/platform/models/manage'
import { askWindow, type TestResult, testModel } from '@/lib/platform/models/probe'
import type { CatalogEntry, ReportedLimits } from '@/lib/platform/models/types'
import { refuseTwin } from './refuse-twin'

function changing<Value>(work: (actor: Actor) => Promise<Value>): Promise<Outcome<Value>> {
  return asRole('admin', async (actor) => {
    const value = await work(actor)
    refresh()
    return value
  })
}

export async function saveModelAction(id: unknown, input: unknown): Promise<Outcome> {
  return changing(async (actor) => {
    const storedId = id ? parseWith(plainLine, id) : null
    await refuseTwin(actor, storedId, input)
    return storedId ? changeModel(actor, storedId, input) : addModel(actor, input)
  })
}

export async function deleteModelAction(id: unknown): Promise<Outcome> {
  return changing((actor) => deleteModel(actor, parseWith(plainLine, id)))
}

export async function chooseModelsAction(input: unknown): Promise<Outcome> {
  return changing((actor) => chooseModels(actor, input))
}

export async function refreshCatalogAction(input: unknown): Promise<Outcome<Refresh>> {
  return changing((actor) => refreshCatalog(actor, input))
}

export async function testModelAction(id: unknown): Promise<Outcome<TestResult>> {
  return asRole('admin', (actor) => testModel(actor, parseWith(plainLine, id)))
}

export async function askWindowAction(input: unknown): Promise<Outcome<ReportedLimits>> {
  return asRole('admin', (actor) => askWindow(actor, input))
}

export async function findEntryAction(
  model: unknown,
  baseUrl: unknown,
): Promise<Outcome<CatalogEntry | null>> {
  return asRole('admin', async () =>
    findEntry(await currentCatalog(), parseWith(z.string(), model), parseWith(z.string(), baseUrl)),
  )
}
