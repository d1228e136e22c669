import { z } from 'zod'
import { jsonObjectSchema } from '@/lib/base/schemas'
import { typedFactsSchema } from '@/lib/evidence/model/typed-facts'
import { intelligenceSchema } from '@/lib/evidence/model/vulnerability'
import { jsonColumn } from '@/lib/platform/db/json-column'
import {
  comparisonSchema,
  hostSchema,
  modelSummarySchema,
  noticeSchema,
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

export const storedUnit = {
  hosts: jsonColumn('TriageUnit.hostsJson', z.array(hostSchema)),
  form: jsonColumn('TriageUnit.formJson', z.record(z.string(), jsonObjectSchema.nullable())),
  removal: jsonColumn('TriageUnit.removalJson', removedUnitSchema.shape.removal),
}
