import { sentences } from '@/lib/base/text'
import type { Claim, Distribution } from '@/lib/evidence/model/claim'
import type { Match } from '@/lib/evidence/model/component'
import { listBounds, listClaimBounds } from './bounds'
import { type Build, buildOf, upstreamOf } from './identity/distribution'
import { isLibrary, type Purl } from './identity/package'
import { DISTRIBUTED } from './identity/vocabulary'
import { isAffected, isCleared, judge, type Ruling } from './judge'
import { isPlaceholderVersion } from './numbering'
import * as reasons from './reasons'
import { ORDERS } from './versions/ecosystems'
import { inJavaVersions, javaVersion } from './versions/java'
import type { Order } from './versions/order'
import { type Installed, versionOf } from './versions/place'

/** A component whose product is known to be the one in the claims. */
export interface Subject {
  /** Its name, reduced to one word. */
  product: string
  /** Its name as the inventory has it. */
  written: string
  version: string
  purl: Purl | null
  banner: boolean
}

const REBUILDS_OF_RED_HAT = ['centos', 'rocky', 'almalinux']
const PATCH = /(?:补丁包?(?:版本)?号?|patch(?: level)?)[ :：]*(v?\d[\w.-]*)/i

/** Reads every claim about one product together. `claims` is not empty. */
export function weigh(claims: [Claim, ...Claim[]], subject: Subject): Match {
  const build = buildOf(subject.version, subject.purl)
  const general = claims.filter((claim) => !claim.distribution && !claim.within)
  const version = build?.upstream ?? subject.version
  const upstream =
    subject.product === 'jdk'
      ? weighUpstream(general.map(inJavaVersions), { ...subject, version: javaVersion(version) })
      : weighUpstream(general, { ...subject, version })
  const own = build && weighBuild(claims, build, upstream)
  if (own) return own
  if (!upstream) return { status: 'unknown', reason: reasons.packaged(claims[0]) }
  const doubt = doubtOf(upstream, subject, build)
  return doubt ? { status: 'unknown', reason: sentences(upstream.reason, doubt) } : upstream
}

function doubtOf(
  { status }: Match,
  { product, banner }: Subject,
  build: Build | null,
): Match['reason'] | null {
  if (status === 'not_affected') return build && product === 'linuxkernel' ? reasons.OWN_KERNEL : null
  if (status === 'unknown') return null
  if (banner && (build || DISTRIBUTED.has(product))) return reasons.BANNER
  return build && reasons.BACKPORT
}

function weighUpstream(claims: Claim[], subject: Subject): Match | null {
  const [first] = claims
  if (!first) return null
  const rulings: Ruling[] = []
  const unjudged: Claim[] = []
  for (const claim of claims) {
    const installed = installedFor(claim, subject)
    const isReal = installed && !isPlaceholderVersion(installed.text)
    const isReadable = isReal && (versionOf(installed.text) || installed.order?.reads(installed.text))
    const everything = claim.affected.find((range) => range.kind === 'between' && !range.from && !range.to)
    if (isReadable) rulings.push(judge(claim, installed))
    else if (everything && subject.version) rulings.push({ claim, kind: 'inside', range: everything })
    else unjudged.push(claim)
  }
  const [open] = unjudged
  if (!open || rulings.some(isAffected)) {
    const match = combine(rulings, subject.version)
    const isGuess = rulings.filter(isAffected).every((ruling) => predatesPackage(ruling, subject))
    return match?.status === 'affected' && isGuess && rulings.some(isCleared)
      ? {
          status: 'unknown',
          reason: sentences(
            ...[rulings.find(isAffected), rulings.find(isCleared)].map(
              (ruling) => ruling && reasons.explain(ruling, subject.version),
            ),
            reasons.WHICH_PACKAGE,
          ),
        }
      : match
  }
  const reason = open.isPatchLevel ? reasons.patchLevel(open) : reasons.noVersion(open, subject.version)
  return { status: 'unknown', reason }
}

/** "Log4j 1.2" is in a range of log4j-core that has no start, but may be older than that package. */
function predatesPackage(ruling: Ruling, { written, purl }: Subject): boolean {
  const hasNoStart = ruling.kind === 'inside' && ruling.range.kind === 'between' && !ruling.range.from
  return hasNoStart && !purl && ruling.claim.name.endsWith('core') && !/core/i.test(written)
}

function installedFor(claim: Claim, { product, version, purl }: Subject): Installed | null {
  const patch = readPatchLevel(claim, version)
  if (patch !== null) return { text: patch, order: null, isStrict: false, isComplete: false }
  if (claim.isPatchLevel) return null
  // Beside a purl a version is as its package manager has it. A person may have left numbers out.
  const isPackage = purl !== null && isLibrary(purl.ecosystem)
  const ecosystem = isPackage ? purl.ecosystem : claim.ecosystem
  const order = ORDERS.get(isLibrary(ecosystem) ? (ecosystem ?? '') : product === 'openssl' ? product : '')
  const { numbers = [], steps = [], isBranch = false } = versionOf(version) ?? {}
  const isRead = isLibrary(ecosystem) && order?.reads(version) === true && !isBranch
  const isLong = numbers.length > 2 || steps.length > 0
  return {
    text: version,
    order: order ?? null,
    isStrict: isRead && claim.ecosystem === ecosystem && (isPackage || isLong),
    isComplete: isRead && isPackage,
  }
}

/** The patch level in a version, if that is what the claim counts. */
function readPatchLevel(claim: Claim, version: string): string | null {
  const patch = PATCH.exec(version)?.[1]
  if (!claim.isPatchLevel && patch === undefined) return null
  const bounds = listBounds(claim.affected).flatMap((bound) => versionOf(bound) ?? [])
  const [major] = versionOf(patch ?? version)?.numbers ?? []
  const alike = bounds.filter(({ numbers }) => numbers[0] === major)
  // Beside patch 10.58, "10.57" is a patch and "10.0" is a release.
  if (claim.isPatchLevel)
    return patch ?? (alike.length > 0 && !/^v?\d+(\.0)*$/i.test(version) ? version : null)
  // A notice may say "10.74 and earlier" without the word. No release is numbered that high.
  const countsPatches =
    bounds.length > 0 && alike.filter(({ numbers }) => Number(numbers[1]) > 9).length === bounds.length
  return patch?.includes('.') && countsPatches ? patch : null
}

function combine(rulings: Ruling[], version: string): Match | null {
  const cleared = rulings.find(isCleared)
  // A source that is silent on this version leaves it to the others. One that was not understood does not.
  const worst =
    rulings.find(isAffected) ??
    rulings.find((each) => !isCleared(each) && each.kind !== 'unlisted') ??
    cleared ??
    rulings[0]
  if (!worst) return null
  const reason = reasons.explain(worst, version)
  if (!isAffected(worst)) return { status: isCleared(worst) ? 'not_affected' : 'unknown', reason }
  if (!cleared) return { status: 'affected', reason }
  return {
    status: 'affected',
    reason: sentences(reason, reasons.explain(cleared, version), reasons.DISAGREEMENT),
  }
}

/** The distribution's own word on its package, if the sources have it. */
function weighBuild(claims: Claim[], build: Build, upstream: Match | null): Match | null {
  const { distribution, version } = build
  if (!distribution || version === null) return null
  const ofName = (name: string): Claim[] => claimsFor(claims, { ...distribution, name })
  const direct = ofName(distribution.name)
  const own =
    direct.length === 0 && REBUILDS_OF_RED_HAT.includes(distribution.name) ? ofName('redhat') : direct
  const rulings = own.flatMap((claim) => {
    const order = ORDERS.get(claim.ecosystem ?? '')
    if (!order?.reads(version) || isPlaceholderVersion(version)) return []
    return judge(claim, {
      text: version,
      order: forgivingEpochs(order, version),
      isStrict: true,
      isComplete: true,
    })
  })
  const match = combine(rulings, version)
  if (match?.status !== 'not_affected' || upstream?.status === 'not_affected') return match
  // A third party's build of a later upstream release sorts above the distribution's fix without holding it.
  const bounds = own.flatMap((claim) => listClaimBounds(claim))
  const isTheirs =
    (build.isStated && own === direct) || bounds.some((bound) => upstreamOf(bound) === build.upstream)
  return isTheirs ? match : null
}

function claimsFor(claims: Claim[], { name, release, stream }: Distribution): Claim[] {
  const ofRelease = claims.filter(
    ({ distribution: theirs }) =>
      theirs?.name === name && (theirs.release === null || theirs.release === release),
  )
  const ofStream = ofRelease.filter((claim) => stream && claim.distribution?.stream === stream)
  return ofStream.length > 0 ? ofStream : ofRelease.filter((claim) => !claim.distribution?.stream)
}

/** Inventories and records both leave epochs out, so one counts only when both sides have it. */
function forgivingEpochs(order: Order, version: string): Order {
  const EPOCH = /^\d+:/
  return {
    reads: order.reads,
    compare: (a, b) =>
      EPOCH.test(version) && EPOCH.test(b)
        ? order.compare(a, b)
        : order.compare(a.replace(EPOCH, ''), b.replace(EPOCH, '')),
  }
}
