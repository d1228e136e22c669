import { HostIndex } from '@/lib/evidence/model/host-index'
import { type Evidence, type Host, type Proposal, wasAffected } from '../case'
import type { InventoryLabel, MatchedHost } from './matched-hosts'

/** What some inventories show for one vulnerability. */
export interface Findings {
  matched: MatchedHost[]
  /** Every host whose software they list, related or not. */
  listed: (Pick<Host, 'host' | 'ip' | 'unit' | 'writtenUnit' | 'system'> & { inventory: InventoryLabel })[]
}

export interface Reconciled {
  hosts: Host[]
  /** The rows that were added at risk, or made worse. */
  raised: Host[]
  proposals: Proposal[]
}

const NO_LONGER_LISTED = {
  en: 'The inventory lists this host, and no longer this product on it.',
  zh: '台账仍列有该主机，但已不含该产品。',
}

/**
 * Brings findings into a host table. Bad news goes in at once. Good news about a host at risk is only
 * proposed, and a host that is missing from the inventories stays as it is.
 */
export function reconcile(table: Host[], { matched, listed }: Findings): Reconciled {
  const [rows, listing] = [new HostIndex(table), new HostIndex(listed)]
  const foundFor = new Map<Host, MatchedHost>()
  const added: Host[] = []
  for (const found of matched) {
    const free = rows.findOwned(found).filter((row) => !foundFor.has(row))
    const row = free.find(({ version }) => version === found.version) ?? free[0]
    if (row) foundFor.set(row, found)
    else added.push(found)
  }
  const raised = added.filter(({ status }) => status !== 'not_affected')
  const proposals: Proposal[] = []
  const hosts = table.map((row) => {
    const found = foundFor.get(row)
    const next = found ? updated(row, found) : row
    if (found && hasRegressed(row, found)) {
      const { version, date, match } = found
      proposals.push(makeProposal('regressed', row, { status: 'affected', version, date }, match))
      return { ...next, status: 'affected' as const }
    }
    if (next.status !== row.status && next.status !== 'not_affected') raised.push(next)
    const proposal = found ? proposalFor(next, found) : goneFrom(row, listing.findOwned(row)[0])
    if (proposal) proposals.push(proposal)
    return next
  })
  return { hosts: [...hosts, ...added], raised, proposals }
}

export function updated(row: Host, found: MatchedHost): Host {
  const filled: Host = {
    ...row,
    ip: row.ip ?? found.ip,
    owner: row.owner ?? found.owner,
    criticality: row.criticality ?? found.criticality,
    ...(found.system && !row.system && { system: found.system }),
    ...(found.writtenUnit && { unit: found.unit, writtenUnit: found.writtenUnit }),
    ...(found.details && { details: { ...row.details, ...found.details } }),
    // "Is or was reachable": a later "no" takes nothing back.
    exposure: row.exposure === 'unknown' || isNewlyExposed(row, found) ? found.exposure : row.exposure,
  }
  const { status, product, version, date, match } = found
  // A version that cannot be read must not erase that an affected one was seen.
  const kept = row.match?.status === 'affected' && status === 'unknown' && { ...row.match, since: match }
  if (takesOver(row, found))
    return { ...filled, status, product, version, date, match: kept || match, justification: null }
  return !row.match && status === 'affected' && wasAffected(row) ? { ...filled, match } : filled
}

function isNewlyExposed(row: Host, found: MatchedHost): boolean {
  return found.exposure === 'yes' && found.date !== null && found.date >= (row.date ?? '')
}

function takesOver(row: Host, found: MatchedHost): boolean {
  if (wasAffected(row)) return false
  const seen = row.match?.since ?? row.match
  const isSameVersion = seen?.version === found.version
  // A person has already weighed this very finding.
  if (seen?.status === found.status && isSameVersion && row.status !== seen.status) return false
  if (found.status === 'affected') return true
  const isMatchingsOwn = row.status === seen?.status
  if (found.status === 'unknown')
    return isMatchingsOwn || row.status === 'unknown' || row.version !== found.version
  return isMatchingsOwn && (row.status === 'not_affected' || isSameVersion)
}

function proposalFor(row: Host, found: MatchedHost): Proposal | null {
  const { version, date, match } = found
  const propose = (kind: Proposal['kind'], status: Host['status']): Proposal =>
    makeProposal(kind, row, { status, version, date }, match)
  if (found.status !== 'not_affected' || row.status === 'fixed' || row.status === 'not_affected') return null
  const earlier = row.match ? row.match.version : row.version
  const isUpgrade = earlier === null ? wasAffected(row) : earlier !== version
  return isUpgrade ? propose('fixed', 'fixed') : propose('cleared', 'not_affected')
}

/** A host that was entered as fixed is on an affected version, in an inventory that is news and not older. */
function hasRegressed({ status, date, match }: Host, found: MatchedHost): boolean {
  const weighed = [...(match?.stamps ?? []), ...(match?.since?.stamps ?? [])]
  const isNews = found.match.stamps.some((stamp) => !weighed.includes(stamp))
  return status === 'fixed' && found.status === 'affected' && isNews && (found.date ?? '') >= (date ?? '')
}

function goneFrom(row: Host, listed: Findings['listed'][number] | undefined): Proposal | null {
  const isOpen = row.status === 'affected' || row.status === 'mitigated'
  // The inventory that the row came from, read again, says nothing new about what is installed.
  if (!listed || !isOpen || !row.match || row.match.stamps.includes(listed.inventory.stamp)) return null
  const { name, stamp, day } = listed.inventory
  const evidence: Evidence = {
    status: 'not_affected',
    version: null,
    reason: NO_LONGER_LISTED,
    source: name,
    stamps: [stamp],
    purls: [],
  }
  return makeProposal('gone', row, { status: 'fixed', version: null, date: day }, evidence)
}

function makeProposal(
  kind: Proposal['kind'],
  { host, ip, unit, status, version, match }: Host,
  change: Pick<Host, 'status' | 'version' | 'date'>,
  evidence: Evidence,
): Proposal {
  return {
    kind,
    before: { host, ip, ...(unit && { unit }), status, version },
    change: { ...change, match: match && kind !== 'regressed' ? { ...match, since: evidence } : evidence },
  }
}

/** The proposals that still fit the table, each with its row and its place among all of them. */
export function standingProposals(
  table: Host[],
  proposals: Proposal[],
): { position: number; proposal: Proposal; row: Host }[] {
  const rows = new HostIndex(proposals.length > 0 ? table : [])
  return proposals.flatMap((proposal, position) => {
    const { kind, before } = proposal
    const fits = ({ status, version }: Host): boolean =>
      version === before.version &&
      (status === before.status || (kind === 'regressed' && status === 'affected'))
    const row = rows.findOwned(before).find(fits)
    return row ? [{ position, proposal, row }] : []
  })
}

/** Matching again does not settle a disputed fix, unless it has something newer to say of that host. */
export function withOpenRegressions({ hosts, proposals }: Reconciled, earlier: Proposal[]): Proposal[] {
  const renewed = new Set(standingProposals(hosts, proposals).map(({ row }) => row))
  const open = standingProposals(
    hosts,
    earlier.filter(({ kind }) => kind === 'regressed'),
  )
  return [...open.filter(({ row }) => !renewed.has(row)).map(({ proposal }) => proposal), ...proposals]
}

/** Declining a regression withdraws a risk, so without a `reason` the host stays affected. */
export function applyProposals(
  table: Host[],
  proposals: Proposal[],
  accepted: number[],
  reason: string | null,
): Host[] {
  const taken = new Set(accepted)
  const changes = new Map<Host, Partial<Host>>()
  for (const { position, proposal, row } of standingProposals(table, proposals)) {
    const { kind, change } = proposal
    if (taken.has(position) || (kind === 'regressed' && !reason))
      changes.set(row, { ...change, justification: null })
    else if (kind === 'regressed') {
      const match = row.match ? { ...row.match, since: change.match } : change.match
      changes.set(row, { status: 'fixed', justification: reason, match })
    }
  }
  return table.map((row) => ({ ...row, ...changes.get(row) }))
}
