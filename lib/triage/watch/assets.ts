import { hash } from 'node:crypto'
import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import { digestKeys, findCandidates } from '@/lib/evidence/inventory/match-inventory'
import { isSbom } from '@/lib/evidence/inventory/model'
import { storedKeys } from '@/lib/evidence/inventory/packed-rows'
import { keysOf } from '@/lib/evidence/matching/keys'
import type { Matcher } from '@/lib/evidence/matching/matcher'
import { type Component, CRITICALITIES } from '@/lib/evidence/model/component'
import { isAtRisk, type Placed } from './rank'

type Listed = Component & { isInSbom: boolean; hostKey: number }

/** `hostKey` is a hash of the host's unit, name and address. */
export type HostAtRisk = Placed & { hostKey: number }

/** The components that are the same software in the same version, and so match alike. */
interface Kind {
  sample: Listed
  all: Listed[]
}

interface Digested {
  summary: InventorySummary
  keys: Map<string, number>
}

/** Kept between sweeps, since making them reads a whole inventory. */
let lastDigested: Digested[] = []

/** Past this many components, those that were read are forgotten. */
const MOST_HELD = 120_000

/** The inventories as they are now, for matching many flaws. Only what a flaw could concern is read, and once. */
export class Assets {
  private readonly kinds = new Map<string, Kind>()
  private readonly kindsByKey = new Map<string, Kind[]>()
  private readonly readKeys = new Set<string>()
  private held = 0

  private constructor(private readonly digested: Digested[]) {}

  /** Gives `earlier`, with what it has read, unless an inventory has changed. */
  static async load(inventories: InventorySummary[], earlier: Assets | null): Promise<Assets> {
    const digested: Digested[] = []
    for (const summary of inventories) {
      const known = lastDigested.find((each) => editionOf(each.summary) === editionOf(summary))
      digested.push(known ?? { summary, keys: await digestKeys(summary.id) })
    }
    lastDigested = digested
    const isSame =
      digested.length === earlier?.digested.length &&
      digested.every((each) => earlier.digested.includes(each))
    return isSame ? earlier : new Assets(digested)
  }

  /**
   * Changes when a component with one of the stored `keys` does, and is empty if there is none. To a triage it
   * also matters whether an inventory is newer than its start.
   */
  digest(keys: string[], startedAt?: Date): string {
    let total = 0
    for (const { summary, keys: digests } of this.digested) {
      const times = startedAt && new Date(summary.uploadedAt) > startedAt ? 3 : 1
      for (const key of keys) total = (total + times * (digests.get(key) ?? 0)) % 2 ** 48
    }
    return total === 0 ? '' : total.toString(36)
  }

  /** One for each host that is affected or may be, as bad as the worst of its components. */
  async findAtRisk(matcher: Matcher): Promise<HostAtRisk[]> {
    const judged = (await this.findKinds(storedKeys(matcher.keys))).flatMap(({ sample, all }) => {
      const match = matcher.match(sample)
      return match ? { match, all } : []
    })
    const hosts = new Map<number, Placed>()
    const add = ({ hostKey, exposure, criticality }: Listed, status: Placed['status']): void => {
      const known = hosts.get(hostKey)
      hosts.set(
        hostKey,
        known ? worseOf(known, { status, exposure, criticality }) : { status, exposure, criticality },
      )
    }
    // A doubt about a product that holds a library may be settled by the copy that its host lists.
    if (
      judged.some(({ match }) => match.status === 'unknown') &&
      judged.some(({ match }) => match.status !== 'unknown')
    ) {
      const matched = matcher.matchAll(
        judged.flatMap(({ all }) => all),
        ({ isInSbom }) => isInSbom,
      )
      for (const each of matched.filter(isAtRisk)) add(each, each.status)
    } else {
      for (const { match, all } of judged)
        if (isAtRisk(match)) for (const each of all) add(each, match.status)
    }
    return Array.from(hosts, ([hostKey, host]) => ({ ...host, hostKey }))
  }

  private async findKinds(wanted: string[]): Promise<Kind[]> {
    const keys = wanted.filter((key) => this.digested.some((each) => each.keys.has(key)))
    if (this.held > MOST_HELD) {
      for (const each of [this.kinds, this.kindsByKey, this.readKeys]) each.clear()
      this.held = 0
    }
    const unread = keys.filter((key) => !this.readKeys.has(key))
    if (unread.length > 0) await this.read(unread)
    return [...new Set(keys.flatMap((key) => this.kindsByKey.get(key) ?? []))]
  }

  /** A kind's components have the same keys, so they all come in one reading. */
  private async read(keys: string[]): Promise<void> {
    const found = new Map<string, Kind>()
    for (const { summary, keys: held } of this.digested) {
      if (!keys.some((key) => held.has(key))) continue
      for (const component of await findCandidates(summary.id, { keys })) {
        const { host, ip, unit, system, exposure, criticality, owner, details, place, ...software } =
          component
        const name = JSON.stringify(software)
        if (this.kinds.has(name)) continue
        const listed = Object.assign(component, {
          isInSbom: isSbom(summary.format),
          hostKey: hash('sha256', `${unit}\n${host}\n${ip}`, 'buffer').readUIntBE(0, 6),
        })
        const kind = found.get(name) ?? { sample: listed, all: [] }
        kind.all.push(listed)
        found.set(name, kind)
      }
    }
    for (const [name, kind] of found) {
      this.kinds.set(name, kind)
      this.held += kind.all.length
      for (const key of storedKeys(keysOf(kind.sample))) {
        if (!this.kindsByKey.get(key)?.push(kind)) this.kindsByKey.set(key, [kind])
      }
    }
    for (const key of keys) this.readKeys.add(key)
  }
}

const editionOf = ({ id, revision, uploadedAt }: InventorySummary): string =>
  `${id} ${revision} ${uploadedAt}`

function worseOf(one: Placed, other: Placed): Placed {
  return {
    status: one.status === 'affected' ? one.status : other.status,
    exposure: one.exposure === 'yes' || other.exposure === 'unknown' ? one.exposure : other.exposure,
    criticality: CRITICALITIES.find((each) => each === one.criticality || each === other.criticality) ?? null,
  }
}
