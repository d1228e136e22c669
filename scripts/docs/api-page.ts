import { ERRORS } from '@/lib/base/error-codes'
import type { JsonObject } from '@/lib/base/json'
import { DESCRIBED, type Described, describeAccess, groupByStatus, jsonSchema, sendsJson } from './openapi'
import type { TypeSchemas } from './type-schemas'

interface Schema {
  $ref?: string
  type?: string
  items?: Schema
  anyOf?: Schema[]
  oneOf?: Schema[]
  enum?: unknown[]
  default?: unknown
  description?: string
  properties?: Record<string, Schema>
  required?: string[]
}

export function apiPage({ members, named }: TypeSchemas): string {
  const tags = [...new Set(DESCRIBED.map(({ tag }) => tag))]
  const replyNames = new Set(Object.values(members).flatMap((schema) => refName(schema) ?? []))
  const allCodes = Object.values(ERRORS).flatMap(({ codes }) => [...codes])
  const blocks = [
    '# API reference',
    '<!-- Written by `npm run docs` from app/api/_operations. Do not edit. -->',
    'Paths are under `/api/v1`, unless they start with `/api`. A role includes those before it: viewer, analyst, editor, admin. `?` marks a member that may be left out. [openapi.json](openapi.json) has every input and reply in full; a later release may add members to a reply.',
    ...tags.flatMap((tag) => [
      `## ${tag}`,
      ...DESCRIBED.filter((each) => each.tag === tag).flatMap((each) =>
        describe(each, members[each.id] ?? {}),
      ),
    ]),
    '## Replies',
    [...replyNames]
      .sort()
      .map((name) => `- **${name}**: \`${outline(named[name] ?? {})}\``)
      .join('\n'),
    '## Error codes',
    'An operation lists the refusals that are its own. Any may also give a general one, such as `forbidden`, `invalid-input` or `run-not-found`. Some of these codes come only from the command or from a step.',
    [
      ...groupByStatus([...allCodes, 'not-ready', 'disk-full']),
      [500, '`internal`; the cause is in the server’s log'],
    ]
      .map(([status, codes]) => `- **${status}**: ${codes}`)
      .sort()
      .join('\n'),
  ]
  return `${blocks.join('\n\n')}\n`
}

function describe(operation: Described, reply: JsonObject): string[] {
  const {
    method,
    path,
    summary,
    details = '',
    access,
    tokenOnly,
    query,
    headers = {},
    body,
    errors = [],
  } = operation
  const parameters = Object.entries(query?.shape ?? {}).map(([name, field]) =>
    describeParameter(name, jsonSchema(field, 'output')),
  )
  const bodies = [
    body?.json && `\`${outline(jsonSchema(body.json.shown ?? body.json.schema))}\``,
    body?.raw && { upload: 'an upload', any: 'whatever the sender posts' }[body.raw],
  ]
  const facts = {
    Needs: describeAccess(access).needs + (tokenOnly ? ', by token only' : ''),
    Query: parameters.join(', '),
    Headers: Object.entries(headers)
      .map(([name, meaning]) => `\`${name}\` (${meaning})`)
      .join(', '),
    Body: bodies.filter(Boolean).join(', or '),
    Reply: `\`${sendsJson(operation) ? outline(reply) : operation.mediaType}\``,
    Errors: groupByStatus(errors)
      .map(([status, codes]) => `${status} ${codes}`)
      .join('; '),
  }
  return [
    `### \`${method} ${path.replace('/api/v1', '')}\``,
    `${summary}. ${details}`.replace(/\s+/g, ' ').trim(),
    Object.entries(facts)
      .flatMap(([name, text]) => (text ? [`- ${name}: ${text}`] : []))
      .join('\n'),
  ]
}

function describeParameter(name: string, { default: standard, enum: values, description }: Schema): string {
  const note = description?.replace(/\.$/, '') ?? values?.join(', ')
  return `\`${name}${standard === undefined || standard === '' ? '' : `=${standard}`}\`${note ? ` (${note})` : ''}`
}

/** The top level of a shape, as in `{items: RunSummary[], total}`. */
function outline(schema: Schema): string {
  const arms = (schema.anyOf ?? schema.oneOf)?.filter(({ type }) => type !== 'null')
  if (arms) return [...new Set(arms.map(outline))].join(' or ')
  const members = Object.entries(schema.properties ?? {}).map(([name, member]) => {
    const list = refName(member.items ?? {})
    return `${name}${schema.required?.includes(name) ? '' : '?'}${list ? `: ${list}[]` : ''}`
  })
  return refName(schema) ?? `{${members.join(', ') || '…'}}`
}

function refName({ $ref }: Schema): string | undefined {
  return $ref?.split('/').at(-1)
}
