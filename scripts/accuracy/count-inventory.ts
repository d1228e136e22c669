import { parse } from 'csv-parse/sync'

// A second, naive count of what a scanner's or an SBOM's file holds. It imports nothing of the product.

export interface Count {
  format: string
  packages: { name: string; version: string }[]
  /** Names or addresses, of which one for each host is enough. */
  hosts: string[][]
  ids: string[]
}

type Node = Record<string, unknown>
type Found = Pick<Count, 'format'> & Partial<Count>

/** `null` for a file of no such format. */
export function countFile(text: string): Count | null {
  const found = /^\s*[{[]/.test(text)
    ? countJson(text)
    : /^\s*</.test(text)
      ? countXml(text)
      : countLines(text)
  const ids = [...new Set(text.toUpperCase().match(/\bCVE-\d{4}-\d{4,}/g))]
  return found && { packages: [], hosts: [], ids, ...found }
}

function listNodes(value: unknown, key = ''): [key: string, node: Node][] {
  if (Array.isArray(value)) return value.flatMap((item) => listNodes(item, key))
  if (typeof value !== 'object' || !value || ['tools', 'pedigree', 'formulation'].includes(key)) return []
  return [[key, value as Node], ...Object.entries(value).flatMap(([name, item]) => listNodes(item, name))]
}

function countJson(text: string): Found | null {
  const isLines = /^\{.*\}\s*\n\{/.test(text)
  const nodes = listNodes(JSON.parse(isLines ? `[${text.trim().split(/\s*\n/).join()}]` : text))
  const under = (key: string): Node[] => nodes.filter(([name]) => name === key).map(([, node]) => node)
  const named = (list: Node[], name: string, version: string): Count['packages'] =>
    list.map((node) => ({ name: String(node[name] ?? ''), version: String(node[version] ?? '') }))
  const has = (key: string): boolean => nodes.some(([, node]) => key in node)
  if (has('bomFormat'))
    return { format: 'CycloneDX', packages: named(under('components'), 'name', 'version') }
  if (has('spdxVersion') && !has('@graph'))
    return { format: 'SPDX 2', packages: named(under('packages'), 'name', 'versionInfo') }
  if (has('@graph')) {
    const packages = under('@graph').filter(({ type }) => /Package$/.test(String(type)))
    return { format: 'SPDX 3', packages: named(packages, 'name', 'software_packageVersion') }
  }
  if (has('matches')) return { format: 'Grype', packages: named(under('artifact'), 'name', 'version') }
  if (has('artifacts')) return { format: 'Syft', packages: named(under('artifacts'), 'name', 'version') }
  if (has('template-id') || has('templateID'))
    return { format: 'nuclei', hosts: under('').map(({ ip, host, url }) => [ip, host, url].map(String)) }
  if (!['SchemaVersion', 'Target', 'ClusterName', 'vulnerabilities'].some(has)) return null
  const packages = [
    ...named(under('Vulnerabilities'), 'PkgName', 'InstalledVersion'),
    ...named(under('Packages'), 'Name', 'Version'),
    ...named(under('vulnerabilities'), 'resource', 'installedVersion'),
  ]
  return { format: 'Trivy', packages: packages.filter(({ name }) => name) }
}

function countXml(text: string): Found | null {
  const hosts = (pattern: RegExp): string[][] => [...text.matchAll(pattern)].map((match) => match.slice(1))
  if (text.includes('<NessusClientData_v2'))
    return { format: 'Nessus', hosts: hosts(/<ReportHost name="(.+?)"/g) }
  if (text.includes('<nmaprun'))
    return { format: 'nmap', hosts: hosts(/<status state="up"[^>]*>\s*<address addr="(.+?)"/g) }
  if (/<report\b/.test(text)) return { format: 'OpenVAS', hosts: hosts(/<host>\s*([\d.]+)/g) }
  if (!/<bom\b/.test(text)) return null
  const body = text
    .replace(/<!\[CDATA\[|\]\]>/g, '')
    .replace(/<(metadata|pedigree|formulation|supplier|manufacturer|licenses)>.*?<\/\1>/gs, '')
  const packages = body
    .split(/<component\b/)
    .slice(1)
    .map((part) => {
      const [name = '', version = ''] = ['name', 'version'].map((tag) =>
        new RegExp(`<${tag}>(.*?)</`, 's').exec(part.split('</component>')[0] ?? '')?.[1]?.trim(),
      )
      return { name, version }
    })
  return { format: 'CycloneDX', packages }
}

function countLines(text: string): Found | null {
  if (/^SPDXVersion:/m.test(text)) {
    const packages = text
      .split(/^PackageName:/m)
      .slice(1)
      .map((part) => ({
        name: part.split('\n')[0]?.trim() ?? '',
        version: /^PackageVersion:(.*)/m.exec(part)?.[1]?.trim() ?? '',
      }))
    return { format: 'SPDX tag-value', packages }
  }
  const header = text.split('\n')[0] ?? ''
  const format = /NVT Name/.test(header) ? 'OpenVAS' : /Plugin|definition\./.test(header) ? 'Nessus' : null
  if (!format) return null
  const delimiter = header.includes(',') ? ',' : ';'
  const rows = parse<Node>(text, { columns: true, delimiter, relax_column_count: true, relax_quotes: true })
  const hosts = rows.map((row) =>
    Object.entries(row).flatMap(([heading, cell]) =>
      cell && /^(ip|ip address|host|hostname|dns name|asset\.\w*(name|address|fqdn)\w*)$/i.test(heading)
        ? String(cell)
        : [],
    ),
  )
  return { format, hosts: hosts.filter((names) => names.length > 0) }
}
