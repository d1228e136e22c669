'use server'

import { refresh } from 'next/cache'
import { redirect } from 'next/navigation'
import { z } from 'zod'
import { changeAs, perform } from '@/app/_shared/action'
import { NOTICE_UNITS } from '@/app/api/_operations/notice-units'
import { NOTICES } from '@/app/api/_operations/notices'
import type { Outcome } from '@/components/ui/outcome'
import { parseWith } from '@/lib/base/parse-with'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import type { AnsweredFlaw } from '@/lib/triage/notices/answer-flaws'
import { startFlaw } from '@/lib/triage/notices/start-notice'

export async function startFlawAction(noticeId: unknown, position: unknown): Promise<Outcome> {
  return changeAs('analyst', async (actor) =>
    waitForRun(await startFlaw(actor, parseWith(z.string(), noticeId), parseWith(z.int(), position)), 1),
  )
}

export async function answerFlawsAction(
  id: string,
  body: unknown,
): Promise<Outcome<{ flaws: AnsweredFlaw[] }>> {
  return perform(NOTICE_UNITS.answerFlaws, { id, body }, async (result) => {
    const taken = result.flaws.filter(({ error }) => !error)
    await Promise.all(taken.slice(-5).map(({ runId }) => waitForRun(runId, 2)))
    refresh()
    return result
  })
}

export async function correctNoticeAction(id: string, body: unknown): Promise<Outcome> {
  return perform(NOTICES.correctNotice, { id, body }, () => redirect(`/notices/${id}`))
}
