import type { JsonObject } from '@/lib/base/json'
import type { VersionRange } from '@/lib/triage/vulnerability'

// Invented records for tests.

export function cveJson(id: string, cna: JsonObject = {}, metadata: JsonObject = {}): JsonObject {
  return {
    dataType: 'CVE_RECORD',
    dataVersion: '5.1',
    cveMetadata: { cveId: id, state: 'PUBLISHED', dateUpdated: '2024-03-01T08:00:00.000Z', ...metadata },
    containers: {
      cna: { descriptions: [{ lang: 'en', value: 'Acme Gate trusts a "{" header. 网关' }], ...cna },
    },
  }
}

export function kevJson(ids: string[], dateReleased = '2024-06-01T12:00:00.000Z'): JsonObject {
  return {
    catalogVersion: dateReleased.slice(0, 10).replaceAll('-', '.'),
    dateReleased,
    count: ids.length,
    vulnerabilities: ids.map((cveID) => ({
      cveID,
      vendorProject: 'Acme',
      product: 'Gate',
      vulnerabilityName: 'Acme Gate header flaw',
      dateAdded: '2024-04-02',
      knownRansomwareCampaignUse: 'Known',
      cwes: ['CWE-290'],
    })),
  }
}

/** In interval notation, with `?` before what is unreadable. */
export function rangeText(range: VersionRange): string {
  if (range.kind === 'exact') return range.version
  if (range.kind === 'unreadable') return `?${range.text}`
  const { from, to } = range
  return `${from?.inclusive ? '[' : '('}${from?.version ?? ''},${to?.version ?? ''}${to?.inclusive ? ']' : ')'}`
}
