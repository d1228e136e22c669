import { z } from 'zod'
import { OPERATIONS_BY_TAG } from '@/app/api/_operations'
import { PROBES } from '@/app/api/_operations/server'
import type { ErrorReply } from '@/app/api/_shared/dispatch'
import type { Access, MediaType, Operation } from '@/app/api/_shared/operation'
import { ERRORS, type ErrorCode } from '@/lib/base/error-codes'
import type { JsonObject } from '@/lib/base/json'
import { DEFAULT_HEADER } from '@/lib/engine/library/webhook-request'
import { packageRoot } from '@/lib/platform/config/package-root'
import manifest from '@/package.json'
import { readTypeSchemas, type TypeSchemas } from './type-schemas'

const BY_TAG = { ...OPERATIONS_BY_TAG, Server: { ...PROBES, ...OPERATIONS_BY_TAG.Server } }

export type Described = Omit<Operation, 'run'> & { id: string; tag: string }

export const DESCRIBED: Described[] = Object.entries<Record<string, Omit<Operation, 'run'>>>(BY_TAG).flatMap(
  ([tag, byId]) => Object.entries(byId).map(([id, operation]) => ({ ...operation, id, tag })),
)

type Group = (typeof BY_TAG)[keyof typeof BY_TAG]
type IdIn<Each> = Each extends unknown ? keyof Each : never

/** What an operation sends as JSON: its file's content if it declares one, or else its reply. */
type JsonOf<Declared> = Declared extends { mediaType?: MediaType<infer Content extends object> }
  ? object extends Content
    ? ReplyOf<Declared>
    : Content
  : ReplyOf<Declared>

type ReplyOf<Declared> = Declared extends { reply?(call: never, result: never): infer Reply }
  ? Awaited<Reply> extends Response | { bytes: unknown }
    ? unknown
    : Awaited<Reply>
  : unknown

/** The compiler is asked for this type by its name. */
export type Replies = { error: ErrorReply } & {
  [Id in IdIn<Group>]: JsonOf<Extract<Group, Record<Id, unknown>>[Id]>
}

export function readReplySchemas(): TypeSchemas {
  return readTypeSchemas(packageRoot(), `${packageRoot()}/scripts/docs/openapi.ts`, 'Replies')
}

const SECURITY_SCHEMES = {
  token: { type: 'http', scheme: 'bearer', description: 'From `paicha token create`.' },
  webhookKey: {
    type: 'apiKey',
    in: 'header',
    name: DEFAULT_HEADER.key,
    description: 'A webhook may name another header.',
  },
  webhookSignature: {
    type: 'apiKey',
    in: 'header',
    name: DEFAULT_HEADER.standard,
    description: `As Standard Webhooks specifies, with webhook-id and webhook-timestamp. A webhook whose auth is hmac also takes the body’s HMAC-SHA256, in hex, in ${DEFAULT_HEADER.hmac}.`,
  },
}

const FILE = { type: 'string', format: 'binary' }
const RAW_CONTENT = {
  upload: {
    'multipart/form-data': { schema: { type: 'object', properties: { file: FILE }, required: ['file'] } },
  },
  any: { 'application/json': { schema: {} }, '*/*': { schema: {} } },
}

export function openApiDocument({ members, named }: TypeSchemas): JsonObject {
  const paths: Record<string, JsonObject> = {}
  for (const operation of DESCRIBED) {
    const { path, method } = operation
    paths[path] = { ...paths[path], [method.toLowerCase()]: describe(operation, members) }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Paicha', version: manifest.version, description: manifest.description },
    servers: [{ url: '/' }],
    tags: Object.keys(BY_TAG).map((name) => ({ name })),
    paths,
    components: {
      schemas: Object.fromEntries(Object.entries(named).sort(([a], [b]) => (a < b ? -1 : 1))),
      securitySchemes: SECURITY_SCHEMES,
    },
  }
}

function describe(operation: Described, replies: TypeSchemas['members']): JsonObject {
  const { id, tag, summary, details = '', access, body, errors = [] } = operation
  const { json, raw } = body ?? {}
  const content = {
    ...(json && {
      'application/json': { schema: jsonSchema(json.shown ?? json.schema), example: json.example },
    }),
    ...(raw && RAW_CONTENT[raw]),
  }
  const { needs, security } = describeAccess(access)
  const refusal = (description: string) => ({
    description,
    content: { 'application/json': { schema: replies.error } },
  })
  return {
    operationId: id,
    tags: [tag],
    summary,
    description: `Needs: ${needs}. ${details}`.replace(/\s+/g, ' ').trim(),
    security,
    parameters: describeParameters(operation.path, operation),
    ...(body && { requestBody: { required: !json?.optional && raw !== 'any', content } }),
    responses: {
      200: {
        description: 'Done.',
        content: sendsJson(operation)
          ? { 'application/json': { schema: replies[id] } }
          : { [operation.mediaType ?? '']: { schema: FILE } },
      },
      ...Object.fromEntries(
        groupByStatus(errors).map(([status, codes]) => [status, refusal(`As with ${codes}.`)]),
      ),
      default: refusal('Refused or failed. Match on `error.code`.'),
    },
  }
}

export function sendsJson({ mediaType = 'application/json' }: Described): boolean {
  return mediaType.startsWith('application/json')
}

/** Each status with its codes, in Markdown. */
export function groupByStatus(wanted: readonly ErrorCode[]): [status: number, codes: string][] {
  return Object.values(ERRORS).flatMap(({ status, codes }) => {
    // The probes give these two themselves, so the catalogue has no status for them.
    const all: readonly ErrorCode[] = status === 503 ? [...codes, 'not-ready', 'disk-full'] : codes
    const found = wanted.filter((code) => all.includes(code))
    return found.length > 0 ? [[status, found.map((code) => `\`${code}\``).join(', ')]] : []
  })
}

export function describeAccess(access: Access): { needs: string; security: JsonObject[] } {
  if (access === 'anyone') return { needs: 'nothing', security: [] }
  if (access === 'answer-link') return { needs: 'an answer link', security: [] }
  if (access === 'webhook-key')
    return {
      needs: 'the webhook’s key or signature',
      security: [{ webhookKey: [] }, { webhookSignature: [] }],
    }
  return { needs: access === 'viewer' ? 'any role' : `the ${access} role`, security: [{ token: [] }] }
}

function describeParameters(path: string, { query, headers = {} }: Described): JsonObject[] {
  const schema = { type: 'string' }
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: 'path', required: true, schema })),
    ...Object.entries<z.ZodType>(query?.shape ?? {}).map(([name, field]) => ({
      name,
      in: 'query',
      required: isRequired(field),
      // A query is all text; a client wants the type that the text stands for.
      schema: jsonSchema(field, 'output'),
    })),
    ...Object.entries(headers).map(([name, description]) => ({ name, in: 'header', description, schema })),
  ]
}

/** As `input`, an object allows more members unless it is strict. */
export function jsonSchema(schema: z.ZodType, io: 'input' | 'output' = 'input'): JsonObject {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any', override })
  return rest
}

function override({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: unknown
  jsonSchema: z.core.JSONSchema.BaseSchema
}): void {
  // Many clients' regular expressions have no Unicode classes, and would refuse good values.
  if (jsonSchema.pattern?.includes('\\p{')) delete jsonSchema.pattern
  // Zod calls a preprocessed member required, even one that may be left out.
  if (zodSchema instanceof z.ZodObject) {
    jsonSchema.required = jsonSchema.required?.filter((key) => isRequired(zodSchema.shape[key]))
  }
}

function isRequired(field: z.ZodType): boolean {
  return !field.safeParse(undefined).success
}
