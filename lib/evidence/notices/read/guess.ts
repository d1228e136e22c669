import { toSpans } from '@/lib/evidence/matching/text/branches'
import { readReleases } from '@/lib/evidence/matching/text/named-releases'
import { areRelated, isTellingName } from '@/lib/evidence/matching/text/product-names'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import type { Mark } from '@/lib/evidence/model/passage'
import { listingOf } from './entries'
import { quote } from './found'
import type { Statement } from './gather'
import { markSentence } from './marks'
import type { Found } from './reading'

// What the rules for ranges leave unread, the accounting still finds. Those versions are put together by their
// senses alone, whatever the wording. Such a guess makes hosts affected, and clears none.

const ASIDES = ['references', 'indicators', 'address', 'safe', 'document']
const SIGNS: Partial<Record<Mark['sense'], string>> = { below: '<', through: '<=' }
const NAME_BEFORE =
  /([A-Z][\w+-]*(?: [A-Z][\w+-]*){0,3})[ *：:（(]*(?:的?版本号?|version)?[ 为是<≤=低小早于等]*v?$/

const EVERY = /^(?:所有|全部?)[\w ]*版本$/
/** In such a sentence a version that ends no range is more often the fix, or a score. */
const OF_A_FIX = /更新|升级|(?<!未)修[复补]|补丁|解决|下载|CVSS|评分|\d ?分(?!支)/

type Guess = Found & { version: string; sense: Mark['sense']; isOthers: boolean }

export function isComparable(range: string): boolean {
  return toSpans(readLine(range).ranges).length > 0 || readReleases(range).length > 0
}

/**
 * Adds the ends of ranges that `read` lacks, and drops what took such an end for a single version. Where nothing was
 * read, single versions count too: those that are called affected, or else those after the product's name, or else all.
 */
export function completeRanges(
  read: Found[],
  statements: Statement[],
  products: string[],
  safe: Found[],
): { kept: Found[]; guessed: Found[] } {
  const all = statements
    .filter(({ entry }) => !ASIDES.includes(entry.field ?? ''))
    .flatMap((statement) => guessIn(statement, products))
  const ends = read
    .flatMap(({ value }) => readLine(value).ranges)
    .flatMap((range) => (range.kind === 'between' ? (range.to?.version.replace(/\.\*$/, '') ?? []) : []))
  const isEnd = (version: string): boolean =>
    ends.some((end) => squeeze(end).startsWith(squeeze(version)) || squeeze(version).startsWith(squeeze(end)))
  const ranges = all.filter(({ sense, version }) => SIGNS[sense] && !isEnd(version))
  const isMisread = ({ value }: Found): boolean =>
    readLine(value).ranges.every(({ kind }) => kind === 'exact') &&
    ranges.some(({ sense, version }) => sense === 'below' && value.includes(version))
  const kept = read.filter((each) => !isMisread(each))
  const isRead = kept.some(({ value }) => isComparable(value))
  const singles = isRead
    ? []
    : all.filter(({ version }) => !safe.some(({ value }) => value.includes(version)))
  const guessed = [
    [...ranges, ...singles.filter(({ sense }) => sense === 'at')].filter(({ isOthers }) => !isOthers),
    isRead ? [] : [...ranges, ...singles.filter(({ sense }) => sense === 'at')],
    singles.filter(({ sense, isOthers }) => sense === 'named' && !isOthers),
    singles.filter(({ sense }) => sense === 'all' && safe.length === 0),
  ].find(({ length }) => length > 0)
  return { kept, guessed: (guessed ?? []).map(({ value, passage }) => ({ value, passage })) }
}

function squeeze(version: string): string {
  return version.toLowerCase().replace(/^v|\s|\.x$/g, '')
}

function guessIn(statement: Statement, products: string[]): Guess[] {
  const { entry } = statement
  const listing = listingOf(entry)
  if (!listing && !/版|影响|存在|漏洞|version/i.test(statement.text)) return []
  const names = products.map((product) => product.toLowerCase())
  const { text, marks } = markSentence(statement.text, { listing, heading: entry.heading, names })
  let [owner, start] = ['', '']
  return marks.flatMap(({ at, text: version, sense }) => {
    const before = NAME_BEFORE.exec(text.slice(Math.max(at - 80, 0), at))?.[1] ?? ''
    if (isTellingName(before)) owner = before
    const isOurs = products.some((product) => areRelated(product, owner))
    const from = start && `>= ${start}, `
    start = sense === 'from' || /^ ?[至到~-]/.test(text.slice(at + version.length)) ? version : ''
    const sign = SIGNS[sense]
    if (sense === 'all' && EVERY.test(version))
      return { ...quote(statement), value: '所有版本', version, sense, isOthers: false }
    const isVersion = /^\w?\d+[._-][\dx]/.test(version) && !/^\d{3,}\.x/.test(version)
    if (
      !isVersion &&
      !(
        /^r?[1-9]\d*$/.test(version) &&
        (sign ? listing || isOurs || /^r/.test(version) : isOurs && before !== '')
      )
    )
      return []
    if (!sign && (OF_A_FIX.test(text) || (sense === 'named' && !(isOurs && /漏洞|缺陷/.test(text)))))
      return []
    // In a sentence, "JDK 8u191以下" may be about what the product runs on.
    const isItem = listing === 'affected' && !/[，。]/.test(text)
    const isOthers = owner !== '' && !isOurs && !isItem && products.length > 0
    const range = sign ? `${from}${sign} ${version}` : version
    const value = owner && (listing || isOthers) ? `${owner} ${range}` : range
    return { ...quote(statement), value, version, sense, isOthers }
  })
}
