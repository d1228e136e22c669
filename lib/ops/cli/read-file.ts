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

const PATH_START = /^(~|\.\.?)?\//
const EXTENSION = /\.(txt|md|html?|eml|rtf|pdf|ofd|wps|docx?|xlsx?|csv|json)$/i

/** The text that a TEXT-OR-FILE argument stands for. */
export async function subjectText(argument: string): Promise<string> {
  return (await namesFile(argument)) ? readTextFile(argument) : argument
}

export async function namesFile(argument: string): Promise<boolean> {
  const found = await stat(argument).catch(() => null)
  // A folder is no subject, and one named after the id is a likely place for the reports.
  const isFile = found !== null && !found.isDirectory()
  return isFile || looksLikePath(argument)
}

/** A mistyped file name must not become the name of a flaw. */
function looksLikePath(argument: string): boolean {
  if (/^https?:/i.test(argument)) return false
  const [starts, ends] = [PATH_START.test(argument), EXTENSION.test(argument)]
  return /\s/.test(argument) ? starts && ends : starts || ends
}
