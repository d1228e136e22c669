import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import type { ValidNode } from './nodes/node-type'
import {
  type AskField,
  type FieldCondition,
  type FieldType,
  fieldConditionSchema,
  optionsSchema,
  type PEOPLE_TYPES,
} from './nodes/people'
import { renderText, renderValue } from './template/render'
import { phraseOf, type Translations } from './translations'

/** A plugin adds its own as keys, and a `topic` setting to the `ask` node. */
// biome-ignore lint/suspicious/noEmptyInterface: filled in by declaration merging.
export interface PluggedTopics {}

/** Plugins add field types and topics, so any name is read. */
const pluggedName = <Name>() => z.custom<Name>((name) => typeof name === 'string')

const formFieldSchema = z.object({
  key: z.string(),
  type: pluggedName<FieldType>(),
  label: phraseSchema,
  hint: phraseSchema.nullable(),
  required: z.boolean(),
  requiredWhen: fieldConditionSchema.nullable(),
  showWhen: fieldConditionSchema.nullable(),
  options: z.array(z.object({ value: z.string(), label: phraseSchema })),
  suggestion: z.string().nullable(),
  short: z.boolean(),
  min: z.number().nullable(),
  integer: z.boolean(),
})
export type FormField = z.infer<typeof formFieldSchema>

/** An `ask` node with its templates filled in: exactly what the person is shown. */
export const formSchema = z.object({
  prompt: phraseSchema,
  /** What a plugin takes the answer to be about. */
  topic: pluggedName<keyof PluggedTopics>().nullable(),
  fields: z.array(formFieldSchema),
})
export type Form = z.infer<typeof formSchema>

/** Pass `null` for `inputs` to leave the templates as they are written. */
export function buildForm(node: ValidNode<typeof PEOPLE_TYPES.ask>, inputs: JsonObject | null): Form {
  const fill = (text: string): string => (inputs ? renderText(text, inputs) : text)
  const phrase = (text: string, translations: Translations): Phrase => {
    const { en, zh } = phraseOf(text, translations)
    return { en: fill(en), zh: fill(zh) }
  }
  return {
    prompt: phrase(node.prompt, node.promptI18n),
    topic: (node.topic as Form['topic']) ?? null,
    fields: node.fields.map((field) => ({
      key: field.key,
      type: field.type,
      label: phrase(field.label || field.key, field.labelI18n),
      hint: field.hint ? phrase(field.hint, field.hintI18n) : null,
      // `unknown` is always on offer, so leaving a finding out can only be a slip.
      required: field.type === 'finding' || field.required === true,
      requiredWhen: field.requiredWhen ?? null,
      showWhen: field.showWhen ?? null,
      options: optionsOf(field, inputs),
      suggestion: field.suggest ? fill(field.suggest) : null,
      short: field.short === true,
      min: field.min ?? null,
      integer: field.integer === true,
    })),
  }
}

function optionsOf({ key, options }: AskField, inputs: JsonObject | null): FormField['options'] {
  if (options === undefined) return []
  const listed = typeof options !== 'string' ? options : inputs ? renderValue(options, inputs) : [options]
  const parsed = optionsSchema.safeParse(listed)
  if (!parsed.success) {
    throw new AppError('invalid-options', {
      en: `The options of “${key}” must be a list of at least one text.`,
      zh: `“${key}”的选项必须是至少含一项文本的列表。`,
    })
  }
  return parsed.data.map((option) => {
    const { value, label, labelI18n } =
      typeof option === 'string' ? { value: option, label: option, labelI18n: null } : option
    return { value, label: phraseOf(label || value, labelI18n) }
  })
}

export function holds(condition: FieldCondition | null, values: JsonObject): boolean {
  return condition !== null && values[condition.key] === condition.equals
}

/** The values of a question that nobody answered: each finding is unknown, and the rest are absent. */
export function unansweredValues(form: Form): JsonObject {
  return Object.fromEntries(
    form.fields.filter(({ type }) => type === 'finding').map(({ key }) => [key, 'unknown']),
  )
}
