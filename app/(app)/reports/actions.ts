'use server'

import { refresh } from 'next/cache'
import { redirect } from 'next/navigation'
import { asRole, perform, performAndRedraw, requireShown } from '@/app/_shared/action'
import { EDITIONS } from '@/app/api/_operations/editions'
import type { Outcome } from '@/components/ui/outcome'
import { parseWith } from '@/lib/base/parse-with'
import { getEdition, requireSeen, STEPS } from '@/lib/report/editions/edition'
import { setSelfApproval } from '@/lib/report/editions/review'

export async function prepareEditionAction(runId: string): Promise<Outcome> {
  return perform(EDITIONS.prepareEdition, { id: runId }, (id) => redirect(`/reports/${id}`))
}

export async function writeEditionAction(id: string, body: unknown): Promise<Outcome> {
  return performAndRedraw(EDITIONS.writeEdition, { id, body })
}

/** Saves the wording and submits it, so that what is on screen is what is reviewed. */
export async function submitEditionAction(id: string, body: unknown): Promise<Outcome> {
  const written = await writeEditionAction(id, body)
  if (!written.ok) return written
  const version = (body as { version: number }).version + 1
  return performAndRedraw(EDITIONS.submitEdition, { id, body: { version } })
}

export async function prepareNoticeEditionAction(noticeId: string): Promise<Outcome> {
  return performAndRedraw(EDITIONS.prepareNoticeEdition, { id: noticeId })
}

/** A notice's page shows its first edition before it is stored. Saving or submitting it does that. */
export async function writeFirstEditionAction(
  noticeId: string,
  submit: boolean,
  body: unknown,
): Promise<Outcome> {
  const prepared = await perform(EDITIONS.prepareNoticeEdition, { id: noticeId }, async (id) => {
    // Someone may have issued the first since the page was drawn.
    requireShown(1, (await getEdition(id)).sequence)
    return id
  })
  return prepared.ok ? (submit ? submitEditionAction : writeEditionAction)(prepared.value, body) : prepared
}

/** For an admin who works alone: changes the setting, which is audited, and approves. */
export async function approveOwnEditionAction(id: string, body: unknown): Promise<Outcome> {
  const allowed = await asRole('admin', async (actor) => {
    requireSeen(await getEdition(id), parseWith(STEPS.decide, body).version, 'review')
    await setSelfApproval(actor, true)
  })
  return allowed.ok ? decideEditionAction(id, body) : allowed
}

export async function decideEditionAction(id: string, body: unknown): Promise<Outcome> {
  return perform(EDITIONS.decideEdition, { id, body }, refresh)
}

export async function issueEditionAction(id: string, body: unknown): Promise<Outcome> {
  return perform(EDITIONS.issueEdition, { id, body }, refresh)
}

export async function discardEditionAction(id: string, body: unknown): Promise<Outcome> {
  return perform(EDITIONS.discardEdition, { id, body }, ({ noticeId, runId }) => {
    refresh()
    redirect(noticeId ? `/notices/${noticeId}` : `/runs/${runId}?tab=report`)
  })
}

export async function removeSealedCopyAction(id: string): Promise<Outcome> {
  return performAndRedraw(EDITIONS.removeSealedCopy, { id })
}
