import { cleanCell, wordOf } from '@/lib/base/tables/cells'
import { describePlace } from '@/lib/base/tables/sheet'
import { present } from '@/lib/base/text'
import { elementsAt, readXml, textAt } from '@/lib/base/xml'
import { given, identify, idsIn } from '../identifiers'
import { type Entry, type Listing, ONLY_FINDINGS } from '../listing'
import type { Table } from '../table/find-tables'
import { REMARKS } from '../table/remarks'
import { type FormatReader, NO_HOST } from './format'

export const nessus: FormatReader = {
  xml: { recognises: (rootName) => rootName === 'NessusClientData_v2', read: readNessus },
  table: { recognises: isNessusTable, read: readNessusTable },
}

const CPE = /(?<![\w-])cpe:(?:\/|2\.3:)[aoh]:[^\s,;]+/g
const INSTALLED = /^[ \t]*(?:Installed|Reported) version[ \t]*:[ \t]*(\S.*)$/gim
const ENUMERATES_CPES = '45590'
const LISTS_PROGRAMS = '20811'
const NAME_COLUMNS = ['dnsname', 'fqdn', 'host', 'hostname', 'assetdisplayfqdn', 'assetname', 'assethostname']
const ADDRESS_COLUMNS = [
  'ipaddress',
  'ip',
  'assetdisplayipv4address',
  'assetipv4addresses',
  'assetdisplayipv6address',
]

type Target = Pick<Entry, 'host' | 'ip' | 'place'>

/** What one plugin said about one host. */
interface Item {
  plugin: string
  cves: string
  cpes: string
  output: string
  isLocal: boolean
}

function readNessus(text: string, listing: Listing): void {
  listing.warn(ONLY_FINDINGS)
  let count = 0
  readXml(text, {
    Policy: () => {},
    ReportHost(element) {
      const place = `#${++count}`
      const tags = new Map(
        elementsAt(element, 'HostProperties', 'tag').map((tag) => [
          tag.attributes.name ?? '',
          tag.text.trim(),
        ]),
      )
      const host = tags.get('host-fqdn') || element.attributes.name || tags.get('host-ip')
      if (!host) return listing.unread(NO_HOST, place)
      const target = { host, ip: tags.get('host-ip'), place }
      const tagged = [...tags].flatMap(([name, value]) => (/^cpe(-\d+)?$/.test(name) ? [value] : []))
      const entries = elementsAt(element, 'ReportItem').flatMap((item) =>
        readPluginItem(target, {
          plugin: item.attributes.pluginID ?? '',
          cves: elementsAt(item, 'cve')
            .map((cve) => cve.text)
            .join(' '),
          cpes: textAt(item, 'cpe') ?? '',
          output: textAt(item, 'plugin_output') ?? '',
          isLocal: textAt(item, 'plugin_type') === 'local',
        }),
      )
      entries.push(...detected(target, tagged.join(' ')))
      if (!entries.some(({ cpe }) => /^cpe:(\/|2\.3:)o/.test(cpe ?? '')))
        entries.push(...listSystems(target, tags.get('operating-system') ?? ''))
      // Some exports give the ids of missing patches only in these tags.
      const reported = new Set(entries.flatMap(({ findings = [] }) => findings))
      const findings = [...tags]
        .flatMap(([name, value]) => (name.startsWith('patch-summary-cves') ? idsIn(value) : []))
        .filter((id) => !reported.has(id))
      if (findings.length > 0) entries.push({ ...target, findings })
      for (const entry of entries.length > 0 ? entries : [target]) listing.merge(entry)
      noteTime(tags.get('HOST_END'), listing)
    },
  })
}

function isNessusTable({ headings }: Table): boolean {
  const words = headings.map(wordOf)
  const has = (...names: string[]): boolean => names.some((name) => words.includes(name))
  return (
    has('pluginid', 'pluginoutput', 'plugintext', 'definitioncve', 'definitionid') ||
    (has('plugin') && has('pluginname') && has('severity', 'cve'))
  )
}

/** Nessus, Tenable.io and Tenable.sc each name the columns their own way. "Version" is the plugin's. */
function readNessusTable({ sheet, headings, width, rows }: Table, listing: Listing): void {
  listing.warn(ONLY_FINDINGS)
  const words = headings.map(wordOf)
  const bare = new Map<string, Target>()
  const described = new Set<string>()
  for (const { line, cells } of rows) {
    const cell = (...names: string[]): string =>
      names.map((name) => cells[words.indexOf(name)]?.trim()).find(Boolean) ?? ''
    const place = describePlace(sheet, line)
    const host = cleanCell(cell(...NAME_COLUMNS, ...ADDRESS_COLUMNS, 'netbiosname', 'assetnetbiosname'))
    if (!host || cells.slice(width).some(Boolean)) {
      listing.unread(host ? REMARKS.ragged : NO_HOST, place)
      continue
    }
    const target = { host, ip: cleanCell(cell(...ADDRESS_COLUMNS)) || null, place }
    const entries = readPluginItem(target, {
      plugin: cell('pluginid', 'plugin', 'definitionid'),
      cves: cell('cve', 'cves', 'definitioncve'),
      cpes: cell('cpe', 'definitioncpe'),
      output: cell('pluginoutput', 'plugintext', 'output'),
      isLocal: cell('checktype', 'definitiontype').toLowerCase() === 'local',
    })
    entries.push(...listSystems(target, cell('assetoperatingsystem', 'os')))
    for (const entry of entries) listing.merge(entry)
    if (entries.length > 0) described.add(host)
    else if (!bare.has(host)) bare.set(host, target)
    noteTime(cell('lastobserved', 'hostend', 'lastseen'), listing)
  }
  for (const [host, target] of bare) if (!described.has(host)) listing.merge(target)
}

function readPluginItem(target: Target, { plugin, cves, cpes, output, isLocal }: Item): Entry[] {
  if (plugin === ENUMERATES_CPES) return detected(target, output)
  if (plugin === LISTS_PROGRAMS) return listPrograms(target, output)
  const findings = idsIn(cves)
  // A plugin lists every product that it can check, so only a single one is known to be there.
  const [cpe, another] = cpes.match(CPE) ?? []
  if (!cpe || another || !/^cpe:(\/|2\.3:)a/.test(cpe))
    return findings.length > 0 ? [{ ...target, findings }] : []
  const versions = [...output.matchAll(INSTALLED)].map(([, version]) => version?.trim())
  return (versions.length > 0 ? versions : [null]).map((version) => ({
    ...target,
    ...identify({ cpe, version }),
    findings,
    banner: !isLocal,
  }))
}

function detected(target: Target, text: string): Entry[] {
  return (text.match(CPE) ?? []).map((cpe) => ({ ...target, ...identify({ cpe }), banner: true }))
}

/** One guess on each line. Its numbers stay in the name, since a fingerprint is no version to clear by. */
function listSystems(target: Target, text: string): Entry[] {
  return present(text.split('\n').map((line) => given(line.trim()))).map((product) => ({
    ...target,
    product,
    banner: true,
  }))
}

/** Windows's installed programs, as "7-Zip 23.01 (x64)  [version 23.01]  [installed on …]". Updates follow them. */
function listPrograms(target: Target, output: string): Entry[] {
  const [, programs = ''] = output.split(/The following \w+ (?:are|were) installed[^:\n]*:/)
  return programs.split('\n').flatMap((line) => {
    const product = line.split(/\[(?:version|installed on) |<\/plugin_output>/)[0]?.trim()
    const version = /\[version ([^[\]]+)\]/.exec(line)?.[1]
    return product ? { ...target, ...identify({ product, version }) } : []
  })
}

/** A time with no zone is taken as UTC, which is near enough for an age in days. */
function noteTime(text: string | undefined, listing: Listing): void {
  if (!text || !/\d{4}/.test(text)) return
  listing.noteTime(new Date(/([A-Z]{3}|Z)$/.test(text) ? text : `${text} UTC`).toJSON())
}
