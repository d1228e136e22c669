import type { JsonObject } from '@/lib/base/json'
import { distinct, objectsOf, textOf } from '@/lib/base/loose-json'
import type { AffectedProduct, VersionRange } from '@/lib/evidence/model/vulnerability'
import { readVersions, type Versions } from './read-versions'
import { compareVersions, isPlaceholder } from './version-text'

interface Listing extends Versions {
  vendor: string | null
  name: string
  othersAffected: boolean
}

/** The products of one container's `affected` list, each once, without those that it clears entirely. */
export function readProducts(affected: unknown): AffectedProduct[] {
  const byName = new Map<string, [Listing, ...Listing[]]>()
  for (const listing of objectsOf(affected).map(readListing)) {
    if (!listing) continue
    const key = `${listing.vendor}\n${listing.name}`.toLowerCase()
    const group = byName.get(key)
    if (group) group.push(listing)
    else byName.set(key, [listing])
  }
  return [...byName.values()].map(merge)
}

function readListing(json: JsonObject): Listing | null {
  const vendor = named(json.vendor)
  const name = nameOf(named(json.product), named(json.packageName)) ?? vendor
  if (name === null) return null
  const versions = readVersions(json.versions)
  const others = textOf(json.defaultStatus)?.toLowerCase()
  const clearsAll = versions.unaffected.some((range) => range.kind === 'between' && !range.from && !range.to)
  // An entry that was understood as nothing ("n/a", affected) must not fall through to the default.
  const listsOnlySafe = objectsOf(json.versions).every((entry) => entry.status === 'unaffected')
  if ((others === 'unaffected' || clearsAll) && listsOnlySafe && versions.affected.length === 0) return null
  return { ...versions, vendor, name, othersAffected: others === 'affected' }
}

function named(value: unknown): string | null {
  const text = textOf(value)
  return text === null || isPlaceholder(text) ? null : text
}

/** A distribution is listed once per package, and each package has its own version numbers. */
function nameOf(product: string | null, packageName: string | null): string | null {
  if (product === null || packageName === null) return product ?? packageName
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '')
  return letters(product).includes(letters(packageName)) ? product : `${product} (${packageName})`
}

function merge(listings: [Listing, ...Listing[]]): AffectedProduct {
  const othersAffected = listings.some((listing) => listing.othersAffected)
  const releases = listings.flatMap((listing) => listing.affected)
  const commits = othersAffected || releases.length > 0 ? [] : listings.flatMap((listing) => listing.commits)
  const fixedIn = listings.flatMap((listing) => [...listing.fixedIn, ...fixesOfInverted(listing)])
  return {
    vendor: listings[0].vendor,
    name: listings[0].name,
    ranges: inOrder([...releases, ...commits]),
    othersAffected,
    unaffected: inOrder(listings.flatMap((listing) => listing.unaffected)),
    fixedIn: distinct(fixedIn).sort(compareVersions),
  }
}

/** Where all else is affected, an unaffected range starts at the exclusive end of an affected one. */
function fixesOfInverted({ othersAffected, unaffected }: Listing): string[] {
  if (!othersAffected) return []
  return unaffected.flatMap((range) => {
    const runsOn = range.kind === 'between' && (range.to === null || range.to.version.endsWith('*'))
    return runsOn && range.from?.inclusive ? [range.from.version] : []
  })
}

function inOrder(ranges: VersionRange[]): VersionRange[] {
  const startOf = (range: VersionRange): string => {
    if (range.kind === 'between') return range.from?.version ?? '0'
    return range.kind === 'exact' ? range.version : '*'
  }
  return distinct(ranges).sort((a, b) => compareVersions(startOf(a), startOf(b)))
}
