import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'
import { compareWritten, hasReached, isOnBranch, listBounds, listFixes, listSafeStarts } from './bounds'
import { findHotfix, passesOver } from './hotfixes'
import { isOtherNumbering } from './numbering'
import { continues, shareNumbering, type Version } from './versions/generic'
import { borders, type Installed, isWithin, versionOf } from './versions/place'

/** What one claim says about one version. */
export type Ruling = { claim: Claim } & (
  | { kind: 'inside' | 'listed-safe' | 'unplaced' | 'undecided'; range: VersionRange }
  | { kind: 'fixed' | 'other-branch-fix'; fix: string }
  | { kind: 'affected-by-default' | 'outside' | 'unread' | 'unlisted' | 'other-numbering' }
)

export const isAffected = ({ kind }: Ruling): boolean => kind === 'inside' || kind === 'affected-by-default'
export const isCleared = ({ kind }: Ruling): boolean => ['listed-safe', 'fixed', 'outside'].includes(kind)

/** These call a branch's first release 15.6, and never 15.6.0. */
const STARTS_SHORT = /^(?:apple |mozilla )?(?:(?:i|ipad|mac|watch|tv|vision)os|safari|firefox|thunderbird)\b/i

export function judge(claim: Claim, installed: Installed): Ruling {
  const ruling = rule(claim, installed)
  // Where fixes have as few numbers as this version, as in Jenkins 2.442, it is a release and not a branch.
  const length = versionOf(installed.text)?.numbers.length
  const isRelease = (): boolean =>
    (length === 2 && STARTS_SHORT.test(claim.name)) ||
    listSafeStarts(claim).some((fix) => isPlain(versionOf(fix), length))
  if (ruling.kind === 'unplaced' && isRelease()) {
    const asRelease = rule(claim, { ...installed, isComplete: true })
    if (isAffected(asRelease)) return asRelease
  }
  if (claim.incomplete && (isCleared(ruling) || ruling.kind === 'unlisted')) return { claim, kind: 'unread' }
  const isForeign = isCleared(ruling) && !installed.isComplete && isOtherNumbering(claim, installed.text)
  return isForeign ? { claim, kind: 'other-numbering' } : ruling
}

function rule(claim: Claim, installed: Installed): Ruling {
  const ownFixed = claim.ecosystem ? undefined : findOwnFixed(claim, installed)
  const hotfix = findHotfix(claim, installed.text)
  const readable = claim.affected.filter(
    (range) =>
      range.kind !== 'unreadable' &&
      !(ownFixed && givesWay(claim, range, ownFixed, installed)) &&
      !(hotfix && passesOver(range, hotfix)),
  )
  const find = (ranges: VersionRange[] | undefined, answer: string): VersionRange | undefined =>
    ranges?.find((range) => range.kind !== 'unreadable' && isWithin(installed, range) === answer)

  const inside = find(readable, 'yes')
  if (inside) {
    // "Before 8.4" is affected and "before 7.69" is not: the second says where the first starts.
    const start = find(
      claim.unaffected?.filter((range) => isStartOf(inside, range)),
      'yes',
    )
    if (start) return { claim, kind: 'listed-safe', range: start }
    if (isPastOwnBranch(claim, inside, installed)) return { claim, kind: 'unplaced', range: inside }
    const [fix] = ownFixed && isOtherBranch(inside, ownFixed, installed) ? listFixes([ownFixed]) : []
    return fix ? { claim, kind: 'other-branch-fix', fix } : { claim, kind: 'inside', range: inside }
  }
  const unplaced = find(readable, 'maybe')
  if (unplaced) return { claim, kind: 'unplaced', range: unplaced }
  const undecided = find(claim.undecided, 'yes') ?? find(claim.undecided, 'maybe')
  if (undecided) return { claim, kind: 'undecided', range: undecided }
  if (claim.affected.some((range) => range.kind === 'unreadable' && !range.isCommits))
    return { claim, kind: 'unread' }
  const safe = find(claim.unaffected, 'yes')
  if (safe) return { claim, kind: 'listed-safe', range: safe }

  const fixes = listFixes(claim.affected).filter((fix) => hasReached(installed, fix))
  const fix = hotfix ?? fixes.find((each) => isOnBranch(installed.text, each))
  if (fix) return { claim, kind: 'fixed', fix }
  const near = readable.find((range) => borders(installed, range) && !listsUpdatesOf(claim, range))
  const last = fixes.find((each) => readable.every((range) => endsBy(range, each)))
  if (claim.others === 'affected') {
    const perhapsSafe = find(claim.unaffected, 'maybe')
    if (perhapsSafe) return { claim, kind: 'unplaced', range: perhapsSafe }
    if (claim.unaffected?.some((range) => range.kind === 'unreadable')) return { claim, kind: 'unread' }
    // Such a default is meant for old releases. It would also flag every release after the last fix.
    return { claim, kind: last ? 'unlisted' : 'affected-by-default' }
  }
  if (near) return { claim, kind: 'unplaced', range: near }
  if (last) return { claim, kind: 'fixed', fix: last }
  return { claim, kind: claim.others === 'unaffected' ? 'outside' : 'unlisted' }
}

function isStartOf(range: VersionRange, part: VersionRange): boolean {
  if (range.kind !== 'between' || part.kind !== 'between' || range.from || part.from || !range.to)
    return false
  return part.to?.version !== range.to.version && endsBy(part, range.to.version)
}

function isPlain(version: Version | null, length: number | undefined): boolean {
  return version !== null && version.steps.length === 0 && version.numbers.length === length
}

function endsBy(range: VersionRange, fix: string): boolean {
  const end = range.kind === 'between' ? range.to?.version : listBounds([range])[0]
  return end === fix || compareWritten(end ?? '', fix) < 0
}

/** The range whose fix was made on the version's own branch, if the version has reached it. */
function findOwnFixed({ affected }: Claim, installed: Installed): VersionRange | undefined {
  return affected.find((range) =>
    listFixes([range]).some((fix) => isOnBranch(installed.text, fix) && hasReached(installed, fix)),
  )
}

/** "Before 128.3.1" beside "before 115.16.1" covers 115.16.1 by the letter, though that is a fix. */
function isOtherBranch(range: VersionRange, own: VersionRange, { text }: Installed): boolean {
  if (range.kind !== 'between' || own.kind !== 'between') return false
  if (range.to && isOnBranch(text, range.to.version)) return false
  return !range.from || (own.from !== null && compareWritten(range.from.version, own.from.version) <= 0)
}

/** Whether the fix on the version's own branch settles it, whatever `range` says by the letter. */
function givesWay(claim: Claim, range: VersionRange, own: VersionRange, installed: Installed): boolean {
  const version = versionOf(installed.text)
  const bounds = listBounds([range]).map(versionOf)
  // A product that went from 13.0 to 2023.1 lists both kinds.
  if (bounds.length > 0 && bounds.every((bound) => version && bound && !shareNumbering(version, bound)))
    return range.kind === 'between'
  return isOtherBranch(range, own, installed) && listsBranches(claim)
}

/** Some vendors list one fix for each model under one name, and a host's model is not known. */
function listsBranches({ name, affected }: Claim): boolean {
  const fixes = listFixes(affected).sort(compareWritten)
  const isBackport = (fix: string, index: number): boolean => {
    const { numbers = [], steps = [] } = versionOf(fix) ?? {}
    const isPatch = steps.length > 0 || (numbers.length > 1 && Number(numbers.at(-1)) > 0)
    return isPatch && !isOnBranch(fixes[index + 1] ?? '', fix)
  }
  return !/bios|firmware|platform/i.test(name) && fixes.slice(0, -1).every(isBackport)
}

/** "8.0.34 and earlier" beside "5.7.43 and earlier" covers 5.7.44 by the letter, though that is seldom meant. */
function isPastOwnBranch({ affected, ecosystem }: Claim, range: VersionRange, installed: Installed): boolean {
  const endOf = (each: VersionRange): string[] =>
    each.kind === 'between' && !each.from && each.to?.inclusive ? [each.to.version] : []
  const [end] = endOf(range)
  if (ecosystem || end === undefined || isOnBranch(installed.text, end)) return false
  const own = affected.filter((each) => endOf(each).some((last) => isOnBranch(installed.text, last)))
  return own.length > 0 && own.every((each) => isWithin(installed, each) === 'no')
}

/** A list that holds both 9.3 and 9.3p1 means 9.3 alone by "9.3". */
function listsUpdatesOf({ affected }: Claim, range: VersionRange): boolean {
  const version = range.kind === 'exact' && versionOf(range.version)
  return affected.some((each) => {
    const other = each.kind === 'exact' && versionOf(each.version)
    return version && other && continues(other, version)
  })
}
