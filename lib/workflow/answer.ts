import { z } from 'zod'
import { AppError, isAppError } from '@/lib/base/errors'
import type { FieldFault } from '@/lib/base/field-faults'
import { FINDINGS } from '@/lib/base/finding'
import { isHugeInteger, isObject, type JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { firstProblems, shortened } from '@/lib/base/problems'
import { type Form, type FormField, holds } from './form'
import type { PluggedFieldTypes } from './nodes/people'
import { vocabulary } from './vocabulary'

/** Checks an answer against its form and returns it without blanks. The error lists its faults. */
export function readAnswer(form: Form, input: unknown): JsonObject {
  if (!isObject(input)) throw invalid([{ en: '“values” must be an object', zh: '“values”必须是对象' }])
  const keys = form.fields.map(({ key }) => key)
  const strays = Object.keys(input).filter((key) => !keys.includes(key))
  const faults: Phrase[] = strays.slice(0, LIMITS.problemsListed).map((key) => ({
    en: `“${key}” is not a field of this question, which takes ${keys.join(', ')}`,
    zh: `此问题没有“${key}”字段，可用字段为 ${keys.join('、')}`,
  }))
  const fields: FieldFault[] = []
  const entries: [string, unknown][] = []
  for (const field of form.fields) {
    try {
      const value = readField(form, field, input)
      if (value !== undefined) entries.push([field.key, value])
    } catch (error) {
      if (!isAppError(error)) throw error
      fields.push({ path: field.key, label: field.label, message: shortened(error.phrase) })
      faults.push({
        en: `${field.label.en} (${field.key}): ${error.phrase.en}`,
        zh: `${field.label.zh}：${error.phrase.zh}`,
      })
    }
  }
  if (faults.length > 0)
    throw invalid(
      firstProblems(faults, Math.max(0, strays.length - LIMITS.problemsListed)),
      strays.length > 0 ? undefined : fields.slice(0, LIMITS.problemsListed),
    )
  const values = Object.fromEntries(entries)
  // Half the step limit: the step's output wraps these values, and must not fail once they are accepted.
  const limit = LIMITS.stepOutputBytes / 2
  if (new TextEncoder().encode(JSON.stringify(values)).length > limit) {
    throw invalid([
      { en: `it is over the limit of ${formatBytes(limit)}`, zh: `超过 ${formatBytes(limit)} 的上限` },
    ])
  }
  return values
}

/** One field of an answer, or `undefined` if it was left blank. */
export function readField(form: Form, field: FormField, input: JsonObject): unknown {
  const given = Object.hasOwn(input, field.key) ? input[field.key] : undefined
  const required = field.required || holds(field.requiredWhen, input)
  if (required && isBlank(given)) throw needed(field)
  for (const findFault of required ? Object.values(vocabulary.answerRules) : []) {
    const fault = findFault(form, field, given)
    if (fault) throw new AppError('invalid-answer', fault)
  }
  // Not under a topic, whose plugin may add its numbers up.
  if (field.type === 'number' && form.topic === null && isHugeInteger(given)) {
    readNumber({ ...field, integer: false }, Number(given))
    return given
  }
  return isBlank(given) || (!required && isSuggestion(field, given)) ? undefined : readValue(field, given)
}

export function isBlank(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0
  return value == null || (typeof value === 'string' && value.trim() === '')
}

/** Wording that came back unchanged is not the person's, and would go stale if it were kept. */
function isSuggestion({ suggestion }: FormField, value: unknown): boolean {
  const plain = (text: string): string => text.replaceAll('\r\n', '\n').trim()
  return suggestion !== null && typeof value === 'string' && plain(value) === plain(suggestion)
}

function readValue(field: FormField, value: unknown): unknown {
  switch (field.type) {
    case 'finding':
      return oneOf(FINDINGS, value)
    case 'choice':
      return oneOf(
        field.options.map((option) => option.value),
        value,
      )
    case 'flag':
      return expect(z.boolean(), value, { en: 'must be true or false', zh: '必须是 true 或 false' })
    case 'text':
      return expect(z.string(), value, { en: 'must be text', zh: '必须是文本' })
    case 'number':
      return readNumber(field, value)
    case 'date':
      return expect(z.iso.date(), value, {
        en: 'must be a date such as 2026-04-23',
        zh: '必须是日期，如 2026-04-23',
      })
    case 'file':
      return expect(z.array(z.uuid()), value, {
        en: 'must be a list of attachment ids',
        zh: '必须是附件编号的列表',
      })
    default: {
      const read = vocabulary.fieldReaders[field.type satisfies keyof PluggedFieldTypes]
      if (read) return read(value)
      throw new Error(`No plugin reads a field of the type “${field.type}”.`)
    }
  }
}

function readNumber({ min, integer }: FormField, value: unknown): number {
  const schema = integer ? z.int() : z.number()
  return expect(min === null ? schema : schema.min(min), value, {
    en: `must be a ${integer ? 'whole ' : ''}number${min === null ? '' : ` of at least ${min}`}`,
    zh: `必须是${min === null ? '' : `不小于 ${min} 的`}${integer ? '整数' : '数字'}`,
  })
}

function oneOf(allowed: readonly string[], value: unknown): string {
  return expect(z.enum(allowed), value, {
    en: `must be one of ${allowed.join(', ')}`,
    zh: `必须是 ${allowed.join('、')} 之一`,
  })
}

function expect<Value>(schema: z.ZodType<Value>, value: unknown, rule: Phrase): Value {
  if (z.validate(schema, value)) return schema.parse(value)
  throw new AppError('invalid-answer', rule)
}

function needed({ required, requiredWhen }: FormField): AppError {
  return new AppError('invalid-answer', {
    en: required ? 'is required' : `is required when ${requiredWhen?.key} is “${requiredWhen?.equals}”`,
    zh: required ? '必须填写' : '作此回答时必须填写',
  })
}

function invalid(faults: Phrase[], fields?: FieldFault[]): AppError {
  return new AppError(
    'invalid-answer',
    {
      en: `The answer was not saved. ${faults.map((fault) => fault.en.replace(/\.$/, '')).join('; ')}.`,
      zh: `回答未保存。${faults.map((fault) => fault.zh.replace(/。$/, '')).join('；')}。`,
    },
    { fields },
  )
}
