import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { notFound } from '@/lib/base/not-found'
import { plugins } from '@/lib/engine/plugins/plugin'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { gatherPieces, withStaged } from '@/lib/platform/db/large-bytes'
import { lockRun, requireActive } from '@/lib/platform/db/lock-run'

export interface AttachmentLink {
  id: string
  fileName: string
  size: number
  url: string
}

const select = { id: true, fileName: true, size: true }

/** Stores evidence for a run. An answer's `file` field then names it by id. */
export async function addAttachment(
  actor: Actor,
  runId: string,
  file: { name: string; bytes: Uint8Array<ArrayBuffer> },
): Promise<AttachmentLink> {
  requireRole(actor, 'analyst')
  if (file.bytes.length > LIMITS.uploadBytes) {
    const [size, limit] = [formatBytes(file.bytes.length), formatBytes(LIMITS.uploadBytes)]
    throw new AppError('upload-too-large', {
      en: `The file takes ${size}; the limit is ${limit}.`,
      zh: `文件大小为 ${size}，上限为 ${limit}。`,
    })
  }
  const fileName = file.name.toWellFormed().replace(/\p{Cc}/gu, '\uFFFD')
  const store = async (tx: Transaction, staged: string): Promise<AttachmentLink> => {
    const status = await lockRun(tx, runId)
    if (status !== 'succeeded' || !(await takesLateAnswers(tx, runId))) requireActive(status)
    const data = {
      runId,
      fileName,
      size: file.bytes.length,
      bytes: new Uint8Array(),
      uploadedByName: actor.name,
    }
    const attachment = await tx.attachment.create({ data, select })
    await tx.$executeRaw`UPDATE "Attachment" SET bytes = lo_get(${staged}::oid) WHERE id = ${attachment.id}`
    await audit(tx, actor, 'attachment.added', runId, attachment)
    return linkTo(attachment)
  }
  return db().$transaction((tx) => withStaged(tx, file.bytes, (staged) => store(tx, staged)))
}

async function takesLateAnswers(tx: Transaction, runId: string): Promise<boolean> {
  for (const plugin of plugins()) if (await plugin.takesLateAnswers?.(tx, runId)) return true
  return false
}

export async function listAttachments(runId: string): Promise<AttachmentLink[]> {
  return (await db().attachment.findMany({ where: { runId }, select })).map(linkTo)
}

export async function getAttachment(id: string): Promise<{ fileName: string; bytes: Uint8Array }> {
  const attachment = await db().attachment.findUnique({ where: { id: lookupKey(id) }, select })
  if (attachment) return { fileName: attachment.fileName, bytes: await bytesOf(attachment) }
  throw notFound('attachment-not-found', { en: 'attachment', zh: '附件' }, id)
}

function bytesOf({ id, size }: { id: string; size: number }): Promise<Uint8Array> {
  return gatherPieces(
    size,
    (from, length) =>
      db().$queryRaw`SELECT substr(bytes, ${from}, ${length}) AS piece FROM "Attachment" WHERE id = ${id}`,
  )
}

export async function requireAttachments(tx: Transaction, runId: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return
  const found = await tx.attachment.findMany({ where: { runId }, select: { id: true } })
  const absent = ids.find((id) => !found.some((attachment) => attachment.id === id))
  if (!absent) return
  throw new AppError('invalid-answer', {
    en: `The answer was not saved. This run has no attachment “${absent}”.`,
    zh: `回答未保存。本次运行没有附件“${absent}”。`,
  })
}

function linkTo(attachment: Omit<AttachmentLink, 'url'>): AttachmentLink {
  return { ...attachment, url: `/api/v1/attachments/${attachment.id}` }
}
