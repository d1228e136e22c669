import { createWriteStream } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import busboy from 'busboy'
import { decodeText } from '@/lib/base/decode-text'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { parseJson } from '@/lib/base/json'
import { formatBytes, LIMITS } from '@/lib/base/limits'

/** Room for the largest workflow when it is indented. */
const JSON_BYTES = 3 * LIMITS.workflowBytes

export async function jsonBody(request: Request): Promise<unknown> {
  const chunks: Uint8Array[] = []
  for await (const chunk of limited(request, JSON_BYTES)) chunks.push(chunk)
  return parseJson(decodeText(Buffer.concat(chunks)), 'The request body')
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
    const parser = busboy({ headers, defParamCharset: 'utf8', limits: { fileSize: limit + 1 } })
    parser.on('file', (field, stream, { filename }) => {
      if (field !== 'file' || names.push(filename || 'upload') > 1) return void stream.resume()
      stream.on('limit', () => {
        truncated = true
      })
      written = pipeline(stream, createWriteStream(file))
      written.catch((error: Error) => parser.destroy(error))
    })
    await pipeline(Readable.from(limited(request, Number.POSITIVE_INFINITY)), parser)
    await written
  } catch (cause) {
    throw isAppError(cause) ? cause : badUpload(messageOf(cause))
  }
  if (truncated) throw tooLarge(limit)
  if (names.length === 1 && names[0]) return names[0]
  throw badUpload(`it has ${names.length} such files`)
}

async function* limited({ body }: Request, limit: number): AsyncGenerator<Uint8Array> {
  let bytes = 0
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length
    if (bytes > limit) throw tooLarge(limit)
    yield chunk
  }
}

function tooLarge(limit: number): AppError {
  const size = formatBytes(limit)
  return new AppError('too-large', 'too-large', {
    en: `That is over the limit of ${size}.`,
    zh: `超过 ${size} 的上限。`,
  })
}

function badUpload(cause: string): AppError {
  return new AppError(
    'malformed',
    'invalid-upload',
    `An upload is multipart, with one file in the field “file”: ${cause}.`,
  )
}
