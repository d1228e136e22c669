import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'
import { typedFactsSchema } from '@/lib/evidence/model/typed-facts'
import { jsonColumn } from '@/lib/platform/db/json-column'

/** How soon something is checked. What a change names goes before what it may merely bear on. */
export const [LATER, SOON, FIRST] = [1, 2, 3]

/** What a dismissal is held against. */
const weightSchema = z.object({
  rank: z.number(),
  severity: z.number(),
  affected: z.number(),
  atRisk: z.number(),
})
export type Weight = z.infer<typeof weightSchema>

const newsSchema = z.object({
  title: phraseSchema,
  lines: z.array(phraseSchema),
  /** What a new triage starts with, when the sources name no product. */
  facts: typedFactsSchema.optional(),
  /** Of an offer. Release 0.1.0 stored none. */
  weight: weightSchema.optional(),
  /** Of an offer's hosts at risk. They are listed only once it is settled, since most offers never are. */
  hosts: z.object({ digest: z.number(), marks: z.array(z.number()).optional() }).optional(),
})
export type News = z.infer<typeof newsSchema>

export const storedNews = jsonColumn('WatchFlag.newsJson', newsSchema)
