import type { Claim } from '@/lib/evidence/model/claim'
import type { Mark, Passage } from '@/lib/evidence/model/passage'
import type { VersionBound } from '@/lib/evidence/model/version-range'
import { isTelling, nameOf, wordsOf } from '../identity/name'
import { compareShared } from '../versions/generic'
import { versionOf } from '../versions/place'
import { compareWritten, isFirstRelease, type Span, shareBranch, toSpans } from './branches'
import { runsOn } from './split-line'

interface Read {
  /** The words that tell the product's name. */
  words: string[]
  affected: Span[]
  unaffected: Span[]
}

/** The passages that the claims do not account for, each with only the marks that are left over. */
export function findUnsettled(passages: Passage[], claims: Claim[]): Passage[] {
  const all = claims.map(({ name, affected, unaffected = [] }): Read => {
    const { words, chinese } = nameOf(name, null)
    return {
      words: [...words.filter((word) => isTelling(word) || word.length > 3), chinese].filter(Boolean),
      affected: toSpans(affected),
      unaffected: toSpans(unaffected),
    }
  })
  const ranged = all.filter(({ affected }) => affected.length > 0)
  return passages.flatMap((passage) => {
    const isSentence = /[，。,]/.test(passage.text) && all.length > 0
    const marks = passage.marks.filter((mark) => {
      const [before, onwards] = [passage.text.slice(0, mark.at), passage.text.slice(mark.at, mark.at + 120)]
      if (['named', 'fixed'].includes(mark.sense) && isSentence && isAnothers(before, all)) return false
      const owners = narrowTo(before, onwards, all)
      const accounts = (read: Read): boolean => accountsFor(read, mark, before, onwards)
      if (owners.length > 0) return !owners.some(accounts)
      // With no name to go by, lying within one product's range says nothing of the others.
      const isStrict = ranged.length > 1 && !['named', 'fixed'].includes(mark.sense)
      const hasBound = ({ affected }: Read): boolean =>
        affected.some(({ from, to }) =>
          [from, to].some(
            (bound) => bound && squeeze(bound.version).startsWith(squeeze(mark.text).replace(/\.[x*]$/, '')),
          ),
        )
      if (!isStrict) return !all.some(accounts)
      return !ranged.every(accounts) && !ranged.some((read) => hasBound(read) && accounts(read))
    })
    return marks.length > 0 || passage.note ? { ...passage, marks } : []
  })
}

/** The products that a version stands with: the one named in "1.0 <= name", or else the last one before it. */
function narrowTo(before: string, onwards: string, all: Read[]): Read[] {
  const following = /^[^<≤]{0,20}(?:<=?|≤)([^<≤]+)[<≤]/.exec(onwards)?.[1]
  const text = (following ?? before.slice(-200)).toLowerCase()
  const ends = all.map(({ words }) =>
    Math.max(
      -1,
      ...words.flatMap((word) => (text.includes(word) ? text.lastIndexOf(word) + word.length : [])),
    ),
  )
  const last = Math.max(...ends)
  // The last name may be a word of the title that has no ranges of its own.
  const start = Math.max(
    ...[...text.slice(0, Math.max(last, 0)).matchAll(/\d\.[\dx]/g)].map(({ index }) => index),
    last - 40,
    0,
  )
  const hasRanges = (read: Read): boolean => read.affected.length + read.unaffected.length > 0
  const named = all.filter((read, index) => last >= 0 && ends[index] === last && hasRanges(read))
  return named.length > 0
    ? named
    : all.filter((read, index) => (ends[index] ?? -1) > start && hasRanges(read))
}

/** "Ubuntu 22.04", in a sentence that calls nothing affected, is no version of these products. */
function isAnothers(before: string, all: Read[]): boolean {
  const name = /[A-Z][\w+-]*(?: [A-Z][\w+-]*){0,3}(?=[ /:-]?$)/.exec(before.slice(-60))?.[0] ?? ''
  const words = wordsOf(name).filter(
    (word) => isTelling(word) && !/^(esr|ltsc|update|build|release|patch|branch|also|note|and)s?$/.test(word),
  )
  const ours = all.flatMap((read) => read.words)
  return (
    words.length > 0 && !words.some((word) => ours.some((each) => each.includes(word) || word.includes(each)))
  )
}

function accountsFor(
  { affected, unaffected }: Read,
  { text, sense }: Mark,
  before: string,
  onwards: string,
): boolean {
  const bounds = [...affected, ...unaffected].flatMap(({ from, to }) =>
    [from, to].flatMap((bound) => bound?.version ?? []),
  )
  // A range may have kept more of a version than its number, as in 3.1-FIPS.
  const longer = bounds.filter(
    (bound) => squeeze(bound).length >= squeeze(text).length && squeeze(onwards).startsWith(squeeze(bound)),
  )
  // One that ran into the text after it may have swallowed the start of another.
  if (longer.some(runsOn)) return false
  const version = longer.sort((a, b) => b.length - a.length)[0] ?? text.replace(/(\.[x*]+)+$/i, '.*')
  const isAt = (bound: VersionBound | null): boolean => bound !== null && isSame(bound.version, version)
  const within = affected.filter((range) => holds(range, version))
  // "7.6.0 <= name <= 7.6.0" is one version, but "7.6.0 and earlier" is not.
  const isSingle = ({ from, to }: Span): boolean =>
    from?.version === to?.version && !(before.slice(-80) + onwards.slice(text.length)).includes(text)
  const startsAsSaid = ({ from }: Span): boolean =>
    !from || (before.slice(-80).includes(from.version) && !isAt(from))
  const isNamed = (): boolean =>
    within.length > 0 ||
    [...affected, ...unaffected].some(({ from, to }) =>
      [from, to].some((bound) => isAt(bound) || opens(version, bound)),
    )
  switch (sense) {
    case 'untold':
      return false
    case 'all':
      return affected.some(({ from, to }) => !from && !to)
    case 'older':
      return affected.some(({ from }) => !from)
    case 'from':
      return (
        affected.some((range) => isAt(range.from) && !isSingle(range)) ||
        within.some(({ from, to }) => !from || !to)
      )
    case 'onwards':
      return affected.some(({ from, to }) => !to && isAt(from)) || within.some(({ to }) => !to)
    case 'below':
      return affected.some((range) => isAt(range.to) && !isSingle(range)) || within.some(startsAsSaid)
    case 'through':
      return within.some((range) => startsAsSaid(range) || (isAt(range.to) && !isSingle(range)))
    case 'at':
      return within.length > 0
    case 'fixed':
      return (
        unaffected.some((range) => holds(range, version)) ||
        isFirstRelease(version) ||
        affected.some(({ to }) => to && shareBranch(to.version, version)) ||
        isNamed()
      )
    case 'named':
      return isNamed()
  }
}

function squeeze(version: string): string {
  return version.toLowerCase().replace(/^v|\s/g, '')
}

function isSame(bound: string, version: string): boolean {
  const [a, b] = [bound, version].map((text) => text.replace(/\.\*$/, '.0')) as [string, string]
  return squeeze(a) === squeeze(b) || compareWritten(a, b) === 0
}

/** `version` names the branch that the bound is on. */
function opens(version: string, bound: VersionBound | null): boolean {
  const [branch, release] = [versionOf(version), versionOf(bound?.version ?? '')]
  return (
    branch !== null &&
    release !== null &&
    branch.numbers.length < release.numbers.length &&
    compareShared(branch.numbers, release.numbers) === 0
  )
}

/** All of a branch, if `version` is one. */
function holds({ from, to }: Span, version: string): boolean {
  const isPast = (bound: VersionBound | null, text: string, side: number): boolean => {
    if (!bound) return true
    if (!version.endsWith('*') && isSame(bound.version, text)) return bound.inclusive
    const order = compareWritten(text, bound.version)
    return order === 0 ? bound.inclusive : Math.sign(order ?? 0) === side
  }
  return isPast(from, version.replace(/\.\*$/, '.0'), 1) && isPast(to, version, -1)
}
