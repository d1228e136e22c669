import type { Finding } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'
import { badCell, isBlank, isUnknown, readDate, yesOrNo } from '@/lib/base/tables/cells'
import type { NamedCells } from '@/lib/base/tables/columns'
import type { ListedPackage } from '@/lib/evidence/matching/listed/package-lines'
import {
  type HostColumn,
  matchCriticality,
  matchExposure,
  matchStatus,
} from '@/lib/evidence/model/host-words'
import type { Host, HostStatus } from '../case'

/** A row as it was given: a cell that was left empty is absent, so that it overwrites nothing. */
export type HostInput = { host: string } & Partial<Host> & {
    /** A pasted list of what is installed. `withListedPackages` makes rows of those that the flaw concerns. */
    packages?: ListedPackage[]
  }

/** The `version` of a row which says that nobody knows it. It never reaches the table. */
export const UNKNOWN_VERSION = 'unknown'

const NOT_RETESTED = /^((尚?未|待)复[测核查]|not (yet|retested)|pending)$/i

export type Cells = Partial<Record<HostColumn, string>>

/** One row of any table of hosts. `place` starts the message about a cell that cannot be read. */
export function readHostRow({ named, leftOut }: NamedCells<HostColumn>, place: Phrase): HostInput {
  const host = readHostCells(named, place)
  checkLeftOut(host, leftOut, place)
  return host
}

export function readHostCells(cells: Cells, place: Phrase): HostInput {
  const given = (column: HostColumn): string | undefined =>
    isBlank(cells[column] ?? '') ? undefined : cells[column]
  const known = (column: HostColumn): string | undefined =>
    isUnknown(cells[column] ?? '') ? undefined : given(column)
  const host = known('host') ?? known('ip')
  if (host === undefined) {
    throw badCell('missing-host', place, {
      en: 'there is no host name or IP address. Fill it in, also where cells were merged.',
      zh: '缺少主机名或 IP 地址。请补全，合并单元格也需逐行填写。',
    })
  }
  const [exposure, date, retested] = [given('exposure'), known('date'), known('retestDate')]
  const row: HostInput = {
    host,
    ip: known('ip'),
    product: known('product'),
    version: given('version') && (known('version') ?? UNKNOWN_VERSION),
    status: readStatus(given, place),
    exposure: exposure ? readExposure(exposure, place) : undefined,
    owner: known('owner'),
    date: date && readDate(date, place),
    criticality: matchCriticality(cells.criticality ?? ''),
    justification: known('justification'),
    unit: known('unit'),
    system: known('system'),
    measure: known('measure'),
    retestDate: retested && !NOT_RETESTED.test(retested) ? readDate(retested, place) : undefined,
  }
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined)) as HostInput
}

const ABOUT_STATUS = /affect|vulnerab|impact|patch|fix|影响|漏洞|涉及|修复|整改|补丁/i

/**
 * Refuses a row whose status stands in a column that is left out. An answer fills in the status that a
 * row lacks, so dropping "affected" could end as "not affected".
 */
function checkLeftOut(row: HostInput, leftOut: [heading: string, cell: string][], place: Phrase): void {
  if (row.status !== undefined && row.status !== 'not_affected') return
  for (const [heading, cell] of leftOut) {
    const status = matchStatus(cell)
    const isVague = status === 'unknown' || yesOrNo(cell, false) !== undefined
    const isLost = isVague ? !row.status && ABOUT_STATUS.test(heading) : status && status !== row.status
    if (!isLost) continue
    throw badCell('status-left-out', place, {
      en: `"${cell}" under "${heading}" looks like the host's status, but that column is not read. Give the status in one column named "status", or remove this one.`,
      zh: `“${heading}”列的“${cell}”像是主机状态，但该列不会被读取。请把状态统一填在名为“状态”的一列，或删除该列。`,
    })
  }
}

function readExposure(cell: string, place: Phrase): Finding {
  const exposure = yesOrNo(cell) ?? matchExposure(cell)
  if (exposure) return exposure
  throw badCell('unknown-exposure', place, {
    en: `"${cell}" does not say whether the host is exposed. Write yes, no or unknown.`,
    zh: `无法识别暴露情况“${cell}”。请填写：是、否或未知。`,
  })
}

function readStatus(
  given: (column: HostColumn) => string | undefined,
  place: Phrase,
): HostStatus | undefined {
  const read = (
    column: HostColumn,
    meanings: Partial<Record<Finding, HostStatus>>,
  ): HostStatus | undefined => {
    const cell = given(column)
    if (cell === undefined) return undefined
    const answer = column === 'status' ? undefined : yesOrNo(cell)
    if (answer) return meanings[answer]
    const status = matchStatus(cell)
    if (status) return status
    throw badCell('unknown-status', place, {
      en: `"${cell}" is not a status. Write affected, mitigated, fixed, not affected or unknown.`,
      zh: `无法识别状态“${cell}”。请填写：受影响、已缓解、已修复、不受影响或未知。`,
    })
  }
  const stated = read('status', {})
  const affected = read('isAffected', { yes: 'affected', no: 'not_affected' })
  const progress = [read('isFixed', { yes: 'fixed' }), read('isMitigated', { yes: 'mitigated' })]
  const claims = [stated, ...progress, affected].filter((claim) => claim !== undefined && claim !== 'unknown')
  const saysNotFixed = yesOrNo(given('isFixed') ?? '') === 'no'
  const isCleared = claims.includes('not_affected')
  if (
    (isCleared && claims.some((claim) => claim !== 'not_affected')) ||
    (saysNotFixed && stated === 'fixed')
  ) {
    throw badCell('conflicting-status', place, {
      en: 'the columns about status contradict each other. A host that was fixed counts as having been affected.',
      zh: '各状态列相互矛盾。已修复的主机应记为曾受影响。',
    })
  }
  // "Not fixed" alone does not say whether there was anything to fix.
  return (
    claims[0] ?? stated ?? affected ?? (saysNotFixed || progress.includes('unknown') ? 'unknown' : undefined)
  )
}
