import { isObject, type JsonObject } from '@/lib/base/json'
import { rule } from '@/lib/base/parse-with'
import { namedValues } from './node-type'

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']
const words = (text: string): string[] => text.split(/\s+/)

const HOLD_SCHEMAS = words(`items prefixItems additionalItems unevaluatedItems contains additionalProperties
  unevaluatedProperties propertyNames allOf anyOf oneOf not if then else contentSchema`)
const HOLD_NAMED_SCHEMAS = words('properties patternProperties dependentSchemas $defs definitions')
const OTHERS =
  words(`type enum const required dependentRequired dependencies format pattern minLength maxLength
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems uniqueItems minContains
  maxContains minProperties maxProperties nullable title description default examples deprecated readOnly
  writeOnly contentEncoding contentMediaType $schema $id $ref $anchor $dynamicRef $dynamicAnchor $comment`)

const NO_KEYWORD = rule({ en: 'is not a JSON Schema keyword', zh: '不是 JSON Schema 的关键字' })
const NO_TYPE = rule({
  en: 'must be object, array, string, number, integer, boolean or null',
  zh: '必须是 object、array、string、number、integer、boolean 或 null',
})

type SchemaSlip = { path: string[]; message: string }

/** The JSON Schema that a model's reply must fit. */
export const replySchema = namedValues.superRefine((schema, context) => {
  for (const slip of schemaSlips(schema)) context.addIssue({ code: 'custom', ...slip })
})

/** The usual slips in a JSON Schema, for the editor. The whole check compiles code, so it waits for the run. */
function schemaSlips(schema: JsonObject, at: string[] = []): SchemaSlip[] {
  return Object.entries(schema).flatMap(([keyword, value]): SchemaSlip[] => {
    const path = [...at, keyword]
    const within = (inner: unknown, ...more: string[]): SchemaSlip[] =>
      isObject(inner) ? schemaSlips(inner, [...path, ...more]) : []
    const members = (): SchemaSlip[] =>
      Object.entries(value ?? {}).flatMap(([key, each]) => within(each, key))
    if (HOLD_NAMED_SCHEMAS.includes(keyword)) return members()
    if (HOLD_SCHEMAS.includes(keyword)) return Array.isArray(value) ? members() : within(value)
    if (!OTHERS.includes(keyword)) return [{ path, message: NO_KEYWORD }]
    const wrongType = keyword === 'type' && ![value].flat().every((type) => TYPES.includes(type as string))
    return wrongType ? [{ path, message: NO_TYPE }] : []
  })
}
