import { createHash } from 'node:crypto'
import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'
import { linesOf, present } from '@/lib/base/text'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { noticeSchema, type TriageCase } from '@/lib/triage/rules/case'
import { classifyReply, listParts } from '@/lib/triage/rules/units'
import { VERDICT_STATUSES, type Verdict } from '@/lib/triage/rules/verdict/assess'
import { listPublishedProducts } from '@/lib/triage/rules/wording/known'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'

// What lists know of a triage without loading it.

const summarySchema = z.object({
  id: z.string(),
  name: phraseSchema,
  products: z.array(z.string()),
  notice: noticeSchema.pick({ issuer: true, title: true, number: true, deadline: true }),
  status: z.enum(VERDICT_STATUSES),
  incident: z.boolean(),
  /** How many units have yet to answer in full. */
  awaited: z.int(),
})
export type TriageSummary = z.infer<typeof summarySchema>
export const storedSummary = jsonColumn('TriageDigest.summaryJson', summarySchema)

export function summarizeTriage(
  triage: TriageCase,
  { status, incident }: Pick<Verdict, 'status' | 'incident'>,
): TriageSummary {
  const { issuer, title, number, deadline } = triage.notice
  const products = [
    ...linesOf(triage.facts.product).map(({ zh }) => zh),
    ...listPublishedProducts(triage).flatMap(({ vendor, name }) => present([vendor, name])),
  ]
  return {
    id: triage.id,
    name: vulnerabilityName(triage),
    products: [...new Set(products)],
    notice: { issuer, title, number, deadline },
    status,
    incident,
    awaited: (triage.units ?? []).filter((unit) => classifyReply(unit) !== 'answered').length,
  }
}

/** Its id and every alias, in upper case. */
export function listFlawIds({ id, facts, intelligence }: TriageCase): string[] {
  const known = [intelligence?.id, ...(intelligence?.aliases ?? []), ...(intelligence?.record?.aliases ?? [])]
  return [...new Set(present([id, facts.alias, ...known]).map((each) => each.toUpperCase()))]
}

/** Unit, name, address and system, by which the register counts a host once. A stopgap is no fix. */
export function listUnfixedHosts(triage: TriageCase): string[] {
  const keys = listParts(triage).flatMap(({ unit, triage: part }) =>
    part.hosts
      .filter(({ status }) => status === 'affected' || status === 'mitigated')
      .map((row) => JSON.stringify([unit?.name ?? row.unit, row.host, row.ip, row.system])),
  )
  return [...new Set(keys)]
}

export function digestOf(identity: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(identity)).digest('base64url').slice(0, 22)
}
