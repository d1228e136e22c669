'use server'

import { refresh } from 'next/cache'
import { z } from 'zod'
import { asRole, perform, redraw } from '@/app/_shared/action'
import { MODELS } from '@/app/api/_operations/models'
import type { Outcome } from '@/components/ui/outcome'
import { parseWith } from '@/lib/base/parse-with'
import { findEntry } from '@/lib/platform/models/catalog/catalog'
import { currentCatalog } from '@/lib/platform/models/catalog/current'
import type { Refresh } from '@/lib/platform/models/catalog/refresh'
import type { TestResult } from '@/lib/platform/models/probe'
import type { CatalogEntry, ReportedLimits } from '@/lib/platform/models/types'

export async function saveModelAction(id: unknown, body: unknown): Promise<Outcome> {
  const sent = { query: { unique: 'true' }, body }
  return id ? perform(MODELS.changeModel, { id, ...sent }, refresh) : perform(MODELS.addModel, sent, refresh)
}

export async function deleteModelAction(id: unknown): Promise<Outcome> {
  return perform(MODELS.deleteModel, { id }, refresh)
}

export async function chooseModelsAction(body: unknown): Promise<Outcome> {
  return perform(MODELS.chooseModels, { body }, refresh)
}

export async function refreshCatalogAction(body: unknown): Promise<Outcome<Refresh>> {
  return perform(MODELS.refreshModelCatalog, { body }, redraw)
}

export async function testModelAction(id: unknown): Promise<Outcome<TestResult>> {
  return perform(MODELS.testModel, { id })
}

export async function askWindowAction(body: unknown): Promise<Outcome<ReportedLimits>> {
  return perform(MODELS.askModelWindow, { body })
}

export async function findEntryAction(
  model: unknown,
  baseUrl: unknown,
): Promise<Outcome<CatalogEntry | null>> {
  return asRole('admin', async () =>
    findEntry(await currentCatalog(), parseWith(z.string(), model), parseWith(z.string(), baseUrl)),
  )
}
