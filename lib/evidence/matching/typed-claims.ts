import type { Claim } from '@/lib/evidence/model/claim'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'
import { readAsset } from './addresses'
import { isHotfix } from './hotfixes'
import {
  compareWritten,
  findBackports,
  findContradicted,
  findUnlisted,
  type Span,
  shareBranch,
  subtract,
  toSpans,
  widenFixes,
  withoutFixedBranches,
} from './text/branches'
import { isWindowsRelease, readReleases } from './text/named-releases'
import { isSameProduct, isSimilarProduct, mayBeListedAs, mayStandFor, splitNames } from './text/product-names'
import { type Line, readLine, readNoticeLine } from './text/read-line'
import { splitLine } from './text/split-line'

/** Only ranges that were read from a notice have `unread`, be it empty. */
export type TypedRanges = Pick<TypedFacts, 'product' | 'versions' | 'unaffected'> & {
  name?: string | null
  unread?: unknown
}

/** What the analyst entered. Versions with no product at all are about `recordProducts`. */
export function claimsOfTyped(
  { name: title, product, versions, unaffected = null, unread }: TypedRanges,
  recordProducts: string[],
): Claim[] {
  const entered = linesOf(product, /[\n\r;；]|[、，](?=\s*[^\s\d<>vV])/)
    .filter((line) => !readAsset(line))
    .map(readLine)
    .flatMap((line) => (line.name === '' ? [] : splitNames(line.name).map((name) => ({ ...line, name }))))
  const names = entered.length > 0 ? entered.map((line) => line.name) : recordProducts
  const lines = sortByProduct(versions, names)
  // A number in the product's own line counts only when no versions were entered for it.
  for (const line of entered) if (!lines.get(line.name)?.length) lines.set(line.name, [line])
  const safeLines = sortByProduct(unaffected, [...lines.keys()])

  // A notice gives its versions for the product of its title, whatever its list calls that.
  const isTitled = (name: string): boolean =>
    unread !== undefined && squeeze(title ?? '').includes(squeeze(name))

  return [...lines].flatMap(([name, written]) => {
    const own = withOlder(written)
    const others = [...lines].filter(([other]) => !isSameProduct(name, other))
    const hasRanges = own.some(({ ranges }) => ranges.length > 0)
    // With no range of its own, a product goes by those under a name like its own, which clear nobody.
    const borrowed = hasRanges
      ? []
      : others
          .filter(([other]) => isTitled(name) || isSimilarProduct(name, other))
          .flatMap(([, each]) => withOlder(each).filter(({ ranges }) => ranges.length > 0))
    const claims = claimsOfLines({ source: 'typed', record: '', vendor: null, name }, [...own, ...borrowed])
    const fixes = widenFixes(
      (safeLines.get(name) ?? []).flatMap((line) => (line.name ? line.ranges : [])),
      [],
    )
    if (borrowed.length > 0) return claims.map((claim) => clearingNobody(claim, fixes))
    // Where a notice gives no range under this name, the names that it does use may be the product's parts or models.
    const isUnnamed = own.every((line) => line.name === '')
    const perhapsOurs = others
      .filter(
        ([other]) =>
          mayStandFor(name, other) || (unread !== undefined && (isUnnamed || mayBeListedAs(name, other))),
      )
      .flatMap(([, each]) => each)
    // Among several products, a fix with no name belongs to the one that has its branch.
    const safe = (safeLines.get(name) ?? []).filter(
      (line) => line.name !== '' || others.length === 0 || isOnBranchOf(own, line),
    )
    // A ledger may keep a name such as "Acme Wiki Server and Data Center" whole.
    const aliases = [...new Set(own.map((line) => line.name))].filter((each) =>
      /\S \S.* (and|&) \S/i.test(each),
    )
    return claims.map((claim) => {
      const alike = (each: Line[]): Line[] =>
        each.filter((line) => line.isPatchLevel === !!claim.isPatchLevel)
      return withBranches(
        aliases.length > 0 ? { ...claim, aliases } : claim,
        alike(own),
        alike(safe),
        hasRanges ? alike(perhapsOurs) : [],
        unread !== undefined,
      )
    })
  })
}

function squeeze(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '')
}

function clearingNobody(claim: Claim, fixes: Span[]): Claim {
  const affected = claim.affected.flatMap((range): VersionRange | VersionRange[] =>
    range.kind === 'between' ? subtract(range, fixes) : range,
  )
  return { ...claim, affected, others: 'unknown', undecided: [ANY] }
}

const EDITION_WORDS =
  /..版|\b(ce|ee|community|enterprise|standard|datacenter|open source|oss|mac(os)?|win(dows)?|linux)\b/g
const ANY: VersionRange = { kind: 'between', from: null, to: null }

/** A line with no name is about the product above it, or about all of `names`. */
function sortByProduct(text: string | null, names: string[]): Map<string, Line[]> {
  const lines = new Map<string, Line[]>()
  const add = (name: string, line: Line): void => void lines.set(name, [...(lines.get(name) ?? []), line])
  let current = names
  for (const written of linesOf(text, /[\n\r;；]/).flatMap(splitLine)) {
    // It has no version to compare, and says nothing of the builds of other releases.
    if (isWindowsRelease(written)) {
      add(written, { name: written, ranges: [], isPatchLevel: false })
      current = [written]
      continue
    }
    const line = readNoticeLine(written)
    if (line.name !== '') {
      const known = [...new Set([...names, ...lines.keys()])]
      const named = splitNames(line.name).map((name) => ({
        name,
        same: known.filter((each) => isSameProduct(each, name)),
      }))
      if (line.ranges.length === 0 && named.some(({ same }) => same.length === 0)) {
        // It is another product, or words about these ones that were not understood.
        const family = readReleases(written)[0]?.family
        const own = family ? names.filter((name) => isSameProduct(name, family)) : []
        for (const name of own.length > 0 ? own : names)
          add(name, { ...line, ranges: [{ kind: 'unreadable', text: written }] })
        continue
      }
      current = [...new Set(named.flatMap(({ name, same }) => (same.length > 0 ? same : name)))]
    }
    for (const name of current) add(name, line)
  }
  return lines
}

function withBranches(
  claim: Claim,
  own: Line[],
  safeLines: Line[],
  perhapsOurs: Line[],
  isFromNotice: boolean,
): Claim {
  const rangesIn = (lines: Line[]): VersionRange[] => lines.flatMap(({ ranges }) => ranges)
  const understood = safeLines.filter(({ ranges }) => ranges.every(({ kind }) => kind !== 'unreadable'))
  const unaffected = widenFixes(rangesIn(understood), claim.affected)
  // One edition's fix says nothing of another's, but a long-term line is a branch of the same product.
  const editions = [...new Set(own.map(nameEdition))]
  const listed = editions.flatMap((edition) => {
    const ranges = rangesIn(own.filter((line) => nameEdition(line) === edition))
    return ranges.flatMap((range) =>
      withoutFixedBranches(isFromNotice ? asMajor(range) : range, ranges, unaffected),
    )
  })
  const backports = isFromNotice
    ? [...findBackports(listed, unaffected), ...findContradicted(listed, rangesIn(understood))]
    : []
  const affected = listed.flatMap((range): VersionRange | VersionRange[] =>
    range.kind === 'between'
      ? subtract(range, backports)
      : toSpans([range]).some((single) => subtract(single, backports).length === 0)
        ? []
        : range,
  )
  const starts = toSpans(rangesIn(understood)).flatMap(({ from }) => (from?.inclusive ? from.version : []))
  const hotfixes = editions.length === 1 ? starts.filter(isHotfix) : []
  const doubtful = rangesIn(perhapsOurs)
  const undecided = [
    ...(claim.others === 'unaffected' ? findUnlisted(claim.affected, unaffected, isFromNotice) : []),
    ...backports,
    ...toSpans(doubtful),
    ...(editions.length > 1 ? toSpans(affected) : []),
    ...own.flatMap((line) => line.undecided ?? []),
    ...(doubtful.some(({ kind }) => kind === 'unreadable') ? [ANY] : []),
  ]
  return {
    ...claim,
    affected,
    ...(unaffected.length > 0 && { unaffected }),
    ...(hotfixes.length > 0 && { hotfixes }),
    ...(undecided.length > 0 && { undecided }),
  }
}

/** A notice's V9 is all of 9.x. It may be only the one that was tested, so the other majors stay unknown. */
function asMajor(range: VersionRange): VersionRange {
  if (range.kind !== 'exact' || !/^\d\d?$/.test(range.version)) return range
  const [from, to] = [range.version, `${range.version}.*`]
  return { kind: 'between', from: { version: from, inclusive: true }, to: { version: to, inclusive: true } }
}

function nameEdition({ name, edition = '' }: Line): string {
  const words = `${name} ${edition}`.toLowerCase().match(EDITION_WORDS) ?? []
  return words.join(' ')
}

function withOlder(lines: Line[]): Line[] {
  return lines.map((line) => (line.isOlder ? belowLowest(line, lines) : line))
}

function belowLowest(line: Line, lines: Line[]): Line {
  const spans = toSpans(lines.flatMap(({ ranges }) => ranges))
  if (spans.some(({ from }) => !from)) return { ...line, ranges: [] }
  const starts = spans.flatMap(({ from }) => from ?? [])
  const [lowest] = starts.sort((a, b) => compareWritten(a.version, b.version) ?? 0)
  return lowest
    ? { ...line, ranges: [{ kind: 'between', from: null, to: { ...lowest, inclusive: !lowest.inclusive } }] }
    : line
}

function isOnBranchOf(lines: Line[], { ranges }: Line): boolean {
  const ends = toSpans(lines.flatMap((line) => line.ranges)).flatMap(({ to }) => to?.version ?? [])
  return toSpans(ranges).some(
    ({ from }) =>
      from &&
      ends.some(
        (end) =>
          shareBranch(end, from.version) || (end.endsWith('*') && from.version.startsWith(end.slice(0, -1))),
      ),
  )
}

function linesOf(text: string | null, separator: RegExp): string[] {
  return (text ?? '')
    .split(separator)
    .map((line) => line.trim())
    .filter(Boolean)
}

/** Patch levels make a claim of their own, since they are not compared with versions. */
export function claimsOfLines(
  about: Pick<Claim, 'source' | 'record' | 'vendor' | 'name'>,
  lines: Line[],
): Claim[] {
  const rangesOf = (isPatchLevel: boolean): VersionRange[] =>
    lines.filter((line) => line.isPatchLevel === isPatchLevel).flatMap((line) => line.ranges)
  const claimOf = (affected: VersionRange[]): Claim => {
    // A list of single versions is usually what was tested, and says nothing of the others.
    const isWhole = about.source === 'typed' && affected.some((range) => range.kind === 'between')
    return { ...about, affected, others: isWhole ? 'unaffected' : 'unknown' }
  }
  const [versions, patches] = [rangesOf(false), rangesOf(true)]
  if (patches.length === 0) return [claimOf(versions)]
  return [...(versions.length > 0 ? [claimOf(versions)] : []), { ...claimOf(patches), isPatchLevel: true }]
}
