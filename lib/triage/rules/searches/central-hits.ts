import { addToGroup, groupBy } from '@/lib/base/groups'
import { present } from '@/lib/base/text'
import { keyOf, splitAddresses } from '@/lib/evidence/searches/join-hosts'
import type { SearchHost, Target } from '@/lib/evidence/searches/model'
import type { Host, PinnedSearch, UnitCase } from '../case'

/**
 * What the organisation's own searches found on a unit's hosts, as the member of its case. A cleared host is
 * among them, or a "no" would do away with the hits against it.
 */
export function findCentralHits(
  central: PinnedSearch[] | undefined,
  { hosts, searches = [] }: Pick<UnitCase, 'hosts' | 'searches'>,
): Pick<UnitCase, 'centralHits'> {
  const isRepeated = ({ topic, searcher, total }: PinnedSearch): boolean =>
    searches.some((own) => own.topic === topic && own.searcher.key === searcher.key && own.total >= total)
  const centralHits = present((central ?? []).map((search) => narrow(search, hosts))).filter(
    (search) => !isRepeated(search),
  )
  return centralHits.length > 0 ? { centralHits } : {}
}

/** Units repeat each other's names, so a hit that was joined by its address is marked as that address's. */
export function markAddressed(targets: Target[], hosts: SearchHost[]): Target[] {
  const addresses = new Map(hosts.map((host) => [host.name, host.addresses.map(keyOf)]))
  return targets.map((each) => ({
    ...each,
    address: each.names.find((name) => addresses.get(each.host ?? '')?.includes(keyOf(name))),
  }))
}

/** A link's holder reads this, so each member is chosen: none may tell of another host, or lead to the rows. */
function narrow(search: PinnedSearch, hosts: Host[]): PinnedSearch | null {
  if (search.total === 0) return null
  const joined = new Map(hosts.flatMap((row) => listTargets(search, row).map((each) => [each, row.host])))
  if (joined.size === 0) return null
  const tally = [...groupBy([...joined], ([, host]) => host)].map(([host, same]) => ({
    ...{ day: null, source: null, host },
    count: same.reduce((sum, [{ count }]) => sum + count, 0),
    succeeded: same.reduce((sum, [{ succeeded }]) => sum + succeeded, 0),
  }))
  const { topic, searcher, reads, marksSuccess, asked, covered, outcome, at, foundAt } = search
  return {
    ...{ topic, searcher, reads, marksSuccess, asked, covered, outcome, at, foundAt, tally },
    ...{ by: '', terms: [], sought: [], notRun: [], reason: null, file: null, sources: 0 },
    id: `central-${search.id}`,
    hosts: tally.map(({ host }) => ({ name: host, addresses: [] })),
    total: tally.reduce((sum, { count }) => sum + count, 0),
  }
}

function listTargets(search: PinnedSearch, row: Host): Target[] {
  const index = indexTargets(search)
  const known = [row, ...(row.formerly ?? [])]
  const addresses = known.flatMap(({ ip }) => splitAddresses(ip))
  const keys = [...known.map(({ host }) => host), ...addresses].map(keyOf)
  const isNamesake = ({ address }: Target): boolean =>
    address !== undefined && addresses.length > 0 && !keys.includes(keyOf(address))
  return keys.flatMap((key) => index.get(key) ?? []).filter((each) => !isNamesake(each))
}

const indexes = new WeakMap<PinnedSearch, Map<string, Target[]>>()

/** Worked out once, since each of hundreds of units is held against the same search. */
function indexTargets(search: PinnedSearch): Map<string, Target[]> {
  const index = indexes.get(search) ?? new Map<string, Target[]>()
  if (indexes.has(search)) return index
  for (const each of search.targets ?? [])
    for (const name of present([each.host, ...each.names])) addToGroup(index, keyOf(name), each)
  indexes.set(search, index)
  return index
}
