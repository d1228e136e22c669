import type { Phrase } from '@/lib/base/language'
import { NO_HOST, NO_NAME } from '@/lib/evidence/inventory/formats/format'
import { findingIds, given } from '@/lib/evidence/inventory/identifiers'
import type { Listing } from '@/lib/evidence/inventory/listing'
import { PACKAGE_TYPES, writeListedPurl } from '@/lib/evidence/matching/listed/package-lines'
import type { Connector } from './connector'
import type { Device } from './device'
import { BASIC_CREDENTIALS, readDocuments, valuesAt } from './opensearch-api'
import { checkLayout, type LogLayout, searchLogs } from './opensearch-logs'

/** Version 5 moves `agent` below `wazuh`. */
const ofAgent = (...names: string[]): string[] =>
  names.flatMap((name) => [`agent.${name}`, `wazuh.agent.${name}`])

/** With the fields of web servers' logs, and of Suricata's where Wazuh reads them. */
const ALERTS: LogLayout = {
  index: 'wazuh-alerts-*',
  reads: 'alerts',
  time: 'timestamp',
  request: ['data.url', 'data.http.url'],
  rule: ['rule.description', 'rule.cve', 'data.alert.signature', 'data.alert.metadata.cve'],
  source: ['data.srcip', 'data.src_ip'],
  target: ['data.dest_ip', ...ofAgent('name', 'ip')],
  status: ['data.id', 'data.http.status'],
  except: { terms: { 'rule.groups': ['vulnerability-detector', 'sca'] } },
}

/** OpenSearch, with the indices and fields of Wazuh's indexer. */
export const wazuh: Connector = {
  name: { en: 'Wazuh', zh: 'Wazuh' },
  kind: 'siem',
  exampleAddress: 'https://wazuh-indexer.example.internal:9200',
  credentials: BASIC_CREDENTIALS,
  options: [],
  isUntried: true,
  marksSuccess: false,
  test: async (device) => void (await checkLayout(device, ALERTS)),
  searches: { traces: (device, request, progress) => searchLogs(device, ALERTS, request, progress) },
  listSoftware,
}

/** Packages and vulnerabilities are read together, since older releases have the vulnerabilities and no inventory. */
const STATES = 'wazuh-states-*'
const HAS_PACKAGE = { exists: { field: 'package.name' } }
const ONLY_PACKAGES: Phrase = {
  en: 'Wazuh lists what package managers installed on hosts that have its agent, and its older releases only packages with a known flaw. Other software may still be there.',
  zh: 'Wazuh 只列出已安装 Agent 的主机上由包管理器安装的软件，较早的版本只列出存在已知漏洞的软件包。其他软件仍可能存在。',
}

async function listSoftware(device: Device, listing: Listing): Promise<void> {
  listing.warn(ONLY_PACKAGES)
  const _source = [
    'package.name',
    'package.version',
    'package.type',
    'vulnerability.id',
    ...ofAgent('id', 'name', 'host.ip'),
  ]
  // The inventory's index sorts first, and only it has an agent's address.
  const documents = readDocuments(device, STATES, { query: HAS_PACKAGE, _source, sort: ['_index', '_doc'] })
  const addresses = new Map<string, string>()
  for await (const { _source: document } of documents) {
    const first = (...names: string[]): string | null =>
      names.flatMap((name) => valuesAt(document, name))[0] ?? null
    const [host, product] = [first(...ofAgent('name', 'id')), first('package.name')]
    if (!host || !product) {
      listing.unread(host ? NO_NAME : NO_HOST, host ?? product ?? '?')
      continue
    }
    const ip = addresses.get(host) ?? first(...ofAgent('host.ip'))
    if (ip) addresses.set(host, ip)
    const version = given(first('package.version'))
    const type = PACKAGE_TYPES.find((each) => each === first('package.type'))
    const purl = writeListedPurl({ product, version, type })
    listing.merge({
      host,
      ip,
      product,
      version,
      purl,
      findings: findingIds([first('vulnerability.id')]),
      place: host,
    })
  }
}
