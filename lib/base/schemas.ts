import { z } from 'zod'
import { isObject, type JsonObject } from './json'
import type { Phrase } from './language'

export const phraseSchema = z.object({ en: z.string(), zh: z.string() }) satisfies z.ZodType<Phrase>

/** Any JSON object, such as a run's input. Its members are not visited, however many there are. */
export const jsonObjectSchema = z.custom<JsonObject>(isObject).meta({ type: 'object' })

/** An error as it is kept. Its code is any string, since another release may have stored it. */
export const faultSchema = z.object({ code: z.string(), message: phraseSchema })
export type Fault = z.infer<typeof faultSchema>
