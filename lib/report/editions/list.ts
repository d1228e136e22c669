import { lookupKey } from '@/lib/base/fields'
import type { Actor } from '@/lib/platform/accounts/roles'
import { db, escapeLike } from '@/lib/platform/db/client'
import type { Edition, EditionState, Prisma } from '@/lib/platform/db/generated/client'
import { formatDocumentNumber } from '@/lib/report/compose/frame'
import { PAGE_SIZE, type Page } from '@/lib/triage/runs/list-runs'
import { allowsSelfApproval, mayApprove } from './review'

export interface EditionSummary
  extends Pick<
    Edition,
    'id' | 'runId' | 'sequence' | 'kind' | 'state' | 'authorKeys' | 'authorName' | 'approverName' | 'sha256'
  > {
  vulnerabilityId: string
  /** `null` until it is issued. */
  number: string | null
  updatedAt: string
}

export interface EditionFilter {
  runId?: string
  state?: EditionState
  /** Part of a vulnerability's id, or a whole document number or SHA-256. */
  search?: string
  page?: number
}

export async function listEditions({
  runId,
  state,
  search,
  page = 1,
}: EditionFilter): Promise<Page<EditionSummary>> {
  const text = lookupKey(search?.trim() ?? '')
  const serial = /(?:^|[〕\]])\s*(\d{1,5})号?$/.exec(text)?.[1]
  const matches: Prisma.EditionWhereInput[] = [
    { run: { triage: { vulnerabilityId: { contains: escapeLike(text), mode: 'insensitive' } } } },
    { sha256: text.toLowerCase() },
    ...(serial ? [{ numberSerial: Number(serial) }] : []),
  ]
  const where = { runId: runId && lookupKey(runId), state, ...(text && { OR: matches }) }
  const [items, total] = await Promise.all([
    summaries({ where, skip: (page - 1) * PAGE_SIZE, take: PAGE_SIZE }),
    db().edition.count({ where }),
  ])
  return { items, total }
}

export async function listAwaitingApproval(actor: Actor): Promise<EditionSummary[]> {
  const [waiting, ownToo] = await Promise.all([
    summaries({ where: { state: 'review' } }),
    allowsSelfApproval(),
  ])
  return waiting.filter((edition) => mayApprove(actor, edition, ownToo))
}

async function summaries(
  query: Pick<Prisma.EditionFindManyArgs, 'where' | 'skip' | 'take'>,
): Promise<EditionSummary[]> {
  const rows = await db().edition.findMany({
    ...query,
    orderBy: { id: 'desc' },
    omit: { bytes: true, modelJson: true, basisJson: true, gatesJson: true },
    include: { run: { select: { triage: { select: { vulnerabilityId: true } } } } },
  })
  return rows.map(
    ({ id, runId, sequence, kind, state, authorKeys, authorName, approverName, sha256, ...row }) => ({
      id,
      runId,
      sequence,
      kind,
      state,
      authorKeys,
      authorName,
      approverName,
      sha256,
      vulnerabilityId: row.run.triage?.vulnerabilityId ?? '',
      number:
        row.numberSerial === null
          ? null
          : formatDocumentNumber(row.numberPrefix, row.numberYear, row.numberSerial).zh,
      updatedAt: row.updatedAt.toISOString(),
    }),
  )
}
