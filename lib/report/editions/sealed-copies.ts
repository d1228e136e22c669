import { createHash } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { storableFileName } from '@/lib/base/file-name'
import { LIMITS } from '@/lib/base/limits'
import { notFound } from '@/lib/base/not-found'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { SealedCopy } from '@/lib/platform/db/generated/client'
import { gatherPieces, withStaged } from '@/lib/platform/db/large-bytes'
import { lockRun } from '@/lib/platform/db/lock-run'
import type { ReportFile } from '@/lib/report/files/reports'
import { getEdition } from './edition'

// The paper that was really sent has a seal, which Paicha cannot print. It is kept as it came, and never parsed.

type Row = Omit<SealedCopy, 'bytes'>

export interface SealedCopyLink extends Pick<Row, 'id' | 'fileName' | 'size' | 'sha256' | 'uploadedByName'> {
  createdAt: string
  url: string
}

/** How each kind begins, and what its name may end with. */
const KINDS: { start: RegExp; endings: [string, ...string[]]; holds?: string }[] = [
  { start: /^PK/, endings: ['ofd'], holds: 'OFD.xml' },
  { start: /^\x89PNG\r\n/, endings: ['png'] },
  { start: /^\xff\xd8\xff/, endings: ['jpg', 'jpeg'] },
  { start: /^(II\*\0|MM\0\*)/, endings: ['tif', 'tiff'] },
  { start: /^(?!PK)[\s\S]*%PDF-\d/, endings: ['pdf'] },
]

/** Keeps one file of the sealed copy with an issued edition. The same file twice is kept once. */
export async function addSealedCopy(
  actor: Actor,
  editionId: string,
  { name, bytes }: { name: string; bytes: Uint8Array },
): Promise<SealedCopyLink> {
  requireRole(actor, 'analyst')
  const { id, state, noticeId, runId } = await getEdition(editionId)
  if (state !== 'issued') {
    throw new AppError('wrong-state', {
      en: 'A sealed copy is kept with an issued report. Issue this one first.',
      zh: '盖章件只能随已印发的报告留存，请先印发。',
    })
  }
  const file = { fileName: nameByContent(name, bytes), size: bytes.length, sha256: hash(bytes) }
  return db().$transaction((tx) =>
    withStaged(tx, bytes, async (staged) => {
      await lockRun(tx, runId)
      const kept = await tx.sealedCopy.findMany({ where: { editionId: id }, omit: { bytes: true } })
      const same = kept.find(({ sha256 }) => sha256 === file.sha256)
      if (same) return linkTo(same)
      if (kept.length >= LIMITS.sealedCopies) {
        throw new AppError('too-many-files', {
          en: `A report keeps at most ${LIMITS.sealedCopies} files. Scan the pages into one PDF.`,
          zh: `每份报告最多留存 ${LIMITS.sealedCopies} 个文件，请将各页扫描为一个 PDF。`,
        })
      }
      const data = { ...file, editionId: id, bytes: new Uint8Array(), uploadedByName: actor.name }
      const row = await tx.sealedCopy.create({ data, omit: { bytes: true } })
      await tx.$executeRaw`UPDATE "SealedCopy" SET bytes = lo_get(${staged}::oid) WHERE id = ${row.id}`
      await audit(tx, actor, 'edition.sealed-copy-added', noticeId ?? runId, { editionId: id, ...file })
      return linkTo(row)
    }),
  )
}

/** The name ends as the content says, so that no program opens the file as something else. */
function nameByContent(name: string, bytes: Uint8Array): string {
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const head = content.toString('latin1', 0, 1024)
  const kind = KINDS.find(({ start, holds = '' }) => start.test(head) && content.includes(holds))
  const fileName = storableFileName(name)
  if (!kind) {
    throw new AppError('file-unsupported', {
      en: `“${fileName}” is not a PDF, an OFD or a scan (JPEG, PNG or TIFF), so it was not kept.`,
      zh: `“${fileName}”不是 PDF、OFD 或扫描图片（JPEG、PNG、TIFF），未予留存。`,
    })
  }
  const fits = kind.endings.some((ending) => fileName.toLowerCase().endsWith(`.${ending}`))
  return fits ? fileName : `${fileName}.${kind.endings[0]}`
}

export async function listSealedCopies(editionId: string): Promise<SealedCopyLink[]> {
  const rows = await db().sealedCopy.findMany({
    where: { editionId },
    omit: { bytes: true },
    orderBy: { id: 'asc' },
  })
  return rows.map(linkTo)
}

export async function getSealedCopy(copyId: string): Promise<ReportFile> {
  const { id, fileName, size, sha256 } = await getRow(copyId)
  const bytes = await gatherPieces(
    size,
    (from, length) =>
      db().$queryRaw`SELECT substr(bytes, ${from}, ${length}) AS piece FROM "SealedCopy" WHERE id = ${id}`,
  )
  if (hash(bytes) === sha256) return { fileName, bytes }
  throw new Error(`The sealed copy ${id} does not match its SHA-256.`)
}

/** For a file that was kept by mistake. The audit log keeps its name and SHA-256. */
export async function removeSealedCopy(actor: Actor, copyId: string): Promise<void> {
  requireRole(actor, 'analyst')
  const { id, editionId, fileName, sha256 } = await getRow(copyId)
  const { noticeId, runId } = await getEdition(editionId)
  await db().$transaction(async (tx) => {
    const { count } = await tx.sealedCopy.deleteMany({ where: { id } })
    if (count > 0)
      await audit(tx, actor, 'edition.sealed-copy-removed', noticeId ?? runId, {
        editionId,
        fileName,
        sha256,
      })
  })
}

async function getRow(id: string): Promise<Row> {
  const row = await db().sealedCopy.findUnique({ where: { id: lookupKey(id) }, omit: { bytes: true } })
  if (row) return row
  throw notFound('file-not-found', { en: 'sealed copy', zh: '盖章件' }, id)
}

function hash(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex')
}

function linkTo({ id, fileName, size, sha256, uploadedByName, createdAt }: Row): SealedCopyLink {
  const url = `/api/v1/sealed-copies/${id}`
  return { id, fileName, size, sha256, uploadedByName, createdAt: createdAt.toISOString(), url }
}
