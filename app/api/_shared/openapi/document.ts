import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import { DEFAULT_HEADER } from '@/lib/engine/library/webhook-request'
import { triggerSchema } from '@/lib/engine/triggers/schemas'
import manifest from '@/package.json'
import { MCP, RULES_AND_SKILLS } from './agents'
import { AUDIT } from './audit'
import { CONVERSATIONS } from './conversations'
import { EDITIONS } from './editions'
import { EVIDENCE } from './evidence'
import { INBOX } from './inbox'
import { INVENTORIES } from './inventories'
import { MODELS } from './models'
import { NOTICES } from './notices'
import type { Operation, Operations } from './operation'
import { PLANS } from './plans'
import { errorReply, runReply, secretReply, trialReply, workflowReply } from './replies'
import { RUNS, TRIAGE } from './runs'
import { INTELLIGENCE, SECRETS, SERVER } from './server'
import { TRIGGERS } from './triggers'
import { UNITS } from './units'
import { EDITING, TRIALS, WORKFLOWS } from './workflows'

export const OPERATIONS_BY_TAG: Record<string, Operations> = {
  Runs: RUNS,
  Triage: TRIAGE,
  Evidence: EVIDENCE,
  Units: UNITS,
  Inbox: INBOX,
  'Sign-off': EDITIONS,
  Notices: NOTICES,
  Workflows: WORKFLOWS,
  Editing: EDITING,
  Trials: TRIALS,
  Plans: PLANS,
  Assistant: CONVERSATIONS,
  Triggers: TRIGGERS,
  Intelligence: INTELLIGENCE,
  Inventories: INVENTORIES,
  'Rules and skills': RULES_AND_SKILLS,
  MCP,
  Models: MODELS,
  Secrets: SECRETS,
  Audit: AUDIT,
  Server: SERVER,
}

const NAMED = new Map<z.ZodType, string>([
  [errorReply, 'Error'],
  [runReply, 'Run'],
  [workflowReply, 'Workflow'],
  [trialReply, 'Trial'],
  [triggerSchema, 'Trigger'],
  [secretReply, 'Secret'],
])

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

export function openApiDocument(): JsonObject {
  const paths: Record<string, JsonObject> = {}
  for (const [tag, operations] of Object.entries(OPERATIONS_BY_TAG)) {
    for (const [line, operation] of Object.entries(operations)) {
      const [method = '', path = ''] = line.split(' ')
      paths[path] = { ...paths[path], [method.toLowerCase()]: describe(tag, path, operation) }
    }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Paicha', version: manifest.version, description: manifest.description },
    servers: [{ url: '/' }],
    tags: Object.keys(OPERATIONS_BY_TAG).map((name) => ({ name })),
    paths,
    components: {
      schemas: Object.fromEntries([...NAMED].map(([schema, name]) => [name, jsonSchema(schema)])),
      securitySchemes: SECURITY_SCHEMES,
    },
  }
}

function describe(tag: string, path: string, operation: Operation): JsonObject {
  const { id, summary, access, json, raw, reply } = operation
  const content = {
    ...(json && {
      'application/json': { schema: jsonSchema(json.shown ?? json.schema), example: json.example },
    }),
    ...(raw && RAW_CONTENT[raw]),
  }
  return {
    operationId: id,
    tags: [tag],
    summary,
    ...describeAccess(access),
    parameters: parametersOf(path, operation),
    ...((json || raw) && { requestBody: { required: !json?.optional && raw !== 'any', content } }),
    responses: {
      200: { description: 'Done.', content: replyContent(reply) },
      default: {
        description: 'Refused or failed. Match on `error.code`.',
        content: replyContent(errorReply),
      },
    },
  }
}

function describeAccess(access: Operation['access']): JsonObject {
  if (access === 'anyone') return { security: [] }
  if (access === 'webhook-key') return { security: [{ webhookKey: [] }, { webhookSignature: [] }] }
  return { description: `Least role: ${access}.`, security: [{ token: [] }] }
}

function parametersOf(path: string, { query, headers = {} }: Operation): JsonObject[] {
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

function replyContent(reply: Operation['reply']): JsonObject {
  if (typeof reply === 'string') return { [reply]: { schema: FILE } }
  const name = NAMED.get(reply)
  return {
    'application/json': { schema: name ? { $ref: `#/components/schemas/${name}` } : jsonSchema(reply) },
  }
}

/** As `input`, an object allows more members unless it is strict, which also lets replies grow. */
function jsonSchema(schema: z.ZodType, io: 'input' | 'output' = 'input'): JsonObject {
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
