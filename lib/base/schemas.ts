import { z } from 'zod'
import { isObject, type JsonObject } from './json'
import type { Phrase } from './language'

export const phraseSchema = z.object({ en: z.string(), zh: z.string() }) satisfies z.ZodType<Phrase>

/** Any JSON object, such as a run's input. Its members are not visited, however many there are. */
export const jsonObjectSchema = z.custom<JsonObject>(isObject).meta({ type: 'object' })
