import { AppError } from '@/lib/base/errors'
import { isHugeInteger, type JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { DeclaredInput, Definition } from './definition'

const JAVASCRIPT_TYPE: Record<string, string> = { text: 'string', number: 'number', flag: 'boolean' }

/** Checks a run's input against the fields that its workflow declares. Other keys pass. */
export function checkInput(definition: Definition, input: JsonObject): void {
  const faults = (definition.inputs ?? []).flatMap((field) => inputFault(field, input) ?? [])
  if (faults.length === 0) return
  throw new AppError('invalid-input', {
    en: faults.map((fault) => fault.en).join(' '),
    zh: faults.map((fault) => fault.zh).join(''),
  })
}

export function inputFault({ key, type, required }: DeclaredInput, input: JsonObject): Phrase | null {
  const value = Object.hasOwn(input, key) ? input[key] : null
  if (value == null || value === '') {
    return required ? { en: `The input “${key}” is required.`, zh: `必须提供输入“${key}”。` } : null
  }
  const wanted = type && Object.hasOwn(JAVASCRIPT_TYPE, type) ? JAVASCRIPT_TYPE[type] : typeof value
  return typeof value === wanted || (wanted === 'number' && isHugeInteger(value))
    ? null
    : { en: `The input “${key}” must be a ${wanted}.`, zh: `输入“${key}”的类型必须是 ${wanted}。` }
}
