import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv'
import { Ajv2020 } from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { parseStrictJson } from '@/lib/base/strict-json'

const SHOWN_FAULTS = 10

/** Throws at once for a faulty schema, so that no call is paid for. */
export function jsonReader(schema: JsonObject): (text: string) => unknown {
  const fits = compile(schema)
  return (text) => {
    const value = parse(unfenced(text))
    if (fits(value)) return value
    const all = (fits.errors ?? []).map(describe)
    const more = all.length - SHOWN_FAULTS
    const faults = all.slice(0, SHOWN_FAULTS).join('; ')
    throw new AppError('reply-off-schema', {
      en: `The model’s reply does not fit the schema: ${faults}${more > 0 ? `; and ${more} more` : ''}.`,
      zh: `模型的回复不符合 JSON Schema：${faults}${more > 0 ? `；另有 ${more} 处` : ''}。`,
    })
  }
}

function compile({ $schema, ...schema }: JsonObject): ValidateFunction {
  const Validator = /draft-0\d/.test(String($schema)) ? Ajv : Ajv2020
  try {
    // An unknown keyword or format stays an error: a mistyped `required` would let anything pass.
    return addFormats(new Validator({ allErrors: true, logger: false })).compile({
      ...schema,
      $async: undefined,
    })
  } catch (error) {
    throw new AppError('invalid-schema', {
      en: `The schema for the reply is not a valid JSON Schema: ${messageOf(error)}`,
      zh: `回复所用的 JSON Schema 无效：${messageOf(error)}`,
    })
  }
}

function parse(text: string): unknown {
  try {
    return parseStrictJson(text, '\0')
  } catch (error) {
    if (!isAppError(error)) throw error
    const { en, zh } = error.phrase
    throw new AppError('reply-not-json', {
      en: en.replace('\0', 'The model’s reply'),
      zh: zh.replace('\0 ', '模型的回复'),
    })
  }
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.allowedValues ?? params.additionalProperty
  return `${instancePath.slice(1).replaceAll('/', '.') || '$'} ${message}${detail === undefined ? '' : ` (${JSON.stringify(detail)})`}`
}

/** The inside of a reply that is one Markdown code block; any other reply as it is. */
function unfenced(text: string): string {
  return /^(`{3,})[\w-]*[ \t]*\r?\n(.*)\n\1$/s.exec(text.trim())?.[2] ?? text
}
