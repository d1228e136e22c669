import { AppError } from '@/lib/base/errors'
import { HostIndex } from '@/lib/evidence/model/host-index'
import type { Host } from '../case'
import { someNames } from '../wording/host-counts'

// A version in the range counts as affected, whoever listed it. A person may overrule it, but only with a reason.

export function standsAsMatched({ status, match, check }: Host): boolean {
  return status === 'affected' && (match?.status === 'affected' || check?.status === 'affected')
}

export function isUnjustified({ status, match, check, justification }: Host): boolean {
  if (status !== 'not_affected' || justification) return false
  if (check?.status === 'affected') return true
  if (match?.status !== 'affected') return false
  // Newer intelligence has cleared the very version that was matched.
  return match.since?.status !== 'not_affected' || match.since.version !== match.version
}

/** Clears what matching left at risk. What a person has said of a row stays. */
export function overrule(host: Host, justification: string): Host {
  const isOpen = host.status !== 'not_affected' && host.status === (host.check ?? host.match)?.status
  return isOpen || isUnjustified(host) ? { ...host, status: 'not_affected', justification } : host
}

/** The row as the records show it, once the word that cleared it no longer counts. */
export function withoutClearance(host: Host): Host {
  const { status, check, match } = host
  const seen = check ?? match?.since ?? match
  if (status !== 'not_affected' || !seen || seen.status === 'not_affected') return host
  return { ...host, status: match?.status === 'affected' ? 'affected' : seen.status, justification: null }
}

export function refuseUnjustified(hosts: Host[]): void {
  if (hosts.length === 0) return
  const names = someNames(hosts)
  throw new AppError('justification-needed', {
    en: `The records show an affected version on ${names.en}. To count that as not affected, give a justification.`,
    zh: `记录显示 ${names.zh}运行受影响版本。如判定不受影响，须填写理由。`,
  })
}

/** An edited table, with what matching found put back on its rows. A match cannot be edited away. */
export function withMatchesKept(stored: Host[], edited: Host[]): Host[] {
  const index = new HostIndex(stored)
  const kept = new Set<Host>()
  const hosts = edited.map((host) => {
    const unclaimed = index.find(host).filter((row) => !kept.has(row))
    const before = unclaimed.find(({ version }) => version === host.version) ?? unclaimed[0]
    if (!before) return host.unit ? host : { ...host, unit: undefined }
    kept.add(before)
    // A justification was given for one version.
    const earlier = before.version === host.version ? before.justification : null
    const { criticality = before.criticality, justification = earlier } = host
    const { system = before.system, measure = before.measure, retestDate = before.retestDate } = host
    const { match, formerly, unit, writtenUnit, details, purl } = before
    const cells = { criticality, justification, system, measure, retestDate }
    return { ...host, ...cells, match, formerly, unit, writtenUnit, details, purl }
  })
  const removed = stored.filter((host) => !kept.has(host) && host.match?.status === 'affected')
  if (removed.length > 0) {
    const names = someNames(removed)
    throw new AppError('matched-host-removed', {
      en: `The inventory shows an affected version on ${names.en}, so the row cannot be removed or renamed. Mark it not affected, with a justification.`,
      zh: `资产台账显示 ${names.zh}运行受影响版本，不能删除或改名。可将其标为不受影响并填写理由。`,
    })
  }
  return hosts
}
