import type { Claim } from '@/lib/evidence/model/claim'
import { listInitials } from './identity/guesses'
import type { Identity } from './identity/identity'
import { isDistinctive, keysOfName, type Name, nameOf, namesOf } from './identity/name'
import { isLibrary, namesOfPackage, packageKey, packageNamed } from './identity/package'
import { readPlainName } from './identity/plain-name'
import { type Relation, relateAny, startAlike } from './identity/relate'
import { readRelease } from './identity/release'
import { SERVERS } from './identity/vocabulary'
import type { Candidates } from './product-lines'

/** A claim with its names read. */
export interface Target {
  claim: Claim
  names: Name[]
  /** Its name as written, alone and after its vendor's. These count only when a component has just that. */
  spellings: string[]
  /** The product's name without the release line that the claim is about. */
  family: Name[]
  /** What a component may be called instead. These can raise a doubt, and never settle one. */
  guesses: Name[]
  /** The names of the product that holds the claim's package. */
  hosts: Name[]
  keys: string[]
}

/** The claims about a component's product. Either `claims` or `otherLines` holds `claim`. */
export interface SameProduct extends Candidates {
  relation: 'same'
  claim: Claim
  /** Claims under a similar name, which may be about it too. */
  similar: Claim[]
}

export type Found = SameProduct | { relation: 'other-vendor' | 'similar' | 'holds'; claim: Claim }

const MOST_VENDOR_WORDS = 5
const RUN_IN = /(?<=[a-z]{3})(\d\d|SE|EE|Pro|Plus)$/
/** A package that may hold its siblings' code. */
const BUNDLE = /-(all|bundle|shaded|uber|standalone)$/

export function targetOf(claim: Claim): Target {
  const { ecosystem, name, vendor, aliases = [], within } = claim
  // A Go package such as net/http has the name of many other things.
  const names = [name, ...(ecosystem === 'golang' ? [] : aliases)].flatMap((each) => {
    const found = ecosystem && each === name ? { ecosystem, name } : packageNamed(each)
    return found ? namesOfPackage(found) : namesOf(each, within ? null : vendor)
  })
  const written = within ? [] : [name, ...aliases].flatMap((each) => spellWithVendor(each, vendor))
  const { kind, family: plain } = readRelease(name)
  const family = ecosystem || within ? [] : kind ? namesOf(plain, vendor) : names
  const guesses = ecosystem || within ? [] : [...guessNames(name, vendor), ...listInitials(name, vendor)]
  const mayBeAffected = claim.others !== 'unaffected' || claim.affected.length > 0
  const hosts = within && mayBeAffected ? [nameOf(within, vendor)] : []
  const keys = [
    ...names,
    ...family,
    ...guesses,
    ...hosts,
    ...written.map((each) => nameOf(each, null)),
  ].flatMap((each) => [...keysOfName(each), ...each.vendors])
  return { claim, names, spellings: written.map(normalise), family, guesses, hosts, keys: [...new Set(keys)] }
}

/** Without an edition that was run in (e-office10), and as a component of this name is respelled (Zulu is Java). */
function guessNames(name: string, vendor: string | null): Name[] {
  const respelled = [name, `${vendor ?? ''} ${name}`.trim()].map((each) => readPlainName(each, null)?.product)
  const others = new Set([name.replace(RUN_IN, ''), ...respelled])
  return [...others].flatMap((each) => (each && each !== name ? nameOf(each, null) : []))
}

/** Trend Micro, Inc. may be written Trend Micro, and a slogan after a dash may be left out. */
function spellWithVendor(name: string, vendor: string | null): string[] {
  const words = vendor?.split(/[\s,_]+/).slice(0, MOST_VENDOR_WORDS) ?? []
  const makers = words.map((_, index) => `${words.slice(0, index + 1).join(' ')} `)
  const names = new Set([name, name.split(/ [–—] | \(/)[0] ?? name])
  return [...names].flatMap((each) => ['', ...makers].map((maker) => maker + each))
}

function normalise(written: string): string {
  return written
    .toLowerCase()
    .replace(/[\s_]+/g, ' ')
    .trim()
}

/** The claims that are about a component, or else the one that comes nearest. */
export function findClaims(targets: Target[], identity: Identity, written: string | null): Found | null {
  const libraries = targets.filter(({ claim }) => isLibrary(claim.ecosystem))
  const related = targets
    .filter(({ keys }) => keys.some((key) => identity.keys.includes(key)))
    .map((target) => ({ ...target, relation: relationOf(target, identity, written, libraries) }))
  const certain = related.filter((each) => each.relation === 'same')
  // A claim with no vendor cannot settle what one with a vendor puts in doubt.
  const disputed = related.find((each) => each.relation === 'other-vendor')
  if (disputed && !certain.some(({ claim }) => claim.vendor || claim.source === 'typed'))
    return { relation: 'other-vendor', claim: disputed.claim }
  const alike = related.filter(
    (each) =>
      each.relation === 'same' ||
      // Sources differ on who the vendor is, and on spelling: the same ranges show that one product is meant.
      (each.relation === 'other-vendor' &&
        certain.some((other) => other.claim.vendor && !other.claim.within)) ||
      (each.relation !== null && certain.some((other) => restates(each.claim, other.claim))),
  )
  const spelled = certain.filter(({ claim }) => normalise(written ?? '').endsWith(normalise(claim.name)))
  const same = alike.filter(
    (each) => spelled.includes(each) || !spelled.some(({ claim }) => isOtherVariant(each.claim, claim)),
  )
  const others = related.filter((each) => !same.includes(each))
  const lines = others.filter((each) => relateLine(each, identity, written) === 'same')
  const doubtful = others.filter(({ claim }) => claim.others !== 'unaffected' || claim.affected.length > 0)
  const first = same[0] ?? lines.find(({ claim }) => readRelease(claim.name).kind)
  if (first) {
    const similar = doubtful.filter(
      (each) => each.relation && !lines.includes(each) && !each.claim.within && !each.claim.distribution,
    )
    const list = (some: Target[]): Claim[] => some.map((each) => each.claim)
    return {
      relation: 'same',
      claim: first.claim,
      claims: list(same),
      otherLines: list(lines),
      similar: list(similar),
    }
  }
  for (const relation of ['other-vendor', 'similar'] as const) {
    const nearest = doubtful.find(
      (each) => (each.relation ?? relateLine(each, identity, written)) === relation,
    )
    if (nearest) return { relation, claim: nearest.claim }
  }
  const holder = !identity.package && related.find(({ hosts }) => relateAny(identity.names, hosts) !== null)
  return holder ? { relation: 'holds', claim: holder.claim } : null
}

/** How the two names relate once their release lines are left out. */
function relateLine({ claim, family }: Target, identity: Identity, written: string | null): Relation | null {
  if (identity.package) return null
  const [ours, theirs] = [readRelease(written ?? ''), readRelease(claim.name)]
  if (written && (ours.kind === 'windows' || theirs.kind === 'windows'))
    return ours.kind === theirs.kind && !claim.within ? 'same' : null
  if (!ours.kind && !theirs.kind) return null
  const vendors = identity.names[0]?.vendors ?? []
  const plain = ours.kind ? [{ ...nameOf(ours.family, null), vendors }] : identity.names
  return relateAny(plain, family)
}

/** A source that lists both "Relay (CP100)" and "Relay (CP150)" means two products, as it does by a WebJar. */
function isOtherVariant(claim: Claim, own: Claim): boolean {
  if (claim.source !== own.source || own.within || own.distribution) return false
  return claim.name.startsWith('org.webjars') || [claim, own].every(({ name }) => /\S \(.+\)$/.test(name))
}

function restates(one: Claim, other: Claim): boolean {
  const isSameList = JSON.stringify(one.affected) === JSON.stringify(other.affected)
  return one.source !== other.source && one.affected.some((range) => range.kind === 'between') && isSameList
}

function relationOf(
  target: Target,
  identity: Identity,
  written: string | null,
  libraries: Target[],
): Relation | null {
  const { claim, names } = target
  const isGuessed = (): boolean =>
    relateAny(identity.guesses, names) !== null ||
    relateAny([...identity.initials, ...identity.others], names) === 'same' ||
    relateAny(identity.names, target.guesses) === 'same'
  const relation = relateAny(identity.names, names) ?? (isGuessed() ? 'similar' : null)
  const ours = identity.package
  const spelling = normalise(written ?? '')
  // A package goes by its registry, unless it was only taken for one by a colon or a slash in its name.
  const isSpelled =
    target.spellings.includes(spelling) && (!ours || (!claim.ecosystem && /[:/]/.test(spelling)))
  if (isSpelled && relation !== 'same' && relation !== 'other-vendor') {
    // "Portal" alone may be anybody's.
    const isBare = normalise(claim.name).startsWith(spelling) && !identity.names.some(isDistinctive)
    return isBare ? 'similar' : 'same'
  }
  if (!ours || !isLibrary(ours.ecosystem)) {
    const artifacts = libraries.map((library) => library.claim.name.replace(/.*[:/]/, ''))
    // Where the sources name the very packages, a sibling such as log4j-api is another thing.
    const isSibling =
      relation === 'similar' &&
      !BUNDLE.test(written ?? '') &&
      /^[a-z\d]+(-[a-z\d]+)+$/.test(written ?? '') &&
      artifacts.some((name) => name.startsWith(`${written?.split('-')[0]}-`)) &&
      // "spring-boot" is the family of spring-boot-starter-web.
      !artifacts.some((name) => name.startsWith(`${written}-`))
    return isSibling ? null : relation
  }
  if (claim.distribution) return null
  if (claim.ecosystem && isLibrary(claim.ecosystem)) {
    if (claim.ecosystem !== ours.ecosystem) return null
    if (packageKey(ours) === packageKey({ ecosystem: claim.ecosystem, name: claim.name })) return 'same'
    // A Maven artifact without its group can only go by name.
    const lacksGroup = ours.ecosystem === 'maven' && !(ours.name.includes(':') && claim.name.includes(':'))
    return (lacksGroup && relation === 'same') || claim.aliases?.includes(ours.name) ? 'same' : null
  }
  const namesakes = libraries.filter((library) => relateAny(library.names, names) === 'same')
  const isListed = (library: Target): boolean => library.claim.ecosystem === ours.ecosystem
  if (relation === 'same') {
    const isElsewhere = namesakes.length > 0 && !namesakes.some(isListed)
    const isClient =
      !['maven', 'golang'].includes(ours.ecosystem) && names.some((name) => SERVERS.has(name.words.join('')))
    return isElsewhere || (isClient && !namesakes.some(isListed)) ? 'similar' : 'same'
  }
  const isAlike = identity.names.some((one) => names.some((other) => startAlike(one, other)))
  return relation && isAlike && (!libraries.some(isListed) || BUNDLE.test(ours.name)) ? 'similar' : null
}
