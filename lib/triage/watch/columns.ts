import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'
import { typedFactsSchema } from '@/lib/evidence/model/typed-facts'
import { jsonColumn } from '@/lib/platform/db/json-column'

const newsSchema = z.object({
  title: phraseSchema,
  lines: z.array(phraseSchema),
  /** What a new triage starts with, when the sources name no product. */
  facts: typedFactsSchema.optional(),
})
export type News = z.infer<typeof newsSchema>

export const storedNews = jsonColumn('WatchFlag.newsJson', newsSchema)
