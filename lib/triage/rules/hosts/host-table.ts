import { AppError } from '@/lib/base/errors'
import type { Finding } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { type Host, type HostCell, type Topic, wasAffected } from '../case'
import { type HostInput, UNKNOWN_VERSION } from '../host-input/host-row'
import { someNames } from '../wording/host-counts'
import { createClaimer } from './claim-rows'
import { underCurrentNames } from './corrected-address'
import { type Judge, weighHosts, withCheck } from './host-checks'
import { isUnjustified, overrule, refuseUnjustified, standsAsMatched } from './overrule'

export const BLANK_HOST: Host = {
  host: '',
  ip: null,
  product: null,
  version: null,
  status: 'unknown',
  exposure: 'unknown',
  owner: null,
  date: null,
}

/** A list of packages under the name of a ticked row is that row's, whichever unit has a namesake. */
export function withTickedRow(ticked: HostInput[], pasted: HostInput[]): HostInput[] {
  const [row, ...others] = ticked
  const isOwn = ({ host, packages }: HostInput): boolean => Boolean(packages) && host === row?.host
  if (!row || others.length > 0 || !pasted.some(isOwn)) return [...ticked, ...pasted]
  const { host, ip, product, unit } = row
  const identity = { host, ...(ip && { ip }), ...(product && { product }), ...(unit && { unit }) }
  return pasted.map((each) => (isOwn(each) ? { ...identity, ...each } : each))
}

/** A row with only what a person can set, and the unit that tells it from a namesake. */
export function pickCells(
  row: Pick<Host, HostCell | 'unit'> & Partial<Record<Exclude<keyof Host, HostCell | 'unit'>, unknown>>,
): Host {
  const { match, check, repair, formerly, writtenUnit, details, purl, ...cells } = row
  return cells
}

/**
 * Adds rows to a table, and updates those that it has. `implied` gives what a row takes where it does
 * not say. Two rows of one paste never overwrite each other: a host may run two versions.
 */
export function mergeHosts(
  table: Host[],
  rows: HostInput[],
  implied: (host: Host) => Partial<Host> = () => ({}),
): Host[] {
  const merged = [...table]
  const stated = underCurrentNames(table, rows).map((row) =>
    row.version === UNKNOWN_VERSION ? { ...row, version: null } : row,
  )
  const distinct = [...new Map(stated.map((each) => [JSON.stringify(each), each])).values()]
  // A row whose version is in the table goes first, or another version would take its place and status.
  const known = new Set(table.filter(({ version }) => version).map(versionKey))
  const isKnown = (row: HostInput): number => Number(known.has(versionKey(row)))
  const claim = createClaimer(table, distinct)
  for (const row of distinct.sort((a, b) => isKnown(b) - isKnown(a))) {
    const matches = claim(row, (host) => (row.status ?? implied(host).status) === 'not_affected')
    for (const index of matches.length > 0 ? matches : [merged.length]) {
      const before = merged[index] ?? { ...BLANK_HOST, host: row.host }
      const lapsed = clearanceLapses(before, row) && { status: 'unknown' as const }
      const given = Object.fromEntries(
        Object.entries(row).filter(([key, value]) => value != null && (key !== 'unit' || !table[index])),
      )
      const after: Host = { ...before, ...lapsed, ...implied(before), ...given, ...keepName(before, row) }
      if (!row.justification && justificationLapses(before, after)) after.justification = null
      // The version on record is the one from before the fix.
      const isNewlyFixed = after.status === 'fixed' && before.status !== 'fixed'
      merged[index] = isNewlyFixed && !row.version ? { ...after, version: null } : after
    }
  }
  checkHostCount(merged)
  return merged
}

/** Another name for the host is remembered, so that a later row finds it by that alone. */
function keepName({ host, ip, formerly = [] }: Host, row: HostInput): Pick<Host, 'host' | 'formerly'> {
  const isKnown = [host, ip].some((name) => name?.toLowerCase() === row.host.toLowerCase())
  return isKnown ? { host } : { host, formerly: [...formerly, { host: row.host, ip }] }
}

/** "Not affected" was said of one version, and says nothing of another. */
export function clearanceLapses({ status, version }: Host, row: Partial<Host>): boolean {
  return status === 'not_affected' && Boolean(version && row.version) && version !== row.version
}

/** A justification was given for one status on one version. */
export function justificationLapses(before: Host, after: Host): boolean {
  const isOtherVersion = before.version !== null && before.version !== after.version
  const isJustified = Boolean(before.justification) && ['not_affected', 'fixed'].includes(before.status)
  return isJustified && (before.status !== after.status || isOtherVersion)
}

function versionKey({ host, version }: Host | HostInput): string {
  return JSON.stringify([host.toLowerCase(), version])
}

export function checkHostCount(hosts: unknown[]): void {
  if (hosts.length <= LIMITS.hostsPerTriage) return
  throw new AppError('too-many-hosts', {
    en: `The table would have ${hosts.length} hosts; the limit is ${LIMITS.hostsPerTriage}.`,
    zh: `主机表将有 ${hosts.length} 行，上限为 ${LIMITS.hostsPerTriage} 行。`,
  })
}

export interface HostAnswer {
  topic: Topic | null
  finding: Finding
  mitigated: boolean
  justification?: string | null
  rows: HostInput[]
}

const NONE_EXPOSED: Phrase = {
  en: '“No” needs every host at risk to be unexposed',
  zh: '回答“否”要求可能受影响的主机均未暴露',
}

/** The table after an answer. Refuses an answer that is better than its rows. */
export function applyAnswer(table: Host[], answer: HostAnswer, judge: Judge): Host[] {
  const { topic, finding, justification } = answer
  const isDenial = topic === 'asset' && finding === 'no'
  const clear = (host: Host): Host => (isDenial && justification ? overrule(host, justification) : host)
  const merged = mergeHosts(weighHosts(table, judge).map(clear), answer.rows, (host) =>
    impliedBy(answer, host),
  )
  const checked = merged.map((host) => withCheck(host, judge))
  // A row that the answer itself calls affected is not for its justification to clear.
  const hosts = checked.map((host) => (isUnjustified(host) ? clear(host) : host))
  refuseUnjustified(hosts.filter((host) => isUnjustified(host) || (isDenial && standsAsMatched(host))))
  const claim = claimOf(answer)
  if (!claim) return hosts
  const against = hosts.filter(claim.contradicts)
  if (against.length > 0) throw contradiction(claim.rule, against)
  checkDoubts(answer)
  if (topic !== 'exposure') return hosts
  return hosts.map((host) => (host.status === 'not_affected' ? host : { ...host, exposure: 'no' }))
}

/** In the table, unknown may mean "not said yet". In the answer's own rows it is a statement. */
function checkDoubts({ topic, rows }: HostAnswer): void {
  const refuse = (rule: Phrase, isInDoubt: (row: HostInput) => boolean): void => {
    if (rows.some(isInDoubt)) throw contradiction(rule, rows.filter(isInDoubt))
  }
  if (topic === 'asset') {
    refuse(
      {
        en: '“No” needs a host of unknown version to have a status of its own',
        zh: '回答“否”要求版本不明的主机单独注明状态',
      },
      (row) => row.version === UNKNOWN_VERSION && !row.status,
    )
  }
  if (topic === 'exposure') {
    refuse(NONE_EXPOSED, (row) => row.exposure === 'unknown' && row.status !== 'not_affected')
  }
}

function impliedBy({ topic, finding, mitigated }: HostAnswer, host: Host): Partial<Host> {
  const { status } = host
  if (topic === 'asset' && finding === 'yes' && !wasAffected(host)) return { status: 'affected' }
  if (topic === 'asset' && finding === 'no' && !wasAffected(host)) return { status: 'not_affected' }
  if (topic === 'exposure' && finding === 'yes') return { exposure: 'yes' }
  if (topic !== 'remediation' || status === 'not_affected' || status === 'fixed') return {}
  if (finding === 'yes') return { status: 'fixed' }
  return finding === 'no' && mitigated ? { status: 'mitigated' } : {}
}

function claimOf({
  topic,
  finding,
  mitigated,
}: HostAnswer): { rule: Phrase; contradicts(host: Host): boolean } | null {
  if (topic === 'asset' && finding === 'no') {
    return {
      rule: { en: '“No” needs every row to be not affected', zh: '回答“否”要求主机表中每台主机均不受影响' },
      contradicts: ({ status }) => status !== 'not_affected',
    }
  }
  if (topic === 'exposure' && finding === 'no') {
    return {
      rule: NONE_EXPOSED,
      contradicts: (host) => host.exposure === 'yes' && (wasAffected(host) || host.status === 'unknown'),
    }
  }
  if (topic === 'remediation' && finding === 'yes') {
    return {
      rule: {
        en: '“Yes” needs every row to be fixed or not affected',
        zh: '回答“是”要求每台主机均已修复或不受影响',
      },
      contradicts: ({ status }) => status !== 'fixed' && status !== 'not_affected',
    }
  }
  if (topic !== 'remediation' || finding !== 'no' || !mitigated) return null
  return {
    rule: {
      en: 'A stopgap on each host needs no row to be affected or unknown',
      zh: '“均已缓解”要求没有受影响或状态未知的主机',
    },
    contradicts: ({ status }) => status === 'affected' || status === 'unknown',
  }
}

function contradiction(rule: Phrase, hosts: HostInput[]): AppError {
  const names = someNames(hosts)
  return new AppError('answer-contradicts-hosts', {
    en: `The answer was not saved. ${rule.en}, which does not hold for ${names.en}. Update those hosts or change the answer.`,
    zh: `回答未保存。${rule.zh}，但 ${names.zh}不符合。请更新这些主机或修改回答。`,
  })
}
