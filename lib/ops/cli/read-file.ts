import { readFile, stat } from 'node:fs/promises'
import { decodeText } from '@/lib/base/decode-text'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { parseJsonFile } from '@/lib/base/json-file'
import { formatBytes, LIMITS } from '@/lib/base/limits'

export async function readTextFile(path: string): Promise<string> {
  const text = decodeText(await readBytes(path))
  if (!text.includes('\0') && !text.startsWith('%PDF-')) return text
  throw new AppError('not-text', `${path} is not a text file. Save or paste its content as plain text.`, {
    kind: 'malformed',
  })
}

export async function readBytes(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size > LIMITS.uploadBytes) {
      throw new AppError('file-too-large', `${path} is over the limit of ${formatBytes(LIMITS.uploadBytes)}.`)
    }
    return await readFile(path)
  } catch (cause) {
    if (isAppError(cause)) throw cause
    throw new AppError('file-unreadable', `Cannot read “${path}”: ${messageOf(cause)}`, {
      cause,
    })
  }
}

export async function readJsonFile(path: string): Promise<JsonObject> {
  const value = parseJsonFile(await readTextFile(path), path)
  if (isObject(value)) return value
  throw new AppError('invalid-json', `${path} must hold one JSON object.`)
}
