import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import type { Edition } from '@/lib/platform/db/generated/client'
import { type Outcome, queueDeliveries } from '@/lib/platform/notify/sender'
import { type Audience, listAddressees, loadAudience } from '@/lib/triage/inbox/announce'
import { ownUrl, type Sending, sendMessage } from '@/lib/triage/inbox/deliver'
import { getQuestionInbox, type InboxFilter, type QuestionInbox } from '@/lib/triage/inbox/list'
import { listUnreportedNotices, type UnreportedNotice } from './last-questions'
import { type EditionSummary, listAwaitingApproval, listAwaitingWork } from './list'
import { mayApprove } from './review'

export interface Inbox extends QuestionInbox {
  approvals: EditionSummary[]
  /** Editions to write or to issue: among them those that were sent back, and drafted follow-ups. */
  drafts: EditionSummary[]
  /** Notices whose triages ask nothing more of the organisation, and that have no edition yet. */
  unreported: UnreportedNotice[]
}

/** The open questions, and the reports that wait for `actor`. */
export async function getInbox(actor: Actor, filter?: InboxFilter): Promise<Inbox> {
  const [questions, approvals, drafts, unreported] = await Promise.all([
    getQuestionInbox(actor, filter),
    listAwaitingApproval(actor),
    listAwaitingWork(actor, filter?.scope === 'all'),
    filter?.scope === 'all' || hasRole(actor, 'analyst') ? listUnreportedNotices() : [],
  ])
  return { ...questions, approvals, drafts, unreported }
}

/** Submitted editions that nobody has been told of. */
export function findUnannouncedEditions(): Promise<
  (Pick<Edition, 'id' | 'runId' | 'version' | 'authorKeys'> & { key: string })[]
> {
  return db().$queryRaw`
    SELECT id, "runId", version, "authorKeys", named.key
    FROM "Edition", concat_ws(' ', 'approval', id, version) AS named(key)
    WHERE state = 'review' AND NOT EXISTS (SELECT FROM "Occasion" WHERE key = named.key)`
}

export async function announceApprovals(): Promise<void> {
  for (const edition of await findUnannouncedEditions()) {
    const { id: editionId, version: editionVersion, runId, key } = edition
    const audience = await loadAudience()
    if (audience.channelIds.length === 0) return
    const about = { event: 'approval', runId, editionId, editionVersion, questionIds: [], unitIds: [] }
    const rows = listAddressees(audience, listApprovers(audience, edition)).map((to) => ({ ...to, ...about }))
    await db().$transaction(async (tx) => {
      const { count } = await tx.occasion.createMany({ data: { key, runId }, skipDuplicates: true })
      if (count > 0) await queueDeliveries(tx, rows)
    })
  }
}

/** Only while the version that was submitted is undecided, and the recipient may still approve it. */
export async function sendApproval(sending: Sending): Promise<Outcome> {
  const { editionId, editionVersion, recipient } = sending.delivery
  const edition = await db().edition.findFirst({
    where: { id: editionId ?? '', state: 'review', version: editionVersion ?? 0 },
    select: { authorName: true, authorKeys: true },
  })
  if (!edition || (recipient && !listApprovers(sending.audience, edition).includes(recipient)))
    return 'dropped'
  const line = { en: `Submitted by ${edition.authorName}.`, zh: `送审人：${edition.authorName}。` }
  const lines = [line[sending.style.language]]
  return sendMessage(sending, recipient, { lines, url: ownUrl(`/reports/${editionId}`), data: { editionId } })
}

function listApprovers({ people }: Audience, edition: Pick<Edition, 'authorKeys'>): string[] {
  return people.filter((person) => mayApprove(person, edition, false)).map(({ email }) => email)
}
