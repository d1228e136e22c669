import { lookupKey } from '@/lib/base/fields'
import { storableFileName } from '@/lib/base/file-name'
import { notFound } from '@/lib/base/not-found'
import { DAY_MS } from '@/lib/base/time'
import { crossCheck } from '@/lib/evidence/notices/cross-check'
import type { ReadNotice } from '@/lib/evidence/notices/read-notice'
import type { NoticeText } from '@/lib/evidence/notices/text/notice-text'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { RunStatus } from '@/lib/platform/db/generated/client'
import { gatherPieces, withStaged } from '@/lib/platform/db/large-bytes'
import { inPool } from '@/lib/platform/pool/pool'
import { findCase, findCases, type StoredCase } from '@/lib/triage/cases/load-case'
import { noticeNotFound, storedNotice } from './columns'
import { DESCRIPTION, type Flaw, type Proposal, proposalOf, type Terms } from './confirmation'
import { gatherEarlierCorrections } from './earlier-corrections'
import { listNoticeRuns, noticeIdsOfRuns } from './notice-runs'

const UNCONFIRMED_MS = 7 * DAY_MS

export interface NewNotice extends ReadNotice {
  id: string
  /** `null` for pasted text. */
  fileName: string | null
  proposal: Proposal
}

export interface NoticeItem {
  flaw: Flaw
  /** Both `null` if no triage was started, or its run has been removed. */
  runId: string | null
  status: RunStatus | null
  triage: StoredCase | null
}

export interface StoredNotice extends NewNotice {
  confirmed: Terms | null
  items: NoticeItem[]
  /** How often its flaws have been corrected since it was confirmed, and when last. */
  revision: number
  correctedAt: string | null
}

/** Reads a notice and keeps it, for an analyst to confirm. `read` spares reading it a second time. */
export async function addNotice(
  actor: Actor,
  file: { fileName: string | null; bytes: Uint8Array },
  read?: ReadNotice,
): Promise<NewNotice> {
  requireRole(actor, 'analyst')
  const { reading, ...rest } = read ?? (await inPool('readNotice', [file.bytes]))
  const found = {
    ...rest,
    reading: { ...reading, notes: [...reading.notes, ...(await crossCheck(reading))] },
  }
  const fileName = file.fileName && storableFileName(file.fileName)
  const data = {
    fileName,
    bytes: new Uint8Array(),
    readingJson: storedNotice.reading.write(found),
    uploadedByName: actor.name,
  }
  return db().$transaction(async (tx) => {
    await tx.notice.deleteMany({
      where: { confirmedJson: null, createdAt: { lt: new Date(Date.now() - UNCONFIRMED_MS) } },
    })
    const { id } = await tx.notice.create({ data, select: { id: true } })
    await withStaged(
      tx,
      file.bytes,
      (oid) => tx.$executeRaw`UPDATE "Notice" SET bytes = lo_get(${oid}::oid) WHERE id = ${id}`,
    )
    await audit(tx, actor, 'notice.added', id, { fileName })
    return { id, fileName, ...found, proposal: proposalOf(found.reading) }
  })
}

export async function getNotice(id: string): Promise<StoredNotice> {
  const row = await db().notice.findUnique({
    where: { id: lookupKey(id) },
    omit: { bytes: true },
    include: { flaws: { orderBy: { position: 'asc' } } },
  })
  if (!row) throw noticeNotFound(id)
  const found = await readNoticeIfUnread(id, storedNotice.reading.read(row.readingJson))
  const items = await loadItems(row.id, row.flaws)
  const confirmed = await readTerms(row, items)
  return {
    id,
    fileName: row.fileName,
    ...found,
    proposal: proposalOf(found.reading),
    confirmed,
    items,
    revision: confirmed?.revision ?? 0,
    correctedAt: confirmed?.correctedAt ?? null,
  }
}

async function readTerms(
  { id, confirmedJson }: { id: string; confirmedJson: string | null },
  items: NoticeItem[],
): Promise<Terms | null> {
  const stored = storedNotice.terms.read(confirmedJson)
  if (!stored || stored.revision !== undefined) return stored
  const terms = { ...stored, notice: await gatherEarlierCorrections(stored.notice, items), revision: 0 }
  await db().notice.updateMany({
    where: { id, confirmedJson },
    data: { confirmedJson: storedNotice.terms.write(terms) },
  })
  return terms
}

async function readNoticeIfUnread(id: string, stored: ReadNotice | NoticeText): Promise<ReadNotice> {
  if ('reading' in stored) return stored
  const found = await inPool('readNoticeAgain', [(await getNoticeFile(id)).bytes, stored])
  await db().notice.updateMany({ where: { id }, data: { readingJson: storedNotice.reading.write(found) } })
  return found
}

async function loadItems(id: string, rows: { position: number; flawJson: string }[]): Promise<NoticeItem[]> {
  const runs = rows.length > 0 ? await listNoticeRuns(db(), id) : []
  const cases = await findCases(runs.map(({ runId }) => runId))
  const items: NoticeItem[] = []
  for (const { position, flawJson } of rows) {
    const { runId = null, status = null } = runs.find((run) => run.position === position) ?? {}
    const listed = runId ? cases.get(runId) : null
    // A list leaves out a triage that is damaged, and keeps wording that new rules have overturned.
    const triage = runId && (!listed || listed.report) ? await findCase(runId) : (listed ?? null)
    items.push({ flaw: describeFlaw(storedNotice.flaw.read(flawJson), triage), runId, status, triage })
  }
  return items
}

/** Earlier releases, and the watch, changed a triage's facts without its notice. Hosts are matched by those. */
function describeFlaw(flaw: Flaw, triage: StoredCase | null): Flaw {
  const differing = DESCRIPTION.filter((key) => triage && (triage.facts[key] ?? null) !== (flaw[key] ?? null))
  const described = {
    ...flaw,
    ...Object.fromEntries(differing.map((key) => [key, triage?.facts[key] ?? null])),
  }
  return flaw.ids.length > 0 ? described : { ...described, name: described.name ?? flaw.name }
}

export async function getNoticeFile(id: string): Promise<{ fileName: string; bytes: Uint8Array }> {
  const [row] = await db().$queryRaw<{ fileName: string | null; size: number }[]>`
    SELECT "fileName", length(bytes) AS size FROM "Notice" WHERE id = ${lookupKey(id)}`
  if (!row) throw noticeNotFound(id)
  const bytes = await gatherPieces(
    row.size,
    (from, length) =>
      db().$queryRaw`SELECT substr(bytes, ${from}, ${length}) AS piece FROM "Notice" WHERE id = ${id}`,
  )
  return { fileName: row.fileName ?? 'notice.txt', bytes }
}

/** The picture that one of its `scans` was read from. */
export async function getNoticeScan(
  id: string,
  number: string,
): Promise<{ fileName: string; bytes: Uint8Array }> {
  const scan = (await getNotice(id)).scans?.find((each) => String(each.number) === number)
  const bytes = scan && (await inPool('extractScan', [(await getNoticeFile(id)).bytes, scan]))
  if (!bytes) throw notFound('file-not-found', { en: 'scanned page', zh: '扫描页' }, number)
  return { fileName: `scan-${number}.jpg`, bytes }
}

/** The stored notice that a run was started from, and how many flaws it lists. */
export async function noticeOfRun(runId: string): Promise<{ id: string; flaws: number } | null> {
  const id = (await noticeIdsOfRuns(db(), [lookupKey(runId)])).get(runId)
  return id ? { id, flaws: await db().noticeFlaw.count({ where: { noticeId: id } }) } : null
}

export { noticeNotFound, storedNotice }
