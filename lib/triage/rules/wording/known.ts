import { fold, present, typed } from '@/lib/base/text'
import type { AffectedProduct, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import type { TriageCase } from '../case'
import { mainWeakness } from './weaknesses'

/** The record, when a finding may rest on it: never a rejected or a reserved one. */
export function publishedRecord({ intelligence }: TriageCase): VulnerabilityRecord | null {
  return intelligence?.record?.state === 'PUBLISHED' ? intelligence.record : null
}

/** The products of a published record, with their names ready to print. */
export function listPublishedProducts(triage: TriageCase): AffectedProduct[] {
  const record = publishedRecord(triage)
  if (!record) return []
  return record.products.map((product) => ({ ...product, name: spelling(fold(product.name), record) }))
}

/** Records often give a repository's name, `vendure`, and open their description with the product's. */
function spelling(name: string, { description }: VulnerabilityRecord): string {
  const opening = description?.slice(0, name.length + 1) ?? ''
  return opening.toLowerCase() === `${name} ` ? opening.trimEnd() : name
}

/** What an analyst typed comes first: they have read the notice as well as the record. */
export function weaknessOf(triage: TriageCase): ReturnType<typeof mainWeakness> {
  return (
    mainWeakness(present([typed(triage.facts.weakness)])) ??
    mainWeakness(publishedRecord(triage)?.weaknesses ?? []) ??
    mainWeakness(triage.intelligence?.kevEntry?.weaknesses ?? [])
  )
}

/** The id that a reader can look up. A local one means nothing outside, so its alias stands in. */
export function publicId({ id, facts }: TriageCase): string | null {
  return id.startsWith('LOCAL-') ? typed(facts.alias) : fold(id)
}
