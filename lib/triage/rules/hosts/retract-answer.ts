import { HostIndex } from '@/lib/evidence/model/host-index'
import { fitsOwner } from '@/lib/evidence/model/unit-names'
import type { Host } from '../case'
import type { HostInput } from '../host-input/host-row'
import type { HostAnswer } from './host-table'

/**
 * Takes back what rows have only because an answer implied it, when a correction says otherwise or no
 * longer names them. What else the answer stated of a row, or an inventory showed, stays.
 */
export function retractAnswer(table: Host[], earlier: HostAnswer, next: HostAnswer): Host[] {
  const [named, stillNamed] = [findNaming(earlier), findNaming(next)]
  const isSame = earlier.finding === next.finding && earlier.mitigated === next.mitigated
  return table.map((host) => {
    const row = named(host)
    if (!isSame) return retractFrom(takeBackSweeping(host, earlier, row), earlier, row)
    // An "unexposed" or a justification is about every host, named or not, and is said again.
    const isDropped = row && !stillNamed(host) && !(earlier.topic === 'exposure' && earlier.finding === 'no')
    return isDropped ? retractFrom(host, earlier, withoutEchoes(row, earlier)) : host
  })
}

/** A pasted row may spell out what a tick implies, and is unticked all the same. */
function withoutEchoes(row: HostInput, answer: HostAnswer): HostInput {
  return {
    ...row,
    ...(row.status === impliedStatus(answer) && { status: undefined }),
    ...(row.exposure === answer.finding && { exposure: undefined }),
  }
}

function impliedStatus({ topic, finding, mitigated }: HostAnswer): Host['status'] | null {
  if (topic === 'asset') return finding === 'yes' ? 'affected' : 'not_affected'
  if (topic !== 'remediation') return null
  return finding === 'yes' ? 'fixed' : mitigated ? 'mitigated' : null
}

/** The row of an answer that names a host of the table. */
function findNaming({ rows }: HostAnswer): (host: Host) => HostInput | undefined {
  const index = new HostIndex(rows.map((row) => ({ ...row, ip: row.ip ?? null })))
  return (host) =>
    [host, ...(host.formerly ?? [])]
      .flatMap((name) => index.find({ ...name, unit: host.unit }))
      .filter((row) => fitsOwner(row, host))
      .find(({ product }) => !product || !host.product || host.match || isSameName(product, host.product))
}

function isSameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase()
}

/** What an answer did to hosts without naming them. */
function takeBackSweeping(
  host: Host,
  { topic, finding, justification }: HostAnswer,
  row: HostInput | undefined,
): Host {
  if (topic === 'exposure' && finding === 'no' && !row) {
    return host.status !== 'not_affected' && host.exposure === 'no' ? { ...host, exposure: 'unknown' } : host
  }
  const wasOverruled = topic === 'asset' && justification && host.justification === justification
  return wasOverruled && host.status === 'not_affected'
    ? { ...host, status: (host.check ?? host.match)?.status ?? 'unknown', justification: null }
    : host
}

function retractFrom(host: Host, answer: HostAnswer, row: HostInput | undefined): Host {
  const { topic, finding } = answer
  if (!row || finding === 'unknown') return host
  if (topic === 'exposure')
    return !row.exposure && host.exposure === finding ? { ...host, exposure: 'unknown' } : host
  if (row.status || host.status !== impliedStatus(answer)) return host
  if (topic === 'asset') {
    const shown = host.match?.version === host.version ? host.match.status : 'unknown'
    return host.match?.status === host.status ? host : { ...host, status: shown }
  }
  return { ...host, status: 'affected', version: host.version ?? host.repair?.from ?? null }
}
