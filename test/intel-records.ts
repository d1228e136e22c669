import type { JsonObject } from '@/lib/base/json'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'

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

export function nvdJson(id: string, item: JsonObject = {}): JsonObject {
  const descriptions = [{ lang: 'en', value: 'Acme Gate trusts a header.' }]
  const lastModified = '2024-03-02T08:00:00.000'
  return {
    cve: {
      id,
      sourceIdentifier: 'psirt@acme.example',
      lastModified,
      vulnStatus: 'Analyzed',
      descriptions,
      ...item,
    },
  }
}

export function nvdPage(vulnerabilities: unknown[], totalResults = vulnerabilities.length): JsonObject {
  return { startIndex: 0, totalResults, format: 'NVD_CVE', vulnerabilities }
}

export function osvJson(id: string, aliases: string[], members: JsonObject = {}): JsonObject {
  const ranges = [{ type: 'SEMVER', events: [{ introduced: '0' }, { fixed: '2.1.0' }] }]
  const affected = [{ package: { ecosystem: 'npm', name: 'acme-gate' }, ranges }]
  return { id, modified: '2024-03-03T00:00:00Z', aliases, summary: 'Header flaw', affected, ...members }
}

export function cnvdXml(...entries: [id: string, ...cves: string[]][]): string {
  const records = entries.map(
    ([id, ...cves]) =>
      `<vulnerability><number>${id}</number><cves>${cves.map((cve) => `<cve><cveNumber>${cve}</cveNumber></cve>`).join('')}</cves>` +
      '<title>某网关命令执行漏洞</title><serverity>高</serverity><openTime>2024-03-04</openTime>' +
      '<products><product>Acme Gate &lt;2.10</product></products></vulnerability>',
  )
  return `<?xml version="1.0"?>\n<vulnerabilitys>\n${records.join('\n')}</vulnerabilitys>`
}
