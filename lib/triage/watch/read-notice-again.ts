import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { storedTriage } from '@/lib/triage/cases/columns'
import { findUnread, flawOf } from '@/lib/triage/notices/confirmation'
import { getNotice, noticeOfRun } from '@/lib/triage/notices/notices'

/**
 * Release 0.1.0 took a notice's ranges without accounting for the rest of its text. This gives such a triage
 * what it missed: products, and passages that clear nobody until they are settled. The ranges stay as they
 * were confirmed.
 */
export async function readNoticeAgain(runId: string): Promise<void> {
  const row = await db().triage.findUnique({ where: { runId }, select: { factsJson: true } })
  const facts = row && (await completeFacts(runId, storedTriage.facts.read(row.factsJson)))
  if (!row || !facts) return
  await db().$transaction(async (tx) => {
    await lockRun(tx, runId)
    // An edit that was saved meanwhile stands.
    const { count } = await tx.triage.updateMany({
      where: { runId, factsJson: row.factsJson },
      data: { factsJson: storedTriage.facts.write(facts), digested: false },
    })
    if (count > 0) await audit(tx, ENGINE, 'triage.facts-set', runId, facts)
  })
}

async function completeFacts(runId: string, facts: TypedFacts): Promise<TypedFacts | null> {
  const link = facts.unread === undefined ? await noticeOfRun(runId) : null
  if (!link) return null
  const { items, reading } = await getNotice(link.id)
  const confirmed = items.find((item) => item.runId === runId)?.flaw
  if (!confirmed) return null
  const today = reading.flaws
    .map(flawOf)
    .find(({ ids, name }) =>
      ids.length > 0 ? ids.some((id) => confirmed.ids.includes(id)) : name === confirmed.name,
    )
  const products = new Set([facts.product, today?.product].flatMap((lines) => lines?.split('\n') ?? []))
  const ranges = {
    product: [...products].join('\n') || null,
    versions: facts.versions ?? today?.versions ?? null,
    unaffected: facts.unaffected ?? today?.unaffected ?? null,
  }
  return { ...facts, ...ranges, unread: findUnread({ ...confirmed, ...ranges }, reading) }
}
