import { AppError } from '@/lib/base/errors'
import type { Match } from '@/lib/evidence/model/component'
import { HostIndex } from '@/lib/evidence/model/host-index'
import type { Host, Repair } from '../case'
import { someNames } from '../wording/host-counts'
import { isUnjustified, refuseUnjustified } from './overrule'

// What people say of a host is held against the flaw's ranges, like a row of an inventory.

/** `null` when the ranges are not about this software. */
export type Judge = (software: Pick<Host, 'product' | 'version' | 'purl'>) => Match | null

export interface HostRules {
  judge: Judge
  /** ISO time. */
  now: string
  /** `YYYY-MM-DD` in the organisation's time zone. */
  today: string
}

/** The row as it counts. The ranges may have changed since it was entered, so every read does this. */
export function weighHost(stored: Host, judge: Judge): Host {
  const host = withCheck(stored, judge)
  if (host.check?.status !== 'affected') return host
  const isOverruled = host.status === 'not_affected' ? Boolean(host.justification) : holdsAsFixed(host)
  return isOverruled || host.status === 'mitigated' ? host : { ...host, status: 'affected' }
}

export function weighHosts(hosts: Host[], judge: Judge): Host[] {
  return hosts.map((host) => weighHost(host, judge))
}

/** An inventory's own word on this very version is not asked for twice. */
export function withCheck({ check: _, ...host }: Host, judge: Judge): Host {
  const { match, version } = host
  const isMatched =
    match && (version === null || version === match.version || version === match.since?.version)
  const check = isMatched ? null : (judge(host) ?? judgeAsMatched(host, judge))
  return check ? { ...host, check } : host
}

/** An inventory may have known the product by its purl, or under another name than the row now has. */
function judgeAsMatched({ match, version }: Host, judge: Judge): Match | null {
  const check = match?.status === 'affected' ? judge({ product: null, version }) : null
  return check?.status === 'affected' ? check : null
}

/** A row with no record of its repair may still show the version from before it, which disproves nothing. */
function holdsAsFixed({ status, justification, repair, match }: Host): boolean {
  return status === 'fixed' && (Boolean(justification) || (!repair && !match))
}

function runsAffectedVersion({ check, match, version }: Host): boolean {
  if (check) return check.status === 'affected'
  const seen = [match?.since, match].find((evidence) => evidence?.version === version)
  return version !== null && seen?.status === 'affected'
}

/** Refuses what a person says of one row, if the ranges or the calendar disprove it. */
export function refuseHostChange(before: Host | undefined, after: Host, rules: HostRules): void {
  refuseChanges([[before, withCheck(after, rules.judge)]], rules)
}

/** The table to store in place of `before`. What was accepted earlier is not refused again. */
export function admitHosts(before: Host[], after: Host[], rules: HostRules): Host[] {
  const index = new HostIndex(before)
  const changes = after.map((host, at): [Host | undefined, Host] => [
    closestRow(
      [host, ...(host.formerly ?? [])].flatMap((name) => index.find({ ...name, unit: host.unit })),
      host,
      before[at],
    ),
    withCheck(host, rules.judge),
  ])
  refuseChanges(changes, rules)
  return changes.map(([earlier, { check: _, repair: __, ...host }]) => {
    const repair = recordRepair(earlier, host, rules.now)
    return repair ? { ...host, repair } : host
  })
}

/** Of the rows of one host, the one that `host` most likely is. */
function closestRow(rows: Host[], host: Host, inItsPlace: Host | undefined): Host | undefined {
  const likeness = (row: Host): number =>
    8 * Number(row.product === host.product) +
    4 * Number(row.version === host.version) +
    2 * Number(row === inItsPlace) +
    Number(row.status === host.status)
  return rows.reduce<Host | undefined>(
    (best, row) => (best && likeness(best) >= likeness(row) ? best : row),
    undefined,
  )
}

function recordRepair(before: Host | undefined, { status, version }: Host, now: string): Repair | undefined {
  if (status !== 'fixed' && status !== 'mitigated') return undefined
  if (!before) return { at: null, from: null }
  if (before.status !== status) return { at: now, from: before.version ?? before.repair?.from ?? null }
  return before.repair ?? (before.version === version ? undefined : { at: null, from: before.version })
}

function refuseChanges(changes: [Host | undefined, Host][], { today }: HostRules): void {
  const changedIn = (...cells: (keyof Host)[]): Host[] =>
    changes
      .filter(([before, after]) => cells.some((cell) => (before?.[cell] ?? null) !== (after[cell] ?? null)))
      .map(([, after]) => after)
  const claims = changedIn('status', 'product', 'version', 'justification')
  refuseUnjustified(claims.filter(isUnjustified))
  refuseStillVulnerable(
    claims.filter((host) => host.status === 'fixed' && !host.justification && runsAffectedVersion(host)),
  )
  refuseFutureRepairs(
    changedIn('status', 'date').filter(
      ({ status, date }) => (status === 'fixed' || status === 'mitigated') && date !== null && date > today,
    ),
  )
  refuseFutureRetests(changedIn('retestDate').filter(({ retestDate }) => retestDate && retestDate > today))
}

function refuseStillVulnerable(hosts: Host[]): void {
  if (hosts.length === 0) return
  const names = someNames(
    hosts.map(({ host, version }) => ({ host: version ? `${host} (${version})` : host })),
  )
  throw new AppError('fixed-but-vulnerable', {
    en: `“Fixed” does not fit the version of ${names.en}, which is affected. Enter the version that runs now. If the fix left the version as it was, give a justification.`,
    zh: `${names.zh}的版本仍在受影响范围内，不能记为已修复。请填写现在运行的版本；如修复后版本号不变，须填写理由。`,
  })
}

function refuseFutureRepairs(hosts: Host[]): void {
  if (hosts.length === 0) return
  const names = someNames(hosts)
  throw new AppError('fixed-in-future', {
    en: `The date of ${names.en} is in the future. A fix or stopgap that is only planned leaves the host affected.`,
    zh: `${names.zh}的日期晚于今天。尚在计划中的修复或缓解不算完成，主机仍应记为受影响。`,
  })
}

function refuseFutureRetests(hosts: Host[]): void {
  if (hosts.length === 0) return
  const names = someNames(hosts)
  throw new AppError('fixed-in-future', {
    en: `The retest date of ${names.en} is in the future. Leave it empty until the retest has been done.`,
    zh: `${names.zh}的复测日期晚于今天。尚未复测的，请留空。`,
  })
}
