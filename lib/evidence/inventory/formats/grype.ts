import type { JsonObject } from '@/lib/base/json'
import { listOf, objectOf, objectsOf, textOf, timeOf } from '@/lib/base/loose-json'
import { findingIds } from '../identifiers'
import { type Listing, ONLY_FINDINGS } from '../listing'
import { type FormatReader, packageOf, readStatedSource } from './format'

export const grype: FormatReader = {
  json: { recognises: isGrypeReport, read: readGrype },
}

function readGrype(report: JsonObject, listing: Listing): void {
  listing.warn(ONLY_FINDINGS)
  listing.takenAt = timeOf(objectOf(report.descriptor).timestamp)
  const { target } = objectOf(report.source)
  const host =
    (textOf(objectOf(target).userInput) ?? textOf(target))?.replace(/^(\.\/?|unknown)$/, '') || listing.label
  const matches = listOf(report.matches)
  // A finding that a rule suppressed is not reported, but its package is installed all the same.
  for (const [index, match] of [...matches, ...listOf(report.ignoredMatches)].map(objectOf).entries()) {
    const place = `#${index + 1}`
    const { name, version, purl, cpes, upstreams, metadata } = objectOf(match.artifact)
    const [upstream] = objectsOf(upstreams)
    const { Source, SourceRpm, OriginPackage } = objectOf(metadata)
    const source = readStatedSource({
      source: upstream?.name ?? Source ?? SourceRpm ?? OriginPackage,
      sourceVersion: upstream?.version,
    })
    const found = packageOf({ product: name, version, purl, cpe: cpes, source }, place, listing)
    const reported =
      index < matches.length
        ? [objectOf(match.vulnerability), ...objectsOf(match.relatedVulnerabilities)]
        : []
    if (found)
      listing.merge({ host, place, findings: findingIds(reported.map(({ id }) => textOf(id))), ...found })
  }
}

function isGrypeReport(root: JsonObject): boolean {
  const [first] = objectsOf(root.matches)
  return 'matches' in root && !!(root.descriptor || root.source || objectOf(first?.artifact).name)
}
