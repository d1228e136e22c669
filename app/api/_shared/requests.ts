import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import { LANGUAGES } from '@/lib/base/language'
import { EditionState, RunStatus } from '@/lib/platform/db/generated/enums'
import { SCOPES } from '@/lib/triage/inbox/scopes'
import { pageNumber, wholeNumber } from './query'

// What routes parse themselves. The OpenAPI document needs these too, and a route file may export only handlers.

const search = z.string().optional()
const late = z.stringbool().optional().describe('Also if the run has succeeded.')

export const QUERIES = {
  wait: z.object({
    wait: z.coerce
      .number()
      .min(0)
      .max(3600)
      .default(0)
      .describe('Seconds to wait until the run is neither queued nor running.'),
  }),
  runs: z.object({
    search,
    status: z.enum(RunStatus).optional(),
    workflowId: z.string().optional(),
    triggerId: z.string().optional(),
    page: pageNumber,
  }),
  returnedForm: z.object({
    reason: z
      .string()
      .max(500)
      .optional()
      .describe('Why the form may take back a risk that the unit reported.'),
  }),
  late: z.object({ late }),
  sheet: z.object({
    late,
    basis: z.string().optional().describe('From the preview. Refuses any other changes than it showed.'),
  }),
  step: z.object({ nodeId: z.string(), pass: z.coerce.number().int().default(1) }),
  report: z.object({ lang: z.enum(LANGUAGES).default('zh') }),
  inbox: z.object({ scope: z.enum(SCOPES).default('mine'), page: pageNumber }),
  editions: z.object({
    search,
    runId: z.string().optional(),
    state: z.enum(EditionState).optional(),
    page: pageNumber,
  }),
  workflows: z.object({ search, archived: z.stringbool().optional(), page: pageNumber }),
  export: z.object({ revision: wholeNumber.optional() }),
  changes: z.object({ after: wholeNumber }),
  revisions: z.object({ page: pageNumber }),
}

export const BODIES = {
  hostText: z.object({ text: z.string() }),
  run: z.object({ workflowId: plainLine, input: z.record(z.string(), z.unknown()).nullish() }),
  answer: z.object({ values: z.unknown() }),
  hosts: z.object({ hosts: z.unknown(), version: z.int() }),
  comparison: z.object({ inventoryIds: z.array(z.string()) }),
  publish: z.object({ revision: z.int().nullish() }).nullable(),
  duplicate: z.object({ name: z.string().nullish() }),
  archive: z.strictObject({ archived: z.boolean().default(true) }),
  restore: z.object({ revision: z.int(), baseRevision: z.int() }),
}
