import { timeOf } from '@/lib/base/loose-json'
import { cleanCell, isIp, wordOf } from '@/lib/base/tables/cells'
import { describePlace } from '@/lib/base/tables/sheet'
import { childOf, elementsAt, readXml, textAt, type XmlElement } from '@/lib/base/xml'
import { isFooter } from '@/lib/evidence/model/host-words'
import { identify, idsIn } from '../identifiers'
import { type Listing, ONLY_FINDINGS } from '../listing'
import type { Table } from '../table/find-tables'
import { matchField } from '../table/headings'
import { REMARKS } from '../table/remarks'
import { type FormatReader, NO_HOST } from './format'

export const openvas: FormatReader = {
  xml: {
    // Many tools call their root "report".
    recognises: (rootName, text) => rootName === 'report' && /<(gmp|omp|nvt|scan_run_status)\b/.test(text),
    read: readOpenVas,
  },
  table: { recognises: isOpenVasTable, read: readOpenVasTable },
}

const DETECTED = /^(?:Product|CPE): +(cpe:\S+)/gm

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

/** With columns of the user's own, such as the unit, it is a sheet like any other. */
function isOpenVasTable({ headings }: Table): boolean {
  const isOwn = (heading: string): boolean =>
    ['ignore', 'host', 'ip', 'findings'].includes(matchField(heading))
  const words = headings.map(wordOf)
  return words.includes('nvtoid') && words.includes('ip') && headings.every(isOwn)
}

/** "Affected Software/OS" is about the flaw, and says nothing of what the host runs. */
function readOpenVasTable({ sheet, headings, width, rows }: Table, listing: Listing): void {
  listing.warn(ONLY_FINDINGS)
  const words = headings.map(wordOf)
  for (const row of rows) {
    const cell = (name: string): string => row.cells[words.indexOf(name)]?.trim() ?? ''
    const [place, address] = [describePlace(sheet, row.line), cleanCell(cell('ip'))]
    const ip = isIp(address) ? address : null
    const host = cleanCell(cell('hostname')) || address
    // Every result names its test, which a total or a note that someone added does not.
    if (!ip && (isFooter(row) || !(cell('nvtoid') || cell('cves')))) listing.note(REMARKS.note, place)
    else if (row.cells.slice(width).some(Boolean)) listing.unread(REMARKS.ragged, place)
    else if (!host) listing.unread(NO_HOST, place)
    else {
      const findings = idsIn(`${cell('cves')} ${cell('nvtoid')} ${cell('nvtname')}`)
      const detected = [...`${cell('productdetectionresult')}\n${cell('specificresult')}`.matchAll(DETECTED)]
      const [own, ...others] = detected.map(([, cpe]) => ({ ...identify({ cpe }), banner: true }))
      for (const each of [{ ...own, findings }, ...others]) listing.merge({ host, ip, place, ...each })
      listing.noteTime(timeOf(cell('timestamp')))
    }
  }
}

function listDetails(parent: XmlElement, ...names: string[]): string[] {
  return elementsAt(parent, 'detail')
    .filter((detail) => names.includes(textAt(detail, 'name') ?? ''))
    .flatMap((detail) => textAt(detail, 'value') ?? [])
}
