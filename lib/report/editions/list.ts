import { lookupKey } from '@/lib/base/fields'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import type { Edition, EditionState, Prisma } from '@/lib/platform/db/generated/client'
import { formatDocumentNumber } from '@/lib/report/compose/frame'
import { storedNotice } from '@/lib/triage/notices/columns'
import { PAGE_SIZE, type Page } from '@/lib/triage/runs/list-runs'
import { type Returned, storedEdition } from './edition'
import { matchSearch } from './keywords'
import { findOwner } from './owner'
import { allowsSelfApproval, mayApprove } from './review'

type Shown = 'id' | 'oneFlaw' | 'noticeId' | 'runId' | 'sequence' | 'kind' | 'state' | 'sha256'

export interface EditionSummary extends Pick<Edition, Shown | 'authorKeys' | 'authorName' | 'approverName'> {
  /** Of a notice's flaws, the first. */
  vulnerabilityId: string
  noticeTitle: string | null
  /** `null` until it is issued. */
  number: string | null
  /** Why a draft came back from review. */
  returned: Returned | null
  hasSealedCopy: boolean
  issuedAt: string | null
  updatedAt: string
}

export interface EditionFilter {
  /** Those on its triage, its notice's among them. */
  runId?: string
  noticeId?: string
  state?: EditionState
  /** Words of a flaw's id, name or product or of the notice's title; part of a document number; a whole SHA-256. */
  search?: string
  page?: number
}

export async function listEditions({
  runId,
  noticeId,
  state,
  search,
  page = 1,
}: EditionFilter): Promise<Page<EditionSummary>> {
  const text = lookupKey(search?.trim() ?? '')
  const AND: Prisma.EditionWhereInput[] = []
  if (text) AND.push({ OR: matchSearch(text) })
  if (runId) AND.push(await aboutRun(runId))
  if (noticeId) AND.push({ noticeId: lookupKey(noticeId) })
  const [items, total] = await Promise.all([
    summaries({ where: { state, AND }, skip: (page - 1) * PAGE_SIZE, take: PAGE_SIZE }),
    db().edition.count({ where: { state, AND } }),
  ])
  return { items, total }
}

async function aboutRun(id: string): Promise<Prisma.EditionWhereInput> {
  const { noticeId, runId } = await findOwner(id)
  return noticeId === null ? { runId } : { OR: [{ runId }, { noticeId, oneFlaw: false }] }
}

/** By notice, in the order in which they were issued. A notice with none is absent. */
export async function listIssuedEditions(noticeIds: string[]): Promise<Map<string, EditionSummary[]>> {
  const issued = await summaries({
    where: { noticeId: { in: noticeIds }, state: 'issued' },
    orderBy: { issuedAt: 'asc' },
  })
  const byNotice = new Map<string, EditionSummary[]>()
  for (const edition of issued) {
    const key = edition.noticeId ?? ''
    byNotice.set(key, [...(byNotice.get(key) ?? []), edition])
  }
  return byNotice
}

export async function listAwaitingApproval(actor: Actor): Promise<EditionSummary[]> {
  const [waiting, ownToo] = await Promise.all([
    summaries({ where: { state: 'review' } }),
    allowsSelfApproval(),
  ])
  return waiting.filter((edition) => mayApprove(actor, edition, ownToo))
}

/** Those that were sent back or approved wait for their authors, and a follow-up that nobody has touched for anyone. */
export async function listAwaitingWork(actor: Actor, othersToo: boolean): Promise<EditionSummary[]> {
  if (!othersToo && !hasRole(actor, 'analyst')) return []
  const theirs = { OR: [{ authorKeys: { has: authorKeyOf(actor) } }, { authorKeys: { isEmpty: true } }] }
  return summaries({ where: { state: { in: ['draft', 'approved'] }, ...(!othersToo && theirs) } })
}

async function summaries(
  query: Pick<Prisma.EditionFindManyArgs, 'where' | 'skip' | 'take' | 'orderBy'>,
): Promise<EditionSummary[]> {
  const rows = await db().edition.findMany({
    orderBy: { id: 'desc' },
    ...query,
    omit: { bytes: true, modelJson: true, basisJson: true, gatesJson: true },
    include: {
      run: { select: { triage: { select: { vulnerabilityId: true } } } },
      notice: { select: { confirmedJson: true } },
      sealedCopies: { select: { id: true }, take: 1 },
    },
  })
  return rows.map(({ id, noticeId, runId, sequence, kind, state, sha256, ...row }) => ({
    ...{ id, noticeId, runId, sequence, kind, state, sha256 },
    oneFlaw: row.oneFlaw,
    authorKeys: row.authorKeys,
    authorName: row.authorName,
    approverName: row.approverName,
    vulnerabilityId: row.run.triage?.vulnerabilityId ?? '',
    noticeTitle: row.oneFlaw
      ? null
      : (storedNotice.terms.readOrSkip(row.notice?.confirmedJson)?.notice.title ?? null),
    number:
      row.numberSerial === null
        ? null
        : formatDocumentNumber(row.numberPrefix, row.numberYear, row.numberSerial).zh,
    returned: storedEdition.returned.readOrSkip(row.returnedJson),
    hasSealedCopy: row.sealedCopies.length > 0,
    issuedAt: row.issuedAt?.toISOString() ?? null,
    updatedAt: row.updatedAt.toISOString(),
  }))
}
