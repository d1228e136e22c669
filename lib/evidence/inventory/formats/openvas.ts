import { timeOf } from '@/lib/base/loose-json'
import { childOf, elementsAt, readXml, textAt, type XmlElement } from '@/lib/base/xml'
import { identify, idsIn } from '../identifiers'
import { type Listing, ONLY_FINDINGS } from '../listing'
import { type FormatReader, NO_HOST } from './format'

export const openvas: FormatReader = {
  xml: {
    // Many tools call their root "report".
    recognises: (rootName, text) => rootName === 'report' && /<(gmp|omp|nvt|scan_run_status)\b/.test(text),
    read: readOpenVas,
  },
}

function readOpenVas(text: string, listing: Listing): void {
  listing.warn(ONLY_FINDINGS)
  const outer = readXml(text)
  const report = childOf(outer, 'report') ?? outer
  listing.takenAt = timeOf(textAt(report, 'scan_start'))
  const names = new Map<string | null, string>()
  for (const [index, result] of elementsAt(report, 'results', 'result').entries()) {
    const place = `#${index + 1}`
    const ip = textAt(result, 'host')
    const host = elementsAt(result, 'host', 'hostname')[0]?.text.trim() || ip
    if (!host) {
      listing.unread(NO_HOST, place)
      continue
    }
    if (host !== ip || !names.has(ip)) names.set(ip, host)
    // Older reports list the ids in one element, and a CVE scan names its test after the id.
    const ids = [
      ...elementsAt(result, 'nvt', 'refs', 'ref').map(
        ({ attributes }) => attributes.type === 'cve' && attributes.id,
      ),
      ...elementsAt(result, 'nvt', 'cve').map((each) => each.text),
      childOf(result, 'nvt')?.attributes.oid,
    ]
    const [cpe] = elementsAt(result, 'detection', 'result', 'details').flatMap((each) =>
      listDetails(each, 'product'),
    )
    const software = cpe ? { ...identify({ cpe }), banner: true } : null
    listing.merge({ host, ip, place, findings: idsIn(ids.filter(Boolean).join(' ')), ...software })
  }
  for (const [index, element] of elementsAt(report, 'host').entries()) {
    const ip = textAt(element, 'ip')
    const host = names.get(ip) ?? listDetails(element, 'hostname')[0] ?? ip
    if (!host) continue
    // A host's details name what was detected on it, with or without a finding.
    const target = { host, ip, place: `host #${index + 1}` }
    const cpes = listDetails(element, 'App', 'best_os_cpe').filter((value) => value.startsWith('cpe:'))
    for (const cpe of cpes) listing.merge({ ...target, ...identify({ cpe }), banner: true })
    if (cpes.length === 0 && !names.has(ip)) listing.merge(target)
  }
}

function listDetails(parent: XmlElement, ...names: string[]): string[] {
  return elementsAt(parent, 'detail')
    .filter((detail) => names.includes(textAt(detail, 'name') ?? ''))
    .flatMap((detail) => textAt(detail, 'value') ?? [])
}
