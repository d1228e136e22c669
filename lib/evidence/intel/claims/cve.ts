import { objectOf, objectsOf, textOf } from '@/lib/base/loose-json'
import { targetOf } from '@/lib/evidence/matching/find-claims'
import { relateAny } from '@/lib/evidence/matching/identity/relate'
import type { Claim } from '@/lib/evidence/model/claim'
import { claimsOfAffected, hasStrayEntry } from './affected'
import { claimsOfConfigurations } from './configurations'
import { markIncomplete } from './incomplete'

/** Reads a record in CVE JSON 5.x. */
export function claimsOfCve(json: unknown): Claim[] {
  const { cveMetadata, containers } = objectOf(json)
  const record = textOf(objectOf(cveMetadata).cveId)?.toUpperCase()
  if (!record || textOf(objectOf(cveMetadata).state)?.toUpperCase() !== 'PUBLISHED') return []
  const { cna, adp } = objectOf(containers)
  const claims = [
    ...claimsOfContainer(objectOf(cna), 'cna', record),
    ...objectsOf(adp).flatMap((container) => claimsOfContainer(container, 'adp', record)),
  ]
  return markIncomplete(
    claims,
    objectsOf([cna, ...objectsOf(adp)]).some((each) => hasStrayEntry(each.affected)),
  )
}

function claimsOfContainer(
  container: Record<string, unknown>,
  source: 'cna' | 'adp',
  record: string,
): Claim[] {
  const listed = claimsOfAffected(container.affected, source, record)
  // `cpeApplicability` is generated from the list and loses its branches, so it only fills gaps.
  const described = listed
    .filter((claim) => claim.unaffected || claim.affected.some((range) => range.kind !== 'unreadable'))
    .flatMap((claim) => targetOf(claim).names)
  const added = claimsOfConfigurations(container.cpeApplicability, source, record)
  return [...listed, ...added.filter((claim) => relateAny(targetOf(claim).names, described) === null)]
}
