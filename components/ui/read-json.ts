import { isObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { parseStrictJson } from '@/lib/base/strict-json'
import { failureOfRefusal, type Outcome } from './outcome'

const NOT_AN_OBJECT: Phrase = { en: 'It must be a JSON object: { … }', zh: '必须是 JSON 对象：{ … }' }

/** Blank text is `undefined`. */
export function readJson(text: string, name: string, objectOnly = false): Outcome {
  try {
    const value = text.trim() ? parseStrictJson(text, name) : undefined
    return objectOnly && value !== undefined && !isObject(value)
      ? { ok: false, code: 'invalid-json', message: NOT_AN_OBJECT }
      : { ok: true, value }
  } catch (error) {
    return failureOfRefusal(error)
  }
}
