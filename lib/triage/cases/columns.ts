import { z } from 'zod'
import { jsonObjectSchema } from '@/lib/base/schemas'
import { typedFactsSchema } from '@/lib/evidence/model/typed-facts'
import { intelligenceSchema } from '@/lib/evidence/model/vulnerability'
import { hitsSchema } from '@/lib/evidence/searches/model'
import { jsonColumn } from '@/lib/platform/db/json-column'
import {
  comparisonSchema,
  hostSchema,
  modelSummarySchema,
  noticeSchema,
  type PinnedSearch,
  pinnedSearchSchema,
  removedUnitSchema,
} from '@/lib/triage/rules/case'

export const storedTriage = {
  notice: jsonColumn('Triage.noticeJson', noticeSchema),
  intelligence: jsonColumn('Triage.intelligenceJson', intelligenceSchema),
  facts: jsonColumn('Triage.factsJson', typedFactsSchema),
  hosts: jsonColumn('Triage.hostsJson', z.array(hostSchema)),
  comparison: jsonColumn('Triage.comparisonJson', comparisonSchema),
  modelSummary: jsonColumn('Triage.modelSummaryJson', modelSummarySchema),
}

export const storedSearch = {
  summary: jsonColumn('Search.summaryJson', pinnedSearchSchema),
  hits: jsonColumn('Search.hitsJson', hitsSchema),
}

/** One part's, oldest first, as the member of a case. A part with none has no such member. */
export function readSearches(
  rows: { unitId: string | null; summaryJson: string }[],
  unitId: string | null,
): { searches?: PinnedSearch[] } {
  const searches = rows
    .filter((row) => row.unitId === unitId)
    .map(({ summaryJson }) => storedSearch.summary.read(summaryJson))
  return searches.length > 0 ? { searches: searches.sort((a, b) => a.at.localeCompare(b.at)) } : {}
}

const formHistorySchema = z.object({
  /** By node, what the forms said last. */
  answers: z.record(z.string(), jsonObjectSchema.nullable()),
  /** Each form that was taken: when it was made, a digest of it, and between which times its answers were stored. */
  taken: z.array(
    z.object({ madeAt: z.string().nullable(), digest: z.string(), from: z.string(), to: z.string() }),
  ),
})
export type FormHistory = z.infer<typeof formHistorySchema>

/** Release 0.1.0 kept only the answers. */
function startHistory(answers: FormHistory['answers']): FormHistory {
  return { answers, taken: [] }
}

export const storedUnit = {
  hosts: jsonColumn('TriageUnit.hostsJson', z.array(hostSchema)),
  form: jsonColumn('TriageUnit.formJson', formHistorySchema, [startHistory]),
  removal: jsonColumn('TriageUnit.removalJson', removedUnitSchema.shape.removal),
}
