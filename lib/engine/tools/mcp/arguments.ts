import type { ErrorObject, ValidateFunction } from 'ajv'
import { isObject, type JsonObject } from '@/lib/base/json'
import { invalidArguments } from '@/lib/engine/plugins/tool'

/** The members that a schema names, also through `$ref`, `allOf`, `anyOf` and `oneOf`. */
export function namedMembers(root: JsonObject): JsonObject {
  const parts = new Set<unknown>([root])
  const members: [string, unknown][] = []
  const required: string[] = []
  for (const part of parts) {
    if (!isObject(part)) continue
    if (Array.isArray(part.required)) required.push(...part.required)
    if (isObject(part.properties)) members.push(...Object.entries(part.properties))
    for (const inner of [part.allOf, part.anyOf, part.oneOf].flat()) parts.add(inner)
    if (typeof part.$ref === 'string' && part.$ref.startsWith('#/')) {
      const steps = part.$ref.split('/').slice(1)
      parts.add(steps.reduce<unknown>((at, step) => (isObject(at) ? at[step] : undefined), root))
    }
  }
  const undescribed = required.filter((key) => !members.some(([name]) => name === key))
  return Object.fromEntries([...members, ...undescribed.map((key) => [key, {}])])
}

/** A tool node hands over its whole payload, and the rest of it must not leave this installation. */
export function onlyNamed(schema: JsonObject, payload: JsonObject): JsonObject {
  const named = namedMembers(schema)
  return Object.fromEntries(Object.entries(payload).filter(([key]) => Object.hasOwn(named, key)))
}

/** A misspelt filter that the server ignores would give a wrong result with no error. */
export function refuseUnnamed(tool: string, schema: JsonObject, args: JsonObject): void {
  if (schema.additionalProperties || schema.patternProperties) return
  const named = Object.keys(namedMembers(schema))
  const others = Object.keys(args).filter((key) => !named.includes(key))
  if (others.length === 0) return
  throw invalidArguments(
    tool,
    `${others.join(', ')}: no such argument. It takes: ${named.join(', ') || 'none'}`,
  )
}

export async function checkArguments(tool: string, schema: JsonObject, args: JsonObject): Promise<void> {
  const check = await compile(schema)
  if (check && !check(args)) throw invalidArguments(tool, (check.errors ?? []).map(describeFault).join('; '))
}

/** `null` for a schema that does not compile, which leaves the check to its server. */
async function compile(schema: JsonObject): Promise<ValidateFunction | null> {
  const isOld = /draft-0\d/.test(String(schema.$schema))
  const Checker = isOld ? (await import('ajv')).Ajv : (await import('ajv/dist/2020.js')).Ajv2020
  const options = {
    strict: false,
    allErrors: true,
    validateSchema: false,
    validateFormats: false,
    meta: false,
  }
  try {
    return new Checker(options).compile(schema)
  } catch {
    return null
  }
}

function describeFault({ instancePath, message, params }: ErrorObject): string {
  const member = instancePath.slice(1).replaceAll('/', '.')
  const detail = params.allowedValues?.join(', ') ?? params.additionalProperty
  return `${member && `${member}: `}${message}${detail ? ` (${detail})` : ''}`
}
