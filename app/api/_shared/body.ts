import { createWriteStream } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import busboy from 'busboy'
import { decodeText } from '@/lib/base/decode-text'
import { AppError, messageOf } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { checkJsonSize } from '@/lib/base/json-size'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { readUpTo } from '@/lib/base/read-up-to'
import { parseStrictJson } from '@/lib/base/strict-json'
import { WORKFLOW_FILE_BYTES } from '@/lib/engine/library/files'
import { inPool } from '@/lib/platform/pool/pool'

/** A workflow file is the largest body. */
const JSON_BYTES = WORKFLOW_FILE_BYTES
/** Checking more characters than this would hold up other requests. */
const LONG_JSON = 2_000_000

/** `ifEmpty` stands in for a body that may be left out. */
export async function jsonBody(request: Request, ifEmpty?: object): Promise<unknown> {
  const text = await textBody(request, JSON_BYTES)
  if (ifEmpty && text.trim() === '') return ifEmpty
  const source = 'The request body'
  return text.length > LONG_JSON ? inPool('parseJson', [text, source]) : parseStrictJson(text, source)
}

/** Whoever holds a link has no account, and needs no more room than an answer takes. */
export async function linkBody(request: Request): Promise<unknown> {
  const text = await textBody(request, LIMITS.linkBodyBytes)
  checkJsonSize(text, 'The request body', { values: LIMITS.linkValues, members: LIMITS.linkMembers })
  return parseStrictJson(text, 'The request body')
}

async function textBody(request: Request, limit: number): Promise<string> {
  const bytes = await readUpTo(request.body, limit, Number.POSITIVE_INFINITY)
  if (!bytes) throw tooLarge(limit)
  return decodeText(bytes)
}

/** For a use case that checks its own request, to which the route adds what the address says. */
export async function objectBody(request: Request): Promise<JsonObject> {
  const body = await jsonBody(request, {})
  if (isObject(body)) return body
  throw new AppError('invalid-input', {
    en: 'The request body must be a JSON object.',
    zh: '请求体必须是 JSON 对象。',
  })
}

/** Spools the multipart field `file` to disk, so that its size does not matter to memory. */
export async function withUpload<Result>(
  request: Request,
  limit: number,
  use: (upload: { path: string; name: string }) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(path.join(tmpdir(), 'paicha-upload-'))
  try {
    const file = path.join(folder, 'file')
    return await use({ path: file, name: await spool(request, limit, file) })
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

async function spool(request: Request, limit: number, file: string): Promise<string> {
  const names: string[] = []
  let written: Promise<unknown> = Promise.resolve()
  let truncated = false
  try {
    const headers = { 'content-type': request.headers.get('content-type') ?? '' }
    const parser = busboy({ headers, defParamCharset: 'utf8', limits: { fileSize: limit + 1, files: 10 } })
    parser.on('file', (field, stream, { filename }) => {
      // The parser reports a cut-off upload too. Unheard here, it would be an uncaught exception.
      stream.on('error', () => {})
      if (field !== 'file' || names.push(filename || 'upload') > 1) return void stream.resume()
      stream.on('limit', () => {
        truncated = true
      })
      written = pipeline(stream, createWriteStream(file))
      written.catch((error: Error) => parser.destroy(error))
    })
    await pipeline(Readable.from(chunksOf(request)), parser)
    await written
  } catch (cause) {
    // The folder is removed next, so the file must be closed by then.
    await written.catch(() => {})
    if (isDiskError(cause)) throw cause
    throw badUpload(messageOf(cause))
  }
  if (truncated) throw tooLarge(limit)
  if (names.length === 1 && names[0]) return names[0]
  throw badUpload(`it has ${names.length} such files`)
}

function chunksOf({ body }: Request): AsyncIterable<Uint8Array> {
  return (body ?? []) as AsyncIterable<Uint8Array>
}

/** A full disk is the server's fault, and must not be reported as a malformed upload. */
function isDiskError(error: unknown): boolean {
  return ['open', 'write'].includes((error as NodeJS.ErrnoException | null)?.syscall ?? '')
}

function tooLarge(limit: number): AppError {
  const size = formatBytes(limit)
  return new AppError('too-large', { en: `That is over the limit of ${size}.`, zh: `超过 ${size} 的上限。` })
}

function badUpload(cause: string): AppError {
  return new AppError(
    'invalid-upload',
    `An upload is multipart, with one file in the field “file”: ${cause}.`,
  )
}
