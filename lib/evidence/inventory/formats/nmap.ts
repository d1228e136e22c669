import type { Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { childOf, elementsAt, readXml, type XmlElement } from '@/lib/base/xml'
import { identify, idsIn } from '../identifiers'
import { type Entry, type Listing, ONLY_FINDINGS } from '../listing'
import type { FormatReader } from './format'

export const nmap: FormatReader = {
  xml: { recognises: (rootName) => rootName === 'nmaprun', read: readNmap },
}

const NO_ADDRESS: Phrase = { en: 'The host has no address or name.', zh: '该主机没有地址或名称。' }
const UNIDENTIFIED: Phrase = {
  en: 'The scan did not identify the software behind these open ports. nmap does so only with -sV.',
  zh: '扫描未识别出这些开放端口上的软件。nmap 需加 -sV 才会识别。',
}

function readNmap(text: string, listing: Listing): void {
  listing.warn(ONLY_FINDINGS)
  let count = 0
  const run = readXml(text, { host: (element) => readHost(element, `#${++count}`, listing) })
  listing.takenAt = new Date(Number(run.attributes.start) * 1000).toJSON()
}

function readHost(element: XmlElement, place: string, listing: Listing): void {
  if (childOf(element, 'status')?.attributes.state === 'down') return
  const ip = elementsAt(element, 'address').find(({ attributes }) => attributes.addrtype !== 'mac')
    ?.attributes.addr
  const host = elementsAt(element, 'hostnames', 'hostname')[0]?.attributes.name || ip
  if (!host) {
    listing.unread(NO_ADDRESS, place)
    return
  }
  const entries = elementsAt(element, 'ports', 'port').flatMap((port): Entry[] => {
    if (childOf(port, 'state')?.attributes.state !== 'open') return []
    const at = `${ip ?? host}:${port.attributes.portid}`
    const software = elementsAt(port, 'service').flatMap(readServiceSoftware)
    if (software.length === 0) listing.note(UNIDENTIFIED, at)
    const findings = listScriptFindings(elementsAt(port, 'script'))
    const [own = findings.length > 0 && {}, ...others] = software
    return present([own && { ...own, findings }, ...others]).map((each) => ({
      ...each,
      host,
      ip,
      place: at,
      banner: true,
    }))
  })
  // The best guess of -O. Its version is a span of releases, and nothing to clear by.
  const system = elementsAt(element, 'os', 'osmatch', 'osclass', 'cpe')[0]
    ?.text.trim()
    .split(':')
    .slice(0, 4)
    .join(':')
  if (system) entries.push({ host, ip, place, ...identify({ cpe: system }), banner: true })
  const findings = listScriptFindings(elementsAt(element, 'hostscript', 'script'))
  if (findings.length > 0) entries.push({ host, ip, place, findings })
  for (const entry of entries.length > 0 ? entries : [{ host, ip, place }]) listing.merge(entry)
}

/** Checks built on nmap's vulns library give a state for each flaw. Look-ups such as vulners only list ids. */
function listScriptFindings(scripts: XmlElement[]): string[] {
  return scripts.flatMap(({ attributes: { id = '', output = '' } }) => {
    const reports = output.split(/^[ \t]*(?=(?:NOT |LIKELY )?VULNERABLE\b.*:[ \t]*$)/m)
    const open = reports.filter((report) => !/\bNOT VULNERABLE\b|^\s*ERROR/.test(report))
    return open.flatMap((report) => {
      if (!/\bVULNERABLE\b/.test(report)) return /vulners|vulscan/.test(id) ? idsIn(report) : []
      const stated = idsIn(/^[ \t]*IDs:.*/m.exec(report)?.[0] ?? '')
      return stated.length > 0 ? stated : idsIn(`${id} ${report}`)
    })
  })
}

/** The first application CPE is the service's own. The others name what it runs on or with. */
function readServiceSoftware(service: XmlElement): Partial<Entry>[] {
  const { product, version } = service.attributes
  const cpes = elementsAt(service, 'cpe').map(({ text }) => text.trim())
  const own = cpes.find((cpe) => cpe.startsWith('cpe:/a:'))
  const others = cpes.filter((cpe) => cpe !== own).map((cpe) => identify({ cpe }))
  return [identify({ product, version, cpe: own }), ...others].filter((each) => each.product)
}
