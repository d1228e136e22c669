import { z } from 'zod'
import { FINDINGS } from '@/lib/base/finding'
import { isObject, type JsonObject, textOr } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { rule } from '@/lib/base/parse-with'
import { translationsSchema } from '../translations'
import { defineNodeType, filled, type Member, type Setting } from './node-type'

/** A plugin adds its own as keys, and the schema and the readers that go with them to its vocabulary. */
// biome-ignore lint/suspicious/noEmptyInterface: filled in by declaration merging.
export interface PluggedFieldTypes {}

export const FIELD_TYPES = {
  finding: { en: 'Finding: yes, no, unknown', zh: '核查结论：是、否、不确定' },
  flag: { en: 'Yes or no', zh: '是或否' },
  text: { en: 'Text', zh: '文本' },
  number: { en: 'Number', zh: '数字' },
  choice: { en: 'Choice', zh: '单选' },
  date: { en: 'Date', zh: '日期' },
  file: { en: 'Files', zh: '附件' },
}
export type FieldType = keyof typeof FIELD_TYPES | keyof PluggedFieldTypes

export const BOOLEANS = ['true', 'false']

const optionSchema = z.union([
  filled,
  z.looseObject({ value: filled, label: z.string().optional(), labelI18n: translationsSchema }),
])
export const optionsSchema = z.array(optionSchema).min(1)

/** Holds when the field `key` of the same form has the value `equals`. */
export const fieldConditionSchema = z.object({
  key: filled,
  equals: z.union([z.string(), z.boolean(), z.number()]),
})
export type FieldCondition = z.infer<typeof fieldConditionSchema>

function fieldSchema(types: FieldType[]) {
  return z
    .looseObject({
      key: filled,
      type: z.enum(types),
      label: z.string().optional(),
      labelI18n: translationsSchema,
      hint: z.string().optional(),
      hintI18n: translationsSchema,
      required: z.boolean().optional(),
      requiredWhen: fieldConditionSchema.optional(),
      showWhen: fieldConditionSchema.optional(),
      /** For `choice`: a list, or a template that gives one. */
      options: z.union([optionsSchema, filled]).optional(),
      /** For `text`: a template for wording to start from. It is an answer only if the person changes it. */
      suggest: z.string().optional(),
      /** For `text`: one line instead of a box. */
      short: z.boolean().optional(),
      /** For `number`. */
      min: z.number().optional(),
      integer: z.boolean().optional(),
      default: z
        .never(
          rule({
            en: 'is not allowed: a question has no default answer',
            zh: '不可设置：问题不能有默认答案',
          }),
        )
        .optional(),
    })
    .refine(
      (field) => field.type !== 'choice' || field.options !== undefined,
      rule({ en: 'is a choice, and needs options', zh: '是单选字段，必须提供选项' }),
    )
}
export type AskField = z.infer<ReturnType<typeof fieldSchema>>

/** A question's answer fields, each of a type among `choices`. */
export function fieldsSetting(choices: Record<string, Phrase>) {
  const schema = z
    .array(fieldSchema(Object.keys(choices) as FieldType[]))
    .min(1, rule({ en: 'must hold at least one field', zh: '至少需要一个字段' }))
    .refine(
      (fields) => new Set(fields.map(({ key }) => key)).size === fields.length,
      rule({ en: 'repeat a key; keys must differ', zh: '中有重复的键，各字段的键必须不同' }),
    )
    .refine(
      (fields) =>
        fields
          .flatMap(({ requiredWhen, showWhen }) => [requiredWhen, showWhen])
          .every((condition) => !condition || fields.some(({ key }) => key === condition.key)),
      rule({
        en: 'have a wrong condition: requiredWhen and showWhen must name a field of this question',
        zh: '中的条件有误：requiredWhen 和 showWhen 必须引用本问题的字段',
      }),
    )
  return { schema, kind: 'fields', choices, label: { en: 'Answer fields', zh: '回答字段' } } satisfies Setting
}

/** The values that a field can have, if they can be listed. */
export function listFieldValues({ type, options }: JsonObject): (string | boolean)[] | undefined {
  if (type === 'finding') return [...FINDINGS]
  if (type === 'flag') return [true, false]
  if (type !== 'choice' || !Array.isArray(options)) return undefined
  return options.map((option) => textOr(isObject(option) ? option.value : option, ''))
}

export const FINDING_FIELD = {
  key: 'finding',
  type: 'finding',
  label: 'Your finding',
  labelI18n: { zh: '核查结论' },
} as const
export const NOTES_FIELD = {
  key: 'notes',
  type: 'text',
  label: 'Notes',
  labelI18n: { zh: '补充说明' },
} as const

const QUESTION = { en: 'Question', zh: '问题' }

const ask = defineNodeType({
  title: QUESTION,
  hint: { en: 'Asks a person and waits for the answer.', zh: '向相关人员提问并等待回答。' },
  purpose:
    'Asks a person, and waits. Its output, under its own id, is {state, responded, values}. A finding is yes, no or unknown; unanswered it is unknown. There are no default answers.',
  icon: 'MessageCircleQuestion',
  group: 'people',
  start: { prompt: '', fields: [FINDING_FIELD, NOTES_FIELD] },
  settings: {
    prompt: { schema: filled, kind: 'prose', label: QUESTION },
    promptI18n: { schema: translationsSchema, kind: 'templates', label: QUESTION },
    fields: fieldsSetting(FIELD_TYPES),
    assignee: {
      schema: z
        .string()
        .regex(
          /^[^\p{Cc}\p{Cs}]*$/u,
          rule({ en: 'must not hold control characters', zh: '不能包含控制字符' }),
        )
        .nullish(),
      kind: 'text',
      label: { en: 'Who answers', zh: '回答人' },
      hint: { en: 'An email address, a role, or group:NAME.', zh: '邮箱地址、角色，或 group:小组名称。' },
    },
  },
  reads: [],
  writes: 'own-id',
  parts: ({ fields }): Member[] => [
    { path: 'values' },
    ...(Array.isArray(fields) ? fields : []).filter(isObject).map((field) => ({
      path: `values.${textOr(field.key, '')}`,
      options: listFieldValues(field)?.map(String),
      optional: field.type !== 'finding',
    })),
    { path: 'state', options: ['answered', 'timed_out', 'closed'] },
    { path: 'responded', options: BOOLEANS },
    { path: 'by' },
    { path: 'at' },
  ],
  routing: 'all',
  reach: 'inside',
  retried: false,
})

const size = z.number().positive().nullish()

const note = defineNodeType({
  title: { en: 'Sticky note', zh: '便签' },
  hint: { en: 'A remark for other editors. It never runs.', zh: '给其他编辑者的说明，不参与运行。' },
  purpose: 'A note on the canvas. It has no edges and never runs.',
  icon: 'StickyNote',
  group: 'people',
  start: { text: '' },
  settings: {
    text: { schema: z.string(), kind: 'long-text', label: { en: 'Text', zh: '内容' } },
    width: { schema: size, kind: 'number', label: { en: 'Width', zh: '宽度' } },
    height: { schema: size, kind: 'number', label: { en: 'Height', zh: '高度' } },
  },
  reads: [],
  writes: [],
  parts: () => [],
  routing: 'all',
  reach: 'inside',
  retried: false,
})

export const PEOPLE_TYPES = {
  ask,
  // It never runs, so the common settings do not apply to it.
  note: { ...note, schema: z.looseObject(note.schema.pick({ text: true, width: true, height: true }).shape) },
}
