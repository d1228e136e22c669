import { createWriteStream } from 'node:fs'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import busboy from 'busboy'
import type { z } from 'zod'
import { decodeText } from '@/lib/base/decode-text'
import type { CodeOf } from '@/lib/base/error-codes'
import { AppError, messageOf } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { checkJsonSize } from '@/lib/base/json-size'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { parseWith } from '@/lib/base/parse-with'
import { readUpTo } from '@/lib/base/read-up-to'
import { parseStrictJson } from '@/lib/base/strict-json'
import { WORKFLOW_FILE_BYTES } from '@/lib/engine/library/files'
import { inPool } from '@/lib/platform/pool/pool'

/** A workflow file is the largest body. */
const JSON_BYTES = WORKFLOW_FILE_BYTES
/** Checking more characters than this would hold up other requests. */
const LONG_JSON = 2_000_000
/** Of an upload's fields that are no files, together. The names of a full host table fit. */
const FIELD_BYTES = 2 * 1024 ** 2

/** What an operation takes as its body. A server action has nothing to read, and is only checked. */
export interface Body<Value> {
  read(request: Request): Promise<unknown>
  check(sent: unknown): Value
  json?: JsonBody
  /** What no schema describes: a multipart file, or whatever a sender posts. */
  raw?: 'upload' | 'any'
}

export interface JsonBody<Schema extends z.ZodType = z.ZodType> {
  /** The very schema that the body is parsed with. */
  schema: Schema
  /** Derived from `schema`, where the address supplies a member or a second schema checks one. */
  shown?: z.ZodType
  example: object
  /** An empty body counts as `{}`. */
  optional?: true
}

export function parsedJson<Schema extends z.ZodType>(
  json: JsonBody<Schema>,
  code?: CodeOf<'invalid'>,
): Body<z.output<Schema>> {
  return { ...passedJson(json), check: (sent) => parseWith(json.schema, sent, code) }
}

/** For a use case that parses with `schema` itself, because the command or the assistant calls it too. */
export function passedJson(json: JsonBody): Body<unknown> {
  return { json, read: (request) => readJson(request, json.optional && {}), check: (sent) => sent }
}

/** As `passedJson`, but known to be an object, so that what the address says can be added to it. */
export function passedObject(json: JsonBody): Body<JsonObject> {
  return {
    json,
    read: (request) => readJson(request, {}),
    check(sent) {
      if (isObject(sent)) return sent
      throw new AppError('invalid-input', {
        en: 'The request body must be a JSON object.',
        zh: '请求体必须是 JSON 对象。',
      })
    },
  }
}

interface Upload {
  name: string
  bytes: Uint8Array<ArrayBuffer>
}

export function upload(limit: number): Body<Upload> {
  return { raw: 'upload', read: (request) => readUpload(request, limit), check: (sent) => sent as Upload }
}

/** Several files, each in a field `file`. The limit is for all of them together. */
export function uploads(limit: number): Body<{ fileName: string; bytes: Uint8Array }[]> {
  async function read({ body, headers }: Request): Promise<unknown> {
    const bytes = await readUpTo(body, limit, Number.POSITIVE_INFINITY)
    if (!bytes) throw tooLarge(limit)
    const fields = await new Response(bytes as BodyInit, { headers }).formData().catch((cause: unknown) => {
      throw badUpload(messageOf(cause))
    })
    const files = fields.getAll('file').filter((field) => field instanceof File)
    if (files.length === 0) throw badUpload('it has no such file')
    return Promise.all(
      files.map(async (file) => ({ fileName: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })),
    )
  }
  return { raw: 'upload', read, check: (sent) => sent as never }
}

/** Hands over the request, for an operation that must decide how to read it. */
export function unread(raw: 'upload' | 'any', json?: JsonBody): Body<Request> {
  return { raw, json, read: async (request) => request, check: (sent) => sent as Request }
}

/** `ifEmpty` stands in for a body that may be left out. */
export async function readJson(request: Request, ifEmpty?: object): Promise<unknown> {
  const text = await readText(request, JSON_BYTES)
  if (ifEmpty && text.trim() === '') return ifEmpty
  const source = 'The request body'
  return text.length > LONG_JSON ? inPool('parseJson', [text, source]) : parseStrictJson(text, source)
}

/** Whoever holds a link has no account, and needs no more room than an answer takes. */
export async function readLinkJson(request: Request): Promise<unknown> {
  const text = await readText(request, LIMITS.linkBodyBytes)
  checkJsonSize(text, 'The request body', { values: LIMITS.linkValues, members: LIMITS.linkMembers })
  return parseStrictJson(text, 'The request body')
}

async function readText(request: Request, limit: number): Promise<string> {
  const bytes = await readUpTo(request.body, limit, Number.POSITIVE_INFINITY)
  if (!bytes) throw tooLarge(limit)
  return decodeText(bytes)
}

export function readUpload(request: Request, limit: number): Promise<Upload> {
  return withUpload(request, limit, async ({ path, name }) => ({ name, bytes: await readFile(path) }))
}

/** Spools the multipart field `file` to disk, so that its size does not matter to memory. `fields` are the others. */
export async function withUpload<Result>(
  request: Request,
  limit: number,
  use: (upload: { path: string; name: string; fields: URLSearchParams }) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(path.join(tmpdir(), 'paicha-upload-'))
  try {
    const file = path.join(folder, 'file')
    const fields = new URLSearchParams()
    return await use({ path: file, name: await spool(request, limit, file, fields), fields })
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

async function spool(
  request: Request,
  limit: number,
  file: string,
  fields: URLSearchParams,
): Promise<string> {
  const names: string[] = []
  let written: Promise<unknown> = Promise.resolve()
  let truncated = false
  let fieldBytes = 0
  try {
    const headers = { 'content-type': request.headers.get('content-type') ?? '' }
    const parser = busboy({
      headers,
      defParamCharset: 'utf8',
      limits: { fileSize: limit + 1, files: 10, fieldSize: FIELD_BYTES },
    })
    parser.on('field', (name = '', value, { valueTruncated }) => {
      fieldBytes += valueTruncated ? FIELD_BYTES + 1 : Buffer.byteLength(name + value) + 1
      if (fieldBytes <= FIELD_BYTES) fields.append(name, value)
    })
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
  if (fieldBytes > FIELD_BYTES) throw badUpload(`its other fields are over ${formatBytes(FIELD_BYTES)}`)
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
