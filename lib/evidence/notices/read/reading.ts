import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'
import { passageSchema } from '@/lib/evidence/model/passage'
import { RATINGS } from '@/lib/evidence/model/typed-facts'

const found = <Value extends z.ZodType>(value: Value) => z.object({ value, passage: z.string() })
const foundText = found(z.string())

/** A value, and the words of the notice that it was read from. */
export interface Found<Value = string> {
  value: Value
  passage: string
}

const flawReadingSchema = z.object({
  /** Every id of this one flaw, a CVE id first. */
  ids: z.array(foundText),
  name: foundText.nullable(),
  /** The notice only cites it, as an earlier or a similar flaw. */
  background: z.boolean(),
  rating: found(z.enum(RATINGS)).nullable(),
  /** `null` when the notice does not say either way. */
  exploited: found(z.boolean()).nullable(),
  products: z.array(foundText),
  /** Affected versions only, one range or list each, as written. */
  versions: z.array(foundText),
  /** Fixed and unaffected versions. */
  unaffected: z.array(foundText),
  /** The releases to upgrade to, each after its product where the notice names one. */
  fixedIn: z.array(foundText).optional(),
  /** What must hold for the flaw to be used, in the notice's words. */
  conditions: z.array(foundText).optional(),
  fix: z.array(foundText),
  indicators: z.array(foundText),
})
export type FlawReading = z.infer<typeof flawReadingSchema>

const noticePassageSchema = passageSchema.extend({
  /** The places in `flaws` of those that it may be about; `null` for all. */
  flaws: z.array(z.number()).nullable(),
})
export type NoticePassage = z.infer<typeof noticePassageSchema>

const modelFlawSchema = flawReadingSchema.pick({ ids: true, name: true, versions: true })
export type ModelFlaw = z.infer<typeof modelFlawSchema>

const modelReadingSchema = z.object({
  model: z.string(),
  flaws: z.array(modelFlawSchema),
  /** How many of its values the notice's words did not bear out. */
  discarded: z.number(),
})
export type ModelReading = z.infer<typeof modelReadingSchema>

export const noticeReadingSchema = z.object({
  issuer: foundText.nullable(),
  title: foundText.nullable(),
  number: foundText.nullable(),
  /** `YYYY-MM-DD`. */
  issuedOn: foundText.nullable(),
  deadline: foundText.nullable(),
  /** The highest of the flaws'. */
  rating: found(z.enum(RATINGS)).nullable(),
  /** Of any flaw. */
  exploited: found(z.boolean()).nullable(),
  flaws: z.array(flawReadingSchema),
  /** All that may name an affected version. A flaw's ranges clear nobody until they account for its passages. */
  passages: z.array(noticePassageSchema),
  /** What was not read, or was read by an assumption. */
  notes: z.array(phraseSchema),
  /** What a model read. It only proposes. */
  byModel: modelReadingSchema.optional(),
})
export type NoticeReading = z.infer<typeof noticeReadingSchema>
