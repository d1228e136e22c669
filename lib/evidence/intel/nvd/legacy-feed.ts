import type { JsonObject } from '@/lib/base/json'
import { objectOf, objectsOf, textOf } from '@/lib/base/loose-json'

/** Rewrites an item of the retired 1.1 feeds, which isolated sites still hold, as one of 2.0. */
export function fromLegacyFeed(item: JsonObject): JsonObject {
  const [cve, impact] = [objectOf(item.cve), objectOf(item.impact)]
  const meta = objectOf(cve.CVE_data_meta)
  const descriptions = objectsOf(objectOf(cve.description).description_data)
  const [v3, v2] = [objectOf(impact.baseMetricV3).cvssV3, objectOf(impact.baseMetricV2).cvssV2]
  const isRejected = /^(\*\* REJECT \*\*|Rejected reason)/.test(textOf(descriptions[0]?.value) ?? '')
  return {
    id: meta.ID,
    sourceIdentifier: meta.ASSIGNER,
    published: item.publishedDate,
    lastModified: item.lastModifiedDate,
    vulnStatus: isRejected ? 'Rejected' : undefined,
    descriptions,
    metrics: {
      [objectOf(v3).version === '3.0' ? 'cvssMetricV30' : 'cvssMetricV31']: v3 && [{ cvssData: v3 }],
      cvssMetricV2: v2 && [{ cvssData: v2 }],
    },
    weaknesses: objectOf(cve.problemtype).problemtype_data,
    configurations: objectsOf(objectOf(item.configurations).nodes).map(configurationOf),
    references: objectOf(cve.references).reference_data,
  }
}

function configurationOf(node: JsonObject): JsonObject {
  return objectsOf(node.children).length > 0
    ? { operator: node.operator, nodes: nodesOf(node).filter(({ cpeMatch }) => cpeMatch.length > 0) }
    : { nodes: nodesOf(node) }
}

function nodesOf(node: JsonObject): (JsonObject & { cpeMatch: JsonObject[] })[] {
  const cpeMatch = objectsOf(node.cpe_match).map(({ cpe23Uri, cpe_name: _, ...bounds }) => ({
    criteria: cpe23Uri,
    ...bounds,
  }))
  return [
    { operator: node.operator, negate: node.negate, cpeMatch },
    ...objectsOf(node.children).flatMap(nodesOf),
  ]
}
