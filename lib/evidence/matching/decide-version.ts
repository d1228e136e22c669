import { sentences } from '@/lib/base/text'
import type { Claim } from '@/lib/evidence/model/claim'
import type { Component, Match } from '@/lib/evidence/model/component'
import { isOnBranch, listBounds, listFixes, listSafeStarts } from './bounds'
import type { SameProduct } from './find-claims'
import { readCpe } from './identity/cpe'
import { readPurl } from './identity/package'
import { readRelease } from './identity/release'
import { isAffected, isCleared, judge, type Ruling } from './judge'
import { listLongerReadings } from './numbering'
import { selectLine } from './product-lines'
import * as reasons from './reasons'
import { versionOf } from './versions/place'
import { type Subject, weigh } from './weigh'

/** Judges components of the product that the claims are about, each version once. */
export function byVersion(found: SameProduct, product: string): (component: Component) => Match {
  const matches = new Map<string, Match>()
  return (component) => {
    const { version, purl, banner, doubt } = component
    const key = `${version}\n${purl}\n${banner}\n${doubt && [doubt.cause, ...doubt.readings]}`
    const match = matches.get(key) ?? decideVersion(found, product, component)
    matches.set(key, match)
    return match
  }
}

function decideVersion(found: SameProduct, product: string, component: Component): Match {
  const { doubt, banner } = component
  const purl = component.purl ? readPurl(component.purl) : null
  const inCpe = readCpe(component.cpe ?? '')?.version.replace(/^[*-]$/, '')
  const given = (component.version ?? purl?.version ?? inCpe ?? '').trim()
  const version = readRelease(found.claim.name).kind === 'windows' ? completeWindowsBuild(given) : given
  // "Linux 7.9" is a distribution's release, not a kernel's.
  if (/^linux$/i.test(component.product ?? '') && !purl && !/^\d\.\d+\.\d{1,3}(\D|$)/.test(version)) {
    return { status: 'unknown', reason: reasons.doubtfulName(found.claim, false) }
  }
  const subject = { product, written: component.product ?? '', version, purl, banner }
  const decide = (reading: string): Match => weighOnLine(found, { ...subject, version: reading })
  if (!doubt) {
    const match = decide(version)
    const isFromTool = banner || version === purl?.version || version === inCpe
    if (match.status !== 'not_affected' || isFromTool) return match
    const longer = listLongerReadings(version, [...found.claims, ...found.otherLines]).find(
      (reading) => decide(reading).status !== 'not_affected',
    )
    return longer
      ? { status: 'unknown', reason: sentences(reasons.shortened(version, longer), decide(longer).reason) }
      : match
  }
  const matches = doubt.readings.map(decide)
  const [first] = matches
  const other = matches.find((each) => each.status !== first?.status)
  return {
    status: first && !other ? first.status : 'unknown',
    reason: sentences(
      reasons.mangled(doubt),
      first?.reason ?? reasons.noVersion(found.claim, version),
      other?.reason,
    ),
  }
}

function weighOnLine(found: SameProduct, subject: Subject): Match {
  const { version, written } = subject
  const [first, ...rest] = selectLine(found, version, written)
  if (!first) {
    const reason = versionOf(version)
      ? reasons.otherLine(found.claim, version)
      : reasons.noVersion(found.claim, version)
    return { status: 'unknown', reason }
  }
  const match = weigh([first, ...rest], subject)
  const rival = match.status === 'not_affected' && findRival(found.similar, [first, ...rest], version)
  if (!rival) return match
  const doubt = [reasons.explain(rival, version), reasons.doubtfulName(rival.claim, false)]
  return { status: 'unknown', reason: sentences(match.reason, ...doubt) }
}

/** What a claim under a similar name holds against clearing the version, if it may be about this product. */
function findRival(similar: Claim[], own: Claim[], text: string): Ruling | undefined {
  const major = versionOf(text)?.numbers[0]
  const hasOwnFix = (): boolean =>
    own.some((claim) =>
      [...listFixes(claim.affected), ...listSafeStarts(claim)].some((fix) => isOnBranch(text, fix)),
    )
  const rulings = similar.map((claim) =>
    judge(claim, { text, order: null, isStrict: false, isComplete: false }),
  )
  return rulings.find((ruling) => {
    const { source } = ruling.claim
    // A source that has no claim under this name may only spell it otherwise.
    if ((isAffected(ruling) || ruling.kind === 'unread') && !own.some((claim) => claim.source === source))
      return !rulings.some((other) => other.claim.source === source && isCleared(other))
    // "Acrobat 24.1" is past the fix for Acrobat 20, but is numbered like the affected Acrobat DC.
    const bounds = ruling.kind === 'inside' || ruling.kind === 'unplaced' ? listBounds([ruling.range]) : []
    return bounds.some((bound) => versionOf(bound)?.numbers[0] === major) && !hasOwnFix()
  })
}

/** The builds from before Windows 10, with the numbers that stand before each. */
const OLDER = new Map(
  Object.entries({ 6002: '6.0', 6003: '6.0', 7600: '6.1', 7601: '6.1', 9200: '6.2', 9600: '6.3' }),
)
const WHOLE = /(?<![\d.])(?:10|6)\.\d\.\d{4,5}\.\d+/
const BUILD = /(?<![\d.])(\d{4,5})\.\d+(?![\d.])/

/** 10.0.17763.1999, from that or from "17763.1999" or winver's "1809 (OS Build 17763.1999)". */
function completeWindowsBuild(written: string): string {
  const [text, build = ''] = BUILD.exec(written) ?? []
  const start = Number(build) >= 10_240 ? '10.0' : OLDER.get(build)
  return WHOLE.exec(written)?.[0] ?? (start ? `${start}.${text}` : written)
}
