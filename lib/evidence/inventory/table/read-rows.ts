import { cleanCell, isIp, wordOf, yesOrNo } from '@/lib/base/tables/cells'
import { describePlace, type SheetRow } from '@/lib/base/tables/sheet'
import { remembered } from '@/lib/evidence/matching/remembered'
import { isFooter, isSecretHeading, matchCriticality, matchExposure } from '@/lib/evidence/model/host-words'
import { given, identify, idsIn } from '../identifiers'
import type { Entry, Listing } from '../listing'
import { FIELDS, type Field } from '../model'
import { type Belonging, createBelongingReader } from './belonging'
import type { Table } from './find-tables'
import { columnsWith, slotsOf } from './headings'
import { REMARKS } from './remarks'
import { machinesIn, softwareOfSystem, withoutDittos } from './shorthand'
import { doubtOfText, readSoftware } from './software-cells'

/** What a row says about its host. `serial` is the row's running number. */
type HostCells = Record<'host' | 'ip' | 'exposure' | 'criticality' | 'owner' | 'serial', string | null> &
  Belonging

const PROSE = /[。，：！]|: |^(#|\/\/|\*|※)|(\S+ ){3}|(清单|台账|列表)$/
const LEAD_LENGTH = 300
/** What Excel allows. */
const LONGEST_CELL = 32_767

export function isSerialHeading(heading: string): boolean {
  return /^(序号|编号|行号|no|#|id|sn|index|)$/.test(wordOf(heading))
}

/** `systems` are the columns of systems' names. `label` stands in for the host where none is given. */
export function readRows(
  table: Table,
  fields: Field[],
  systems: number[],
  label: string,
  listing: Listing,
): void {
  const { sheet, headings } = table
  const columns = new Map(FIELDS.map((field) => [field, columnsWith(fields, field)]))
  const slots = slotsOf(headings, fields)
  const secrets = headings.flatMap((heading, at) => (isSecretHeading(heading) ? [at] : []))
  const serialColumn = headings.findIndex(
    (heading, at) => heading && fields[at] === 'ignore' && isSerialHeading(heading),
  )
  const hasHostColumn = fields.some((field) => ['host', 'ip', 'system'].includes(field))
  // A column repeats the same few values, and reading one takes many patterns.
  const valueIn = remembered((cell) => given(cleanCell(cell)))
  const exposureIn = remembered((cell) => yesOrNo(cell) ?? matchExposure(cell))
  const criticalityIn = remembered(matchCriticality)
  const softwareIn = remembered((cells) => readSoftware(...(JSON.parse(cells) as [string, string])))
  const systemIn = remembered((cells) => softwareOfSystem(...(JSON.parse(cells) as [string, string[]])))
  const isSingleValue = (at: number): boolean => !['ignore', 'findings'].includes(fields[at] ?? 'ignore')
  const belongingOf = createBelongingReader(table, fields, listing)
  // With no column of names, a host goes by its system's.
  const nameField = fields.includes('host') ? 'host' : 'system'
  let above: HostCells | null = null

  function first({ cells }: SheetRow, field: Field): string | null {
    for (const at of columns.get(field) ?? []) {
      const value = valueIn(cells[at] ?? '')
      if (value) return value
    }
    return null
  }

  /** The fields that a password may have slipped into, in a row of a text file that lacks cells. */
  function fieldsAtRisk({ cells }: SheetRow): Field[] {
    const missing = sheet.separator ? headings.length - cells.length : 0
    if (missing <= 0) return []
    return secrets.flatMap((secret) =>
      fields.filter((_, at) => at > 0 && at < secret && at >= secret - missing && cells[at]),
    )
  }

  function isRagged(row: SheetRow): boolean {
    const { separator } = sheet
    if (!separator) return false
    const { cells } = row
    if (cells.slice(table.width).some((cell) => cell.trim())) return true
    // With its last cell empty, a row that is too long may still have shifted.
    if (secrets.some((at) => at < headings.length - 1) && cells.length > table.width) return true
    if (separator === ' ' && cells.length > 1 && cells.length < headings.length) return true
    const holdsRows = (cell: string): boolean =>
      cell.includes('\n') && cell.split(separator).length >= Math.max(3, headings.length)
    if (cells.some((cell, at) => isSingleValue(at) && holdsRows(cell))) return true
    return fieldsAtRisk(row).some((field) =>
      ['host', 'ip', 'product', 'version', 'vendor', 'unit', 'system', 'detail'].includes(field),
    )
  }

  function softwareOf(row: SheetRow, place: string): Partial<Entry>[] {
    const cell = (at = -1): string => row.cells[at] ?? ''
    const found = slots.flatMap((slot) => {
      const { software, isUnpaired } = softwareIn(JSON.stringify([cell(slot.product), cell(slot.version)]))
      if (isUnpaired) listing.note(REMARKS.unpaired, place)
      const stored = row.doubts?.[slot.version ?? -1]
      return software.map(({ product, version }) => {
        const doubt = version
          ? ((version === cell(slot.version) ? stored : null) ?? doubtOfText(version))
          : null
        if (doubt) listing.note(REMARKS[doubt.cause], place)
        return { vendor: valueIn(cell(slot.vendor)), product: product ?? slot.named ?? null, version, doubt }
      })
    })
    const [purl, cpe] = [first(row, 'purl'), first(row, 'cpe')]
    if (!purl && !cpe) return found
    // With several products on the row, it is not known which of them an identifier is for.
    if (found.length !== 1) return [...found, identify({ purl, cpe })]
    return found.map((each) => ({ ...each, ...identify({ ...each, purl, cpe }) }))
  }

  function hostCellsOf(row: SheetRow, place: string): HostCells {
    const isOwnerSafe = !fieldsAtRisk(row).includes('owner')
    if (!isOwnerSafe) listing.note(REMARKS.owner, place)
    const belonging = belongingOf(row, place)
    const own: HostCells = {
      ...belonging,
      host: nameField === 'host' ? first(row, 'host') : (belonging.system ?? null),
      ip: first(row, 'ip'),
      exposure: first(row, 'exposure'),
      criticality: first(row, 'criticality'),
      owner: isOwnerSafe ? first(row, 'owner') : null,
      serial: row.cells[serialColumn]?.trim() || null,
    }
    const last = above
    const isBlank = (columns.get(nameField) ?? []).every((at) => !row.cells[at]?.trim())
    if (!last || !isBlank || (own.unit && own.unit !== last.unit)) return own
    if (own.ip && own.ip !== last.ip) return own
    if (own.ip) return { ...own, host: last.host, unit: last.unit, system: own.system ?? last.system }
    // A row that says something else about its host, or has a number of its own, is not the same host.
    const names = (Object.keys(own) as (keyof HostCells)[]).filter((name) => name !== 'details')
    if (names.some((name) => own[name] && own[name] !== last[name])) return own
    listing.note(REMARKS.continued, place)
    return own.details ? { ...last, details: { ...last.details, ...own.details } } : last
  }

  function readRow(row: SheetRow, place: string): void {
    const software = softwareOf(row, place)
    for (const at of systems) {
      const named = systemIn(
        JSON.stringify([valueIn(row.cells[at] ?? '') ?? '', software.map(({ product }) => product)]),
      )
      if (named.length > 0) listing.note(REMARKS.system, place)
      software.push(...named)
    }
    if (row.uncalculated?.some((at) => (fields[at] ?? 'ignore') !== 'ignore'))
      listing.note(REMARKS.formula, place)
    const reported = (columns.get('findings') ?? [])
      .flatMap((at) => valueIn(row.cells[at] ?? '') ?? [])
      .join('\n')
    const findings = reported ? idsIn(reported) : []
    if (reported && findings.length === 0) listing.note(REMARKS.findings, place)
    if (software.length + findings.length === 0 && !first(row, nameField) && !first(row, 'ip')) {
      // A form's unused rows hold nothing but their number.
      const isUnused = row.cells.every((cell) => !valueIn(cell) || /^[\s\d:=+-]*$/.test(cell))
      if (!isUnused) listing.unread(REMARKS.nothingMapped, place)
      return
    }
    const cells = hostCellsOf(row, place)
    const name = cells.host ?? cells.ip
    above = name ? cells : null
    const exposure = cells.exposure ? exposureIn(cells.exposure) : 'unknown'
    const criticality = cells.criticality ? criticalityIn(cells.criticality) : null
    if (exposure === undefined) listing.note(REMARKS.exposure, place)
    if (criticality === undefined) listing.note(REMARKS.criticality, place)
    if (!name) listing.note(REMARKS.noHost, place)
    if (!cells.unit && fields.includes('unit')) listing.note(REMARKS.noUnit, place)
    if (row.hidden) listing.note(REMARKS.hidden, place)
    if (findings.length === 0 && !software.some(({ product }) => product))
      listing.note(REMARKS.noSoftware, place)
    const whole = { host: name ?? (hasHostColumn ? `${label} #${row.line}` : label), ip: cells.ip }
    const several = machinesOf(row)
    if (several.length > 0) listing.note(REMARKS.severalHosts, place)
    const { owner, unit, system, details } = cells
    const shared = { exposure, criticality, owner, unit, system, details, findings, place }
    for (const { host, ip } of several.length > 0 ? several : [whole]) {
      for (const each of software.length > 0 ? software : [{}]) listing.add({ host, ip, ...shared, ...each })
    }
  }

  function machinesOf({ cells }: SheetRow): Pick<Entry, 'host' | 'ip'>[] {
    const cellOf = (field: Field): string => cells[columns.get(field)?.[0] ?? -1] ?? ''
    const hosts = machinesIn(cellOf('host'))
    if (hosts.length === 0) return []
    const ips = machinesIn(cellOf('ip'))
    // Addresses that do not pair off belong to the group as a whole.
    if (cellOf('ip').trim() && ips.length !== hosts.length) return []
    return hosts.map((host, at) => ({ host, ip: ips[at] ?? null }))
  }

  let previous: SheetRow | undefined
  for (const written of table.rows) {
    const row = withoutDittos(written, previous)
    previous = row
    const place = describePlace(sheet, row.line)
    const filled = row.cells.filter((cell) => cell.trim() !== '')
    const lead = cleanCell(filled[0]?.slice(0, LEAD_LENGTH) ?? '')
    // A sum or a mean in a column that is not read, such as a scanner's scores, is no version.
    const isRead = (at: number): boolean => fields[at] !== 'ignore' || systems.includes(at)
    const hasData = (): boolean =>
      row.cells.some((cell, at) => isRead(at) && (/\d\.\d/.test(cell) || idsIn(cell).length > 0))
    const isLone = filled.length === 1 && headings.length > 1 && !isIp(lead)
    const isInSoftware =
      isLone && fields[row.cells.indexOf(filled[0] ?? '')] === 'product' && !/[。：]|^#/.test(lead)
    const isProse = isLone && !isInSoftware && PROSE.test(lead)
    const isTotal = isFooter({ line: row.line, cells: [lead] }) && (isLone || !hasData())
    const isUnsplit = isLone && !isInSoftware && !isTotal && /[\s,;|，；].*\d\.\d/.test(lead)
    const isTooLong = row.cells.some((cell, at) => cell.length > LONGEST_CELL && isSingleValue(at))
    if (isTooLong) listing.unread(REMARKS.tooLong, place)
    else if (isUnsplit || (!isTotal && !isProse && isRagged(row))) listing.unread(REMARKS.ragged, place)
    else if (isTotal || isProse) listing.note(REMARKS.note, place)
    else {
      readRow(row, place)
      continue
    }
    above = null
  }
}
