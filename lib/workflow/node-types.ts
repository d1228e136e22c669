import { z } from 'zod'
import { LANGUAGES } from '@/lib/base/language'
import { TOPICS } from '@/lib/triage/case'
import { translationsSchema } from './translations'

const filled = z.string().regex(/\S/, 'must not be blank')
const YEAR_IN_SECONDS = 366 * 24 * 3600

export const FIELD_TYPES = ['finding', 'flag', 'text', 'number', 'choice', 'date', 'hosts', 'file'] as const
export type FieldType = (typeof FIELD_TYPES)[number]

const optionSchema = z.union([
  filled,
  z.looseObject({ value: filled, label: z.string().optional(), labelI18n: translationsSchema }),
])
export const optionsSchema = z.array(optionSchema).min(1)

/** Holds when the field `key` of the same form has the value `equals`. */
const conditionSchema = z.object({ key: filled, equals: z.union([z.string(), z.boolean(), z.number()]) })
export type FieldCondition = z.infer<typeof conditionSchema>

const fieldSchema = z
  .looseObject({
    key: filled,
    type: z.enum(FIELD_TYPES),
    label: z.string().optional(),
    labelI18n: translationsSchema,
    hint: z.string().optional(),
    hintI18n: translationsSchema,
    required: z.boolean().optional(),
    requiredWhen: conditionSchema.optional(),
    showWhen: conditionSchema.optional(),
    /** For `choice`: a list, or a template that gives one. */
    options: z.union([optionsSchema, filled]).optional(),
    /** For `text`: a template for wording to start from. It is an answer only if the person changes it. */
    suggest: z.string().optional(),
    /** For `text`: one line instead of a box. */
    short: z.boolean().optional(),
    /** For `number`. */
    min: z.number().optional(),
    integer: z.boolean().optional(),
    default: z.never('a question has no default answer').optional(),
  })
  .refine((field) => field.type !== 'choice' || field.options !== undefined, 'a choice needs options')
export type AskField = z.infer<typeof fieldSchema>

function conditionsNameFields(fields: AskField[]): boolean {
  return fields
    .flatMap(({ requiredWhen, showWhen }) => [requiredWhen, showWhen])
    .every((condition) => !condition || fields.some(({ key }) => key === condition.key))
}

/** Settings that every node type takes. */
export const commonSchema = z.looseObject({
  join: z.literal([true, false, 'auto', 'any', 'all', 'true', 'false', 0, 1]).nullish(),
  join_mode: z.enum(['flat', 'namespace']).nullish(),
  join_conflict: z.enum(['overwrite', 'error']).nullish(),
  join_namespace_key: z.string().nullish(),
  timeout_s: z.number().positive().max(YEAR_IN_SECONDS).nullish(),
})

const branchSchema = commonSchema.extend({ select_key: z.string().nullish() })

/** One schema for each node type that runs. */
export const NODE_SCHEMAS = {
  set: commonSchema.extend({ values: z.record(z.string(), z.unknown()) }),
  branch: branchSchema,
  loop: branchSchema,
  tool: commonSchema.extend({
    tool_name: filled,
    tool_args: z.record(z.string(), z.unknown()).nullish(),
    output_key: z.string().nullish(),
  }),
  ask: commonSchema.extend({
    prompt: filled,
    promptI18n: translationsSchema,
    fields: z
      .array(fieldSchema)
      .min(1, 'a question needs at least one field')
      .refine((fields) => new Set(fields.map(({ key }) => key)).size === fields.length, 'keys must differ')
      .refine(conditionsNameFields, 'requiredWhen and showWhen must name a field of this question'),
    /** An email address or a role. */
    assignee: z
      .string()
      .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters')
      .nullish(),
    topic: z.enum([...TOPICS, 'report']).nullish(),
  }),
  report: commonSchema.extend({
    /** Without it, the run input `lang`, and without that Chinese. */
    language: z.enum(LANGUAGES).nullish(),
    output_key: z.string().nullish(),
  }),
}

export type NodeType = keyof typeof NODE_SCHEMAS
export type NodeOf<Type extends NodeType> = z.infer<(typeof NODE_SCHEMAS)[Type]> & { id: string }

export function isNodeType(type: string): type is NodeType {
  return Object.hasOwn(NODE_SCHEMAS, type)
}
