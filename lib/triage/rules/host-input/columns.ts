import type { Finding } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'
import type { Host, HostCell, HostStatus } from '../case'
import { criticalityOf } from '../criticality'
import { badCell, dateOf, exposureOf, isBlank, isUnknown, statusOf, wordOf, yesOrNo } from './cells'

/** A row as it was given: a cell that was left empty is absent, so that it overwrites nothing. */
export type HostInput = { host: string } & Partial<Host>

/** The `version` of a row which says that nobody knows it. It never reaches the table. */
export const UNKNOWN_VERSION = 'unknown'

/** The last three are questions that a sheet answers with yes or no instead of a status. */
export type Column = HostCell | 'isAffected' | 'isFixed' | 'isMitigated'
export type Cells = Partial<Record<Column, string>>

/** Where two headings mean the same column, the one higher up is used. */
const HEADINGS: [Column, RegExp][] = [
  ['host', /^(hosts?|hostnames?|主机(名称?)?)$/],
  ['host', /^((server|asset|computer|device|machine)(name)?|fqdn|(服务器|资产|设备|计算机|机器)(名称?)?)$/],
  ['host', /^(name|system(name)?|domain|名称|(业务|信息)?系统(名称)?|域名)$/],
  ['ip', /^((host|server|internal|private|主机|服务器|资产|内网)?ip(v4)?(addr|address|地址)?)$/],
  ['ip', /^((public|external|公网|外网|管理)ip(address|地址)?|ipv6(address|地址)?|address)$/],
  [
    'product',
    /^((product|software|component|application|package)(name)?|(产品|软件|组件|应用)(名称?)?|中间件)$/,
  ],
  ['version', /^((product|software|installed|current)?version|ver|(产品|软件|组件|当前)?版本号?)$/],
  ['status', /^((排查|处置|修复|整改|漏洞|影响)(状态|结果|情况|结论))$/],
  ['status', /^(status|state|result|状态|结果|结论)$/],
  [
    'isAffected',
    /^((is)?(affected|vulnerable)|(是否)?受到?([该此本]?漏洞)?影响|是否(涉及([该此本]?漏洞)?|存在[该此本]?漏洞))$/,
  ],
  ['isFixed', /^((is)?(fixed|patched)|是否已?(修复|整改)|已修复)$/],
  ['isMitigated', /^((is)?mitigated|是否已?缓解|已缓解)$/],
  [
    'exposure',
    /^(exposure|(is)?exposed|internet(facing|exposed|exposure)|(是否)?((互联网|公网|外网|对外)?暴露(面|情况)?|(互联网|公网)可达|对外(开放)?))$/,
  ],
  ['criticality', /^(criticality|重要程度|重要性)$/],
  ['justification', /^(justification|判定理由|(判定)?不受影响的?理由)$/],
  ['owner', /^(owner|contact|responsible|assignee|(负责|责任|联系)人)$/],
  [
    'date',
    /^(date|(checked|fixed)(on|at)|(check|fix)date|(排查|核查|检查|修复|处置|整改|完成)?(日期|时间))$/,
  ],
]

function rankOf(heading: string): number {
  const word = wordOf(heading).replace(/\([^()]*\)$|[*:?]/g, '')
  return HEADINGS.findIndex(([, words]) => words.test(word))
}

export function isHeading(cell: string): boolean {
  return rankOf(cell) >= 0
}

const SECRET =
  /pass(word|wd|phrase|code)|pwd|psw|^(\w*[^y])?pass$|^pw$|secret(?!ar)|token|credential|(api|access|private|ssh|licen[cs]e)key|community(string)?$|密[码碼钥鑰]|口令|[秘私]钥|凭[据证]|令牌|团体[名字]|[账帐]密/

export function isSecretHeading(cell: string): boolean {
  return SECRET.test(wordOf(cell))
}

/** Unlike "server" or "name", such a heading is never a host's name. */
export function isPlainHostHeading(cell: string): boolean {
  return rankOf(cell) === 0 || HEADINGS[rankOf(cell)]?.[0] === 'ip'
}

/** The column under each heading, or `null` for one that is not kept. */
export function columnsOf(headings: string[]): (Column | null)[] {
  const columns: (Column | null)[] = headings.map(() => null)
  const ranked = headings.map((heading, index) => ({ index, rank: rankOf(heading) }))
  for (const { index, rank } of ranked.sort((a, b) => a.rank - b.rank)) {
    const column = HEADINGS[rank]?.[0]
    if (column && !columns.includes(column)) columns[index] = column
  }
  return columns
}

export function hostOf(cells: Cells, place: Phrase): HostInput {
  const given = (column: Column): string | undefined =>
    isBlank(cells[column] ?? '') ? undefined : cells[column]
  const known = (column: Column): string | undefined =>
    isUnknown(cells[column] ?? '') ? undefined : given(column)
  const host = known('host') ?? known('ip')
  if (host === undefined) {
    throw badCell('missing-host', place, {
      en: 'there is no host name or IP address. Fill it in, also where cells were merged.',
      zh: '缺少主机名或 IP 地址。请补全，合并单元格也需逐行填写。',
    })
  }
  const [exposure, date] = [given('exposure'), known('date')]
  const row: HostInput = {
    host,
    ip: known('ip'),
    product: known('product'),
    version: given('version') && (known('version') ?? UNKNOWN_VERSION),
    status: readStatus(given, place),
    exposure: exposure ? readExposure(exposure, place) : undefined,
    owner: known('owner'),
    date: date && dateOf(date, place),
    criticality: criticalityOf(cells.criticality ?? ''),
    justification: known('justification'),
  }
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined)) as HostInput
}

const ABOUT_STATUS = /affect|vulnerab|impact|patch|fix|影响|漏洞|涉及|修复|整改|补丁/i

/**
 * Refuses a row whose status stands in a column that is left out. An answer fills in the status that a
 * row lacks, so dropping "affected" could end as "not affected".
 */
export function checkLeftOut(
  row: HostInput,
  leftOut: [heading: string, cell: string][],
  place: Phrase,
): void {
  if (row.status !== undefined && row.status !== 'not_affected') return
  for (const [heading, cell] of leftOut) {
    const status = statusOf(cell)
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
  const exposure = yesOrNo(cell) ?? exposureOf(cell)
  if (exposure) return exposure
  throw badCell('unknown-exposure', place, {
    en: `"${cell}" does not say whether the host is exposed. Write yes, no or unknown.`,
    zh: `无法识别暴露情况“${cell}”。请填写：是、否或未知。`,
  })
}

function readStatus(given: (column: Column) => string | undefined, place: Phrase): HostStatus | undefined {
  const read = (column: Column, meanings: Partial<Record<Finding, HostStatus>>): HostStatus | undefined => {
    const cell = given(column)
    if (cell === undefined) return undefined
    const answer = column === 'status' ? undefined : yesOrNo(cell)
    if (answer) return meanings[answer]
    const status = statusOf(cell)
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
