'use server'

import { refresh } from 'next/cache'
import { redirect } from 'next/navigation'
import { perform, performAndRedraw } from '@/app/_shared/action'
import { EDITIONS } from '@/app/api/_operations/editions'
import type { Outcome } from '@/components/ui/outcome'

export async function prepareEditionAction(runId: string): Promise<Outcome> {
  return perform(EDITIONS.prepareEdition, { id: runId }, (id) => redirect(`/reports/${id}`))
}

export async function writeEditionAction(id: string, body: unknown): Promise<Outcome> {
  return performAndRedraw(EDITIONS.writeEdition, { id, body })
}

export async function submitEditionAction(id: string, body: unknown): Promise<Outcome> {
  return perform(EDITIONS.submitEdition, { id, body }, refresh)
}

export async function decideEditionAction(id: string, body: unknown): Promise<Outcome> {
  return perform(EDITIONS.decideEdition, { id, body }, refresh)
}

export async function issueEditionAction(id: string, body: unknown): Promise<Outcome> {
  return perform(EDITIONS.issueEdition, { id, body }, refresh)
}

export async function discardEditionAction(id: string, body: unknown): Promise<Outcome> {
  return perform(EDITIONS.discardEdition, { id, body }, ({ runId }) => redirect(`/runs/${runId}?tab=report`))
}
