import { z } from 'zod'
import { LANGUAGES, type Phrase } from '@/lib/base/language'
import { TOPICS } from '@/lib/triage/rules/case'
import { schemaSlips } from './reply-schema'
import { retrySchema } from './retry'
import { isTemplate } from './template/syntax'
import { translationsSchema } from './translations'

/** The schemas' own rules. An issue carries the English, by which the validator finds the Chinese. */
export const RULES = {
  filled: { en: 'must not be blank', zh: '不能为空' },
  noDefault: { en: 'is not allowed: a question has no default answer', zh: '不可设置：问题不能有默认答案' },
  options: { en: 'is a choice, and needs options', zh: '是单选字段，必须提供选项' },
  someField: { en: 'must hold at least one field', zh: '至少需要一个字段' },
  distinctKeys: { en: 'repeat a key; keys must differ', zh: '中有重复的键，各字段的键必须不同' },
  conditions: {
    en: 'have a wrong condition: requiredWhen and showWhen must name a field of this question',
    zh: '中的条件有误：requiredWhen 和 showWhen 必须引用本问题的字段',
  },
  oneLength: { en: 'or until must be given, and not both', zh: '和 until 必须且只能填写一个' },
  length: {
    en: 'must be a number from 0 up to a year’s worth, or a template',
    zh: '必须是 0 至一年之间的秒数，或模板',
  },
  time: {
    en: 'must be a time such as 2026-04-23T17:00:00+08:00, or a template',
    zh: '必须是带时区的时间（如 2026-04-23T17:00:00+08:00），或模板',
  },
  printable: { en: 'must not hold control characters', zh: '不能包含控制字符' },
  schemaKeyword: { en: 'is not a JSON Schema keyword', zh: '不是 JSON Schema 的关键字' },
  schemaType: {
    en: 'must be object, array, string, number, integer, boolean or null',
    zh: '必须是 object、array、string、number、integer、boolean 或 null',
  },
} satisfies Record<string, Phrase>

const filled = z.string().regex(/\S/, RULES.filled.en)
export const YEAR_IN_SECONDS = 366 * 24 * 3600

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
    default: z.never(RULES.noDefault.en).optional(),
  })
  .refine((field) => field.type !== 'choice' || field.options !== undefined, RULES.options.en)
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
  retry: retrySchema.nullish(),
})

const branchSchema = commonSchema.extend({ select_key: z.string().nullish() })

const codeSchema = commonSchema.extend({ code: filled })

const callSchema = commonSchema.extend({
  workflow_id: filled,
  inputs_mapping: z.record(z.string(), z.string()).nullish(),
  inputs_const: z.record(z.string(), z.unknown()).nullish(),
  output_key: z.string().nullish(),
})

const lengthSchema = z.number().min(0).max(YEAR_IN_SECONDS)
const timeSchema = z.iso.datetime({ offset: true })

/** What a template gives is checked when the step runs. */
function templateOr(accepts: (text: string) => boolean, rule: Phrase): z.ZodString {
  return z.string().refine((text) => isTemplate(text) || (text.trim() !== '' && accepts(text)), rule.en)
}

export function sendsBody(method: string): boolean {
  return !['GET', 'HEAD', 'DELETE'].includes(method.trim().toUpperCase())
}

/** One schema for each node type that this release knows. */
export const NODE_SCHEMAS = {
  set: commonSchema.extend({ values: z.record(z.string(), z.unknown()) }),
  branch: branchSchema,
  loop: branchSchema,
  tool: commonSchema.extend({
    tool_name: filled,
    tool_args: z.record(z.string(), z.unknown()).nullish(),
    /** Templates, which win over the payload. Flocks' `tool_args` are literal, and lose to it. */
    args: z.record(z.string(), z.unknown()).nullish(),
    output_key: z.string().nullish(),
  }),
  ask: commonSchema.extend({
    prompt: filled,
    promptI18n: translationsSchema,
    fields: z
      .array(fieldSchema)
      .min(1, RULES.someField.en)
      .refine((fields) => new Set(fields.map(({ key }) => key)).size === fields.length, RULES.distinctKeys.en)
      .refine(conditionsNameFields, RULES.conditions.en),
    /** An email address, a role or `group:NAME`. */
    assignee: z
      .string()
      .regex(/^[^\p{Cc}\p{Cs}]*$/u, RULES.printable.en)
      .nullish(),
    topic: z.enum([...TOPICS, 'report']).nullish(),
    /** Another question has this topic too, and that is meant. */
    sharesTopic: z.boolean().nullish(),
  }),
  report: commonSchema.extend({
    /** Without it, the run input `lang`, and without that Chinese. */
    language: z.enum(LANGUAGES).nullish(),
    output_key: z.string().nullish(),
  }),
  python: codeSchema,
  javascript: codeSchema,
  logic: branchSchema.extend({ description: filled, code: z.string().nullish() }),
  llm: commonSchema.extend({
    prompt: filled,
    system: z.string().nullish(),
    model: z.string().nullish(),
    temperature: z.number().min(0).max(2).nullish(),
    /** A JSON Schema. With it the output is the reply's checked value, and not its text. */
    schema: z
      .record(z.string(), z.unknown())
      .superRefine((schema, context) => {
        for (const { path, rule } of schemaSlips(schema)) {
          context.addIssue({ code: 'custom', path, message: RULES[rule].en })
        }
      })
      .nullish(),
    output_key: z.string().nullish(),
  }),
  http_request: commonSchema.extend({
    method: filled,
    url: filled,
    headers: z.record(z.string(), z.unknown()).nullish(),
    body: z.unknown().optional(),
    template_body: z.boolean().nullish(),
    follow_redirects: z.boolean().nullish(),
    fail_on_status: z.boolean().nullish(),
    response_key: z.string().nullish(),
  }),
  subworkflow: callSchema,
  foreach: callSchema.extend({
    over: filled,
    as: z.string().nullish(),
    concurrency: z.int().min(1).max(100).nullish(),
  }),
  gate: commonSchema.extend({ over: filled, assert: filled }),
  wait: commonSchema
    .extend({
      seconds: z
        .union([
          lengthSchema,
          templateOr((text) => lengthSchema.safeParse(Number(text)).success, RULES.length),
        ])
        .nullish(),
      until: templateOr((text) => timeSchema.safeParse(text).success, RULES.time).nullish(),
    })
    .refine(({ seconds, until }) => (seconds == null) !== (until == null), {
      path: ['seconds'],
      error: RULES.oneLength.en,
    }),
  /** A sticky note on the canvas. It takes no edges and never runs. */
  note: z.looseObject({
    text: z.string(),
    width: z.number().positive().nullish(),
    height: z.number().positive().nullish(),
  }),
}

export type NodeType = keyof typeof NODE_SCHEMAS
export type NodeOf<Type extends NodeType> = z.infer<(typeof NODE_SCHEMAS)[Type]> & { id: string }

export const RUNNABLE_TYPES = [
  'set',
  'branch',
  'loop',
  'tool',
  'ask',
  'report',
  'subworkflow',
  'foreach',
  'gate',
  'wait',
  'python',
  'javascript',
  'http_request',
  'llm',
  'logic',
] as const satisfies NodeType[]
export type RunnableType = (typeof RUNNABLE_TYPES)[number]

export function isRunnable(type: string): type is RunnableType {
  return RUNNABLE_TYPES.includes(type as RunnableType)
}

export function isNodeType(type: string): type is NodeType {
  return Object.hasOwn(NODE_SCHEMAS, type)
}
