import type { Phrase } from '@/lib/base/language'
import { fold, sentences } from '@/lib/base/text'
import type { Claim } from '@/lib/evidence/model/claim'
import type { Component, Match } from '@/lib/evidence/model/component'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import { addressKey, listAddresses, readAsset } from './addresses'
import { listBounds } from './bounds'
import {
  doubtHolder,
  findFlawedLibraries,
  findListed,
  indexHoldings,
  isDistribution,
  isRuledOut,
} from './contained/flawed-library'
import { findProducts } from './contained/names'
import { type Judged, type Role, settleCopies } from './contained/settle'
import type { Library } from './contained/table'
import { byVersion } from './decide-version'
import { gatherEvidence } from './evidence'
import { findClaims, targetOf } from './find-claims'
import { identify, identityKey } from './identity/identity'
import { readPurl } from './identity/package'
import { listSpellings, type Spelling } from './identity/spellings'
import { findingKey, keysOfNames, productKey } from './keys'
import { byNoticeNames } from './notice-names'
import * as reasons from './reasons'
import { findRelease, readReleases } from './text/named-releases'

export interface Matcher {
  /** Only a component that has one of these among its own keys can match. */
  keys: string[]
  /** `null` for an unrelated product. */
  match(component: Component): Match | null
  /** Those that match, read together: "CentOS" says nothing new about a host whose OpenSSH is listed. */
  matchAll<Item extends Component>(components: Item[], isInSbom?: (item: Item) => boolean): (Item & Match)[]
  /** The libraries, runtimes or kernels that the flaw is in, which a host may hold without listing them. */
  libraries: Library[]
  /** Why matching can show little. */
  caveat: Phrase | null
}

export interface MatchSubject {
  /** The triage's id and alias. */
  ids: string[]
  intelligence: Intelligence | null
  facts: TypedFacts
}

type Decide = (component: Component) => Match | null

interface Decider {
  decide: Decide
  /** Present when they are about this very product. */
  claims?: Claim[]
  role?: Role
}

export function createMatcher({ ids, intelligence, facts }: MatchSubject): Matcher {
  const { claims, hints, readsProse, isRejected, caveat } = gatherEvidence(intelligence, facts)
  const targets = claims.map(targetOf)
  const aliases = [
    facts.alias,
    intelligence?.id,
    ...(intelligence?.aliases ?? []),
    ...(intelligence?.record?.aliases ?? []),
  ]
  const findings = new Set([...ids, ...aliases].flatMap((id) => (id ? findingKey(id) : [])))
  const libraries = findFlawedLibraries(claims, { intelligence, facts }, readsProse)
  const holdings = indexHoldings(libraries)
  const keys = new Set([
    ...targets.flatMap((target) => target.keys),
    ...hints.flatMap((hint) => hint.mentions.keys),
    ...[...holdings.keys()].map(productKey),
  ])

  const deciderFor = (component: Component): Decider => {
    const identity = identify(component)
    const found = findClaims(targets, identity, component.product)
    if (found?.relation === 'same') {
      const decide = byVersion(found, identity.names[0]?.words.join('') ?? '')
      return { decide, claims: found.claims, role: { lists: findListed(found.claims, libraries) } }
    }
    const doubt = (reason: Phrase | undefined): Decider => {
      const match: Match | null = reason ? { status: 'unknown', reason } : null
      return { decide: () => match }
    }
    const products = findProducts(component, identity.package)
    const holding = products.map((name) => holdings.get(name)).find(Boolean)
    const written = component.product ?? ''
    if (found?.relation === 'holds') {
      const role =
        holding ?? (isDistribution(products) ? { library: null, copy: 'host' as const } : undefined)
      const holds = holding && doubtHolder(holding, written).holds
      const match: Match = {
        status: 'unknown',
        reason: reasons.packaged(found.claim),
        ...(holds && { holds }),
      }
      return { decide: () => match, role }
    }
    if (holding) {
      const match = doubtHolder(holding, written)
      // A container's packages include no kernel.
      const wouldBeListed = holding.copy === 'host' && holding.library.layer === 'system'
      const decide: Decide = ({ version, listsPackages }) =>
        (listsPackages && wouldBeListed) || isRuledOut(claims, products, `${written} ${version}`)
          ? null
          : match
      return { decide, role: holding }
    }
    if (found) return doubt(reasons.doubtfulName(found.claim, found.relation === 'other-vendor'))
    const withGuesses = { ...identity, names: [...identity.names, ...identity.guesses, ...identity.others] }
    return doubt(hints.find((hint) => hint.mentions.includes(withGuesses))?.reason)
  }

  const deciders = new Map<string, Decider>()
  const isRelated = new Map<string, boolean>()
  const byName = (listed: Component): Judged | null => {
    if (!once(isRelated, identityKey(listed), () => keysOfNames(listed).some((key) => keys.has(key))))
      return null
    const options = listSpellings(listed).map((spelling) => ({
      ...spelling,
      ...once(deciders, identityKey(spelling.component), () => deciderFor(spelling.component)),
    }))
    const named = options.filter((option) => option.claims)
    const [first] = named
    // An advisory may list both a source and one of its packages, and then the worse word counts.
    const isWorse = ({ component, decide }: Spelling & Decider): boolean =>
      component.version === first?.component.version && decide(component)?.status === 'affected'
    const best =
      (first?.kinship === 'source' ? named.find(isWorse) : null) ??
      first ??
      options.findLast((option) => option.kinship !== 'other-module' && option.decide(option.component))
    const match = best && explainKinship(best.decide(best.component), listed, best)
    return match ? { match, role: best.role } : null
  }
  const releases = isRejected ? [] : (facts.versions ?? '').split(/[\n\r;；]/).flatMap(readReleases)
  const byKin = byNoticeNames(claims, facts)
  /** A notice's own way of naming products and releases may decide what the names and ranges left open. */
  const asListed = (judged: Judged | null, component: Component): Judged | null => {
    if (judged?.match.status !== 'unknown') return judged
    const release = releases.length > 0 && findRelease(releases, component)
    const match: Match | null = release
      ? { status: 'affected', reason: reasons.listedRelease(release.text) }
      : byKin(component)
    return match ? { ...judged, match } : judged
  }
  const assets = new Set(
    (facts.product ?? '').split(/[\n\r;；、，]/).flatMap((line) => readAsset(line) ?? []),
  )
  const judge = (component: Component): Judged | null => {
    const address = assets.size > 0 && listAddresses(component).find((each) => assets.has(each))
    if (address) return { match: { status: 'affected', reason: reasons.namedAsset(address) } }
    const judged = asListed(byName(component), component)
    const reported = component.findings.find((id) => findings.has(findingKey(id)))
    return reported
      ? { match: withFinding(reported, judged?.match ?? null, isRejected ? caveat : null) }
      : judged
  }
  return {
    keys: [...keys, ...findings, ...[...assets].map(addressKey)],
    match: (component) => judge(component)?.match ?? null,
    matchAll: (components, isInSbom = () => false) => settleCopies(components, judge, isInSbom),
    caveat,
    libraries,
  }
}

function once<Value>(known: Map<string, Value>, key: string, compute: () => Value): Value {
  if (!known.has(key)) known.set(key, compute())
  return known.get(key) as Value
}

function explainKinship(match: Match | null, listed: Component, option: Spelling & Decider): Match | null {
  const { kinship, component, claims = [] } = option
  if (!match || !kinship) return match
  const [own, other] = [fold(listed.product ?? ''), fold(component.product ?? '')]
  if (kinship === 'source') {
    const lead = { en: `${own} is a package of ${other}.`, zh: `${own}是${other}的软件包。` }
    return { ...match, reason: sentences(lead, match.reason) }
  }
  // Advisories often give the ranges of every major version under the module's first path.
  const majorOf = (version: string | null): string | undefined => /\d+/.exec(version ?? '')?.[0]
  const bounds = claims.flatMap(({ affected }) => listBounds(affected))
  const isSuffix = /^\/v\d+$/.test(
    (listed.purl ? (readPurl(listed.purl)?.name ?? '') : own).slice(other.length),
  )
  if (isSuffix && bounds.some((bound) => majorOf(bound) === majorOf(component.version))) return match
  if (match.status === 'not_affected') return null
  const question = { en: `Check whether ${own} holds the same code.`, zh: `需确认${own}是否含有同样的代码。` }
  return { status: 'unknown', reason: sentences(match.reason, question) }
}

function withFinding(id: string, byRanges: Match | null, rejection: Phrase | null): Match {
  const reported = { en: `A scanner reported ${id} on this host.`, zh: `扫描器在该主机上报告了${id}。` }
  if (rejection && byRanges?.status !== 'affected')
    return { status: 'unknown', reason: sentences(reported, rejection) }
  const decided = byRanges?.status !== 'unknown' && byRanges?.reason
  return {
    status: 'affected',
    reason: sentences(reported, decided, byRanges?.status === 'not_affected' && reasons.DISAGREEMENT),
  }
}
