import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { type JsonObject, jsonEqual } from '@/lib/base/json'
import { getPublished } from '@/lib/engine/library/workflows'
import { type NewRun, queueRunIn } from '@/lib/engine/runs/start-run'
import { getInventory } from '@/lib/evidence/inventory/inventories'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { queue } from '@/lib/platform/db/queue'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import type { Notice } from '@/lib/triage/rules/case'
import { noticeNotFound, storedNotice } from './columns'
import { type Flaw, labelOf, readConfirmation, type Terms, typeInFlaw } from './confirmation'
import { getTerms } from './notice-runs'
import { getNotice, type StoredNotice } from './notices'

export interface StartedNotice {
  id: string
  /** One for each flaw, in order; `null` where none was wanted. */
  runIds: (string | null)[]
  /** The notice had been confirmed before, and these are the runs from then. */
  repeated: boolean
}

/** Starts one triage for each chosen flaw, all or none. `text` is the input of a single one, in place of its id. */
export async function startNotice(
  actor: Actor,
  noticeId: string,
  confirmation: unknown,
  text?: string,
): Promise<StartedNotice> {
  requireRole(actor, 'analyst')
  const id = lookupKey(noticeId)
  const { terms, flaws } = readConfirmation(confirmation)
  const [workflow, { reading }] = await Promise.all([prepare(terms), getNotice(id)])
  return db().$transaction(async (tx) => {
    // A second confirmation waits here for the first, and then matches no row.
    const { count } = await tx.notice.updateMany({
      where: { id, confirmedJson: null },
      data: { confirmedJson: storedNotice.terms.write(terms) },
    })
    if (count === 0) {
      const earlier = await tx.noticeFlaw.findMany({ where: { noticeId: id }, orderBy: { position: 'asc' } })
      if (earlier.length === 0) throw noticeNotFound(id)
      return { id, runIds: earlier.map(({ runId }) => runId), repeated: true }
    }
    const runIds: (string | null)[] = []
    for (const flaw of flaws) {
      const input = flaw.start && inputOf(flaw, reading, terms, text)
      runIds.push(input ? await queueRunIn(tx, actor, { ...workflow, input }) : null)
    }
    await tx.noticeFlaw.createMany({
      data: flaws.map((flaw, position) => ({
        noticeId: id,
        position,
        flawJson: storedNotice.flaw.write(flaw),
        runId: runIds[position],
      })),
    })
    await audit(tx, actor, 'notice.confirmed', id, { runIds })
    return { id, runIds, repeated: false }
  })
}

/** For a flaw that was left out at first, or whose triage was cancelled. Returns the run's id. */
export async function startFlaw(actor: Actor, noticeId: string, position: number): Promise<string> {
  requireRole(actor, 'analyst')
  const notice = await getNotice(noticeId)
  const { confirmed, items, revision } = notice
  const item = items[position]
  if (!confirmed || !item) {
    throw new AppError('flaw-not-found', {
      en: 'The notice has no such vulnerability.',
      zh: '该通知中没有此漏洞。',
    })
  }
  if (item.runId && item.status !== 'cancelled') return item.runId
  const run = (await planRuns(notice, confirmed))(item.flaw, confirmed.notice)
  return db().$transaction(async (tx) => {
    // After a correction, another flaw may be in this place.
    if (!jsonEqual(await lockTerms(tx, noticeId), confirmed)) throw correctedMeanwhile()
    const startKey = `notice:${noticeId}:${revision}:${position}:${item.runId}`
    const id = await queueRunIn(tx, actor, { ...run, startKey })
    await tx.noticeFlaw.update({
      where: { noticeId_position: { noticeId, position } },
      data: { runId: id, flawJson: storedNotice.flaw.write({ ...item.flaw, start: true }) },
    })
    return id
  })
}

/** Makes the runs of flaws that are started after the notice was confirmed. */
export async function planRuns(
  { reading, items }: StoredNotice,
  terms: Terms,
): Promise<(flaw: Flaw, notice: Notice) => NewRun> {
  // An inventory may have been deleted since, and another matched.
  const matched = items.flatMap(({ triage }) => triage?.comparison?.latestIds ?? [])
  const left = await db().inventory.findMany({
    where: { id: { in: [...terms.inventoryIds, ...matched] } },
    select: { id: true },
  })
  const inventoryIds = left.map(({ id }) => id)
  const workflow = await prepare({ ...terms, inventoryIds })
  return (flaw, notice) => ({
    ...workflow,
    input: inputOf(flaw, reading, { ...terms, notice, inventoryIds }),
  })
}

/** Whoever changes a notice's list of flaws takes this lock, after those of any runs. */
export async function lockTerms(tx: Transaction, noticeId: string): Promise<Terms> {
  await tx.$executeRaw`SELECT FROM "Notice" WHERE id = ${noticeId} FOR NO KEY UPDATE`
  return getTerms(tx, noticeId)
}

export function correctedMeanwhile(): AppError {
  return new AppError('changed-since', {
    en: 'Someone has corrected this notice since you opened it, so nothing was changed.',
    zh: '您打开之后，他人已更正该通知，因此本次未作修改。',
  })
}

async function prepare({ inventoryIds }: Terms): Promise<Omit<NewRun, 'input'>> {
  await Promise.all([queue(), ...inventoryIds.map((id) => getInventory(id))])
  return { workflowId: VULN_TRIAGE, ...(await getPublished(VULN_TRIAGE)), purpose: 'real' }
}

function inputOf(
  flaw: Flaw,
  reading: NoticeReading,
  { notice, inventoryIds, lang }: Terms,
  text = labelOf(flaw),
): JsonObject {
  return {
    text,
    notice: {
      ...notice,
      rating: flaw.rating ?? notice.rating,
      exploited: flaw.exploited || notice.exploited,
    },
    facts: typeInFlaw(flaw, reading),
    ...(inventoryIds.length > 0 && { inventoryIds }),
    ...(lang && { lang }),
  }
}
