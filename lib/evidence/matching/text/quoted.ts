import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import { nameOf, stem } from '../identity/name'
import { remembered } from '../remembered'
import { readReleases } from './named-releases'
import { readLine } from './read-line'

// A version that cannot be compared, such as R10 or "2024 May Update", is still affected if a notice lists just that.

const LONGEST = 400
const DOUBT = /[不未除]|修复|升级|\b(?:not|except|fixed)\b/i
/** On a line with these, a version is the fix unless its own sign includes it. */
const EXCLUSIVE = /[<>](?!=)|[低小早高大]于|(?<![及或和])[之以][前后]|\b(?:before|prior|below|than|after)\b/i
/** The version goes on, or only names the branch of a range. */
const GOES_ON = /^(?:[\da-z]|[._-]\w| ?[<>≤≥]=? ?v?\d| (?:sp|su|u|cu|r|p|update|patch) ?\d)/

/** Finds the line, of those that were not read whole, that has a component's name and its very version. */
export function quotingFinder({
  product,
  versions,
  unaffected,
}: TypedFacts): (name: string, version: string) => string | undefined {
  const lines = [product, versions]
    .flatMap((text) => text?.split(/[\n\r;；]/) ?? [])
    .filter((line) => line.length <= LONGEST && /\d/.test(line) && !DOUBT.test(line) && !isRead(line))
  const find = (name: string, version: string): string | undefined =>
    unaffected?.includes(version)
      ? undefined
      : lines.find((line) => quotes(line.normalize('NFKC'), name, version.normalize('NFKC')))
  const forName = remembered((name) => remembered((version) => find(name, version)))
  return (name, version) => forName(name)(version)
}

function isRead(line: string): boolean {
  const { ranges } = readLine(line)
  return (
    readReleases(line).length > 0 || (ranges.length > 0 && ranges.every(({ kind }) => kind !== 'unreadable'))
  )
}

function quotes(line: string, name: string, version: string): boolean {
  const parts = version.replace(/^v(?=\d)/i, '').match(/\d+|\p{L}+|\S/gu) ?? []
  if (!/\d/.test(version) || version.length > LONGEST) return false
  const pattern = new RegExp(
    parts
      .map((part) => part.replace(/[^\p{L}\d]/u, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`))
      .join(' ?'),
    'giu',
  )
  return [...line.matchAll(pattern)].some(({ 0: found, index }) => {
    const [before, after] = [line.slice(0, index), line.slice(index + found.length)]
    const isPart = /^\d/.test(found) && /[\d.]$|\d[-_]$/.test(before)
    const isIncluded = !EXCLUSIVE.test(line) || /(?:<=|≤) ?v?$/i.test(before) || /^ ?(?:<=|≤)/.test(after)
    return (
      !isPart &&
      !GOES_ON.test(after.replace(/^ \w+/, (word) => word.toLowerCase())) &&
      isIncluded &&
      hasName(line, name)
    )
  })
}

/** The name's first word may be a maker that the line leaves out. */
function hasName(line: string, name: string): boolean {
  const [{ words, chinese }, theirs] = [nameOf(name, null), nameOf(line, null)]
  const text = line.toLowerCase().replace(/[\s_-]/g, '')
  const needed = words.length > 2 ? words.slice(1) : words
  return (
    needed.every((word) => text.includes(stem(word))) &&
    [...chinese].every((sign) => theirs.chinese.includes(sign)) &&
    (needed.length + chinese.length > 0 || line.includes(name))
  )
}
