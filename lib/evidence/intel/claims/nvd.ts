import { objectOf, objectsOf, textOf } from '@/lib/base/loose-json'
import type { Claim } from '@/lib/evidence/model/claim'
import { claimsOfAffected } from './affected'
import { claimsOfConfigurations } from './configurations'

/** Reads one item of an NVD 2.0 reply, with or without its `cve` wrapper. */
export function claimsOfNvd(json: unknown): Claim[] {
  const item = objectOf(objectOf(json).cve ?? json)
  const record = textOf(item.id)?.toUpperCase()
  if (!record || /^rejected$/i.test(textOf(item.vulnStatus) ?? '')) return []
  // `affected` is NVD's copy of the CVE record's own lists.
  const copied = objectsOf(item.affected).flatMap(({ source, affectedData }) =>
    claimsOfAffected(affectedData, source === item.sourceIdentifier ? 'cna' : 'adp', record),
  )
  return [...copied, ...claimsOfConfigurations(item.configurations, 'nvd', record)]
}
