import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { inPool } from '@/lib/platform/pool/pool'
import { schemaForModel } from '../tools/agent-tool'
import { argumentsOf } from './calls'
import type { UserEntry } from './entries'
import { fence } from './fence'
import { partOf } from './parts'
import { ownConversation } from './store'

const fileContentSchema = z.object({
  name: z.string(),
  text: z.string(),
  /** What could not be read. */
  notes: z.array(phraseSchema).optional(),
  /** It is not fenced as data. */
  trusted: z.boolean().optional(),
})
type Content = z.infer<typeof fileContentSchema>

export interface UploadedFile {
  id: string
  name: string
  characters: number
  notes: Phrase[]
}

const readSchema = z.strictObject({ fileId: z.string(), offset: z.int().min(0) })

export const FILE_READ = {
  name: 'file.read',
  description: 'Reads the next part of an attached file, or of a result that was too long to give at once.',
  schema: schemaForModel(readSchema),
}

const storedContent = jsonColumn('ConversationFile.contentJson', fileContentSchema)

export async function addFile(
  actor: Actor,
  conversationId: string,
  { name, bytes }: { name: string; bytes: Uint8Array },
): Promise<UploadedFile> {
  requireRole(actor, 'analyst')
  await ownConversation(actor, conversationId)
  const { text, notes } = await inPool('readChatFile', [bytes])
  return db().$transaction(async (tx) => {
    const id = await keep(tx, conversationId, { name, text, notes })
    await audit(tx, actor, 'conversation.file-added', conversationId, { fileId: id })
    return { id, name, characters: text.length, notes }
  })
}

export async function attach(
  conversationId: string,
  fileId: string,
  tokens: number,
): Promise<UserEntry['files'][number]> {
  const { name, text, notes = [] } = await contentOf(conversationId, fileId)
  const part = partOf(text, 0, tokens)
  const unread = notes.map(({ en }) => `\nAbout this file: ${en}`).join('')
  return { name, notes, inParts: part !== text, sent: page(fileId, { name, text }, 0, part) + unread }
}

/** A tool's result as the model gets it: whole, or its first part and the way to the rest. */
export async function pagedResult(conversationId: string, content: Content, tokens: number): Promise<string> {
  const part = partOf(content.text, 0, tokens)
  return page(part === content.text ? '' : await keep(db(), conversationId, content), content, 0, part)
}

export async function readFile(conversationId: string, args: unknown, tokens: number): Promise<string> {
  const { fileId, offset } = argumentsOf(FILE_READ.name, readSchema, args)
  const content = await contentOf(conversationId, fileId)
  const { length } = content.text
  if (offset < length) return page(fileId, content, offset, partOf(content.text, offset, tokens))
  throw new AppError('invalid-arguments', {
    en: `file.read: the offset is past the end. The text has ${length} characters.`,
    zh: `file.read：offset 超出末尾，全文共 ${length} 个字符。`,
  })
}

function page(fileId: string, { name, text, trusted }: Content, from: number, part: string): string {
  const shown = trusted ? part : fence(name, part)
  if (part.length === text.length) return shown
  const offset = from + part.length
  const next =
    offset < text.length
      ? `This is not all. For the next part call ${FILE_READ.name} with ${JSON.stringify({ fileId, offset })}. If you do not read on, say so.`
      : 'This is the last part.'
  return `${shown}\nCharacters ${from} to ${offset} of ${text.length}. ${next}`
}

async function keep(tx: Transaction, conversationId: string, content: Content): Promise<string> {
  const data = { conversationId, contentJson: storedContent.write(content) }
  return (await tx.conversationFile.create({ data, select: { id: true } })).id
}

async function contentOf(conversationId: string, id: string): Promise<Content> {
  const file = await db().conversationFile.findFirst({ where: { id: lookupKey(id), conversationId } })
  if (file) return storedContent.read(file.contentJson)
  throw new AppError('file-not-found', {
    en: `This conversation has no file “${id}”.`,
    zh: `本对话中没有文件“${id}”。`,
  })
}
