import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'

/** What the words around a version say that it is. */
const SENSES = [
  /** Affected itself. */
  'at',
  /** Where affected versions start, start and never end, stop short, or end. */
  'from',
  'onwards',
  'below',
  'through',
  /** A fix, which may show a branch that the ranges lack. */
  'fixed',
  /** Only named. */
  'named',
  /** Words with no number: older versions, every version, and versions that are not given. */
  'older',
  'all',
  'untold',
] as const

const markSchema = z.object({ at: z.int().min(0), text: z.string(), sense: z.enum(SENSES) })

/** Words of a notice that may name affected versions. `marks` are the versions, by their place in `text`. */
export const passageSchema = z.object({
  text: z.string(),
  marks: z.array(markSchema),
  /** In place of words: a part of the file that could not be read, such as a scanned page. */
  note: phraseSchema.optional(),
})

export type Mark = z.infer<typeof markSchema>
export type Passage = z.infer<typeof passageSchema>
