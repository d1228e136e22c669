import { toSpans } from '@/lib/evidence/matching/text/branches'
import { isWindowsRelease, readReleases } from '@/lib/evidence/matching/text/named-releases'
import { areRelated, isSameProduct } from '@/lib/evidence/matching/text/product-names'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import { NOTICE_LIMITS, tooLarge } from '../text/refusals'
import { collectRanges, isOfAnother } from './collect'
import { listingOf } from './entries'
import { distinct } from './found'
import type { Gathered, Statement } from './gather'
import { completeRanges, isComparable } from './guess'
import { listNames } from './names'
import {
  listBeside,
  listDescribed,
  listProducts,
  onePerProduct,
  toProducts,
  underKnownName,
  withoutPart,
} from './products'
import type { FlawReading, Found } from './reading'
import { productOfRange } from './versions'

type Scope = Pick<FlawReading, 'products' | 'versions' | 'unaffected'> & {
  /** No sentence calls these versions affected. */
  isGuessed: boolean
}

interface Names {
  ids: string[]
  name: Gathered['name']
  title: Gathered['name']
  /** It is the notice's only flaw, so the title is about it. */
  isAlone: boolean
  /** What the whole article is about, where nothing else names a product. */
  subject: Found[]
}

const OTHER_PRODUCTS = /^其[他它]/

/** A flaw's products and versions. `shared` is what the notice says of no flaw in particular. */
export function readScope(
  { ids, name, title, isAlone, subject }: Names,
  own: Statement[],
  shared: Statement[],
): Scope {
  const isMain = ({ entry }: Statement): boolean => !OTHER_PRODUCTS.test(entry.heading)
  const [labelled = []] = [own, shared]
    .map((each) => listProducts(each.filter(isMain)))
    .filter(({ length }) => length > 0)
  const [fromName = [], fromTitle = []] = [name, title].map((each) =>
    toProducts(each?.product ?? '', each?.passage ?? ''),
  )
  const described = listDescribed([...own, ...shared], [name, title])
  const given = [...labelled, ...described, ...fromName, ...fromTitle]
  const isListed = [...own, ...shared].some(
    ({ entry }) => entry.label === 'versions' || entry.label === 'product',
  )
  const isNamed = given.some(({ value }) => listNames(value).length > 0)
  const recurring = subject.filter(
    ({ value }) =>
      !isListed &&
      (isAlone || fromName.length === 0) &&
      !given.some((each) => isSameProduct(each.value, value)) &&
      (!isNamed ||
        given.some(
          (each) => each.value.split(' ')[0] === value.split(' ')[0] || areRelated(each.value, value),
        )),
  )
  const known = [...given, ...recurring].map(({ value }) => value)
  const [ours, theirs] = [collectRanges(own, known, ids), collectRanges(shared, known, ids)]
  const limit = NOTICE_LIMITS.ranges
  if (distinct([labelled, ...Object.values(ours), ...Object.values(theirs)].flat()).length > limit)
    throw tooLarge({
      en: `The notice gives more than ${limit} ranges and products for one vulnerability.`,
      zh: `通知为一个漏洞列出的版本范围和产品超过 ${limit} 项。`,
    })
  const hasList = ours.listed.length > 0
  const listed = withoutSummaries(hasList ? ours.listed : theirs.listed)
  const stated = [...ours.stated, ...(hasList ? [] : theirs.stated)]
  // A sentence often sums a list up loosely, so it counts only for what the list lacks.
  const bounds = new Set(listed.flatMap(({ value }) => listBounds(value)))
  const holdsBound = (branch: string): boolean =>
    /\*$|^\d+\.\d+$/.test(branch) &&
    [...bounds].some((bound) => bound.startsWith(branch.replace(/(\.\*)?$/, '.')))
  const isOpen = (range: string): boolean =>
    toSpans(readLine(range).ranges).some(({ from, to }) => from && !to)
  const added = stated.filter(
    ({ value }) =>
      !listBounds(value).some((bound) => bounds.has(bound) || holdsBound(bound)) &&
      !(listed.length > 0 && isOpen(value)),
  )
  // Words before a fix, as in "发布安全补丁2.1", are not always a product's name.
  const isOurs = (each: string): boolean =>
    /^$|[A-Za-z]/.test(each) || known.some((one) => isSameProduct(one, each))
  const unaffected = namelessFirst(
    [...ours.safe, ...theirs.safe].filter(({ value }) => isOurs(readLine(value).name)),
  )
  // Beside a list, a sentence elsewhere only sums it up.
  const sources = (hasList ? own : [...own, ...shared]).filter(
    ({ text, entry }) =>
      !isOfAnother(text, ids) && (listingOf(entry) || !listed.some(({ value }) => isComparable(value))),
  )
  const { kept, guessed } = completeRanges([...listed, ...added], sources, known, unaffected)
  const versions = namelessFirst(withBranches([...kept, ...guessed], unaffected)).map((range) =>
    underKnownName(range, known),
  )

  const fromRanges = versions.flatMap(({ value, passage }) =>
    toProducts(
      (!isWindowsRelease(value) && productOfRange(value)) || (readReleases(value)[0]?.family ?? ''),
      passage,
    ),
  )
  // "e-office10" beside version 10.0 is e-office.
  const majors = versions.flatMap(({ value }) => listBounds(value)).map((bound) => bound.split('.')[0])
  const withoutMajor = (product: Found): Found => ({
    ...product,
    value: product.value.replace(/(?<=[a-z]{3})\d\d$/i, (number) => (majors.includes(number) ? '' : number)),
  })
  const named = [...labelled, ...fromRanges]
  // A sentence may name the product after its versions, or several before them.
  const mentioned = versions.flatMap((range) => listBeside(range, [...own, ...shared]))
  const beside = isListed ? [] : mentioned
  // The flaws of one product are often named after its parts.
  const isOfTitle =
    isAlone ||
    (named.length === 0 &&
      (fromName.length === 0 || (fromTitle.length === 1 && /^[A-Z][ -~]+$/.test(title?.product ?? ''))))
  const inNames = [
    ...(isOfTitle ? described : listDescribed([...own, ...shared], [name])),
    ...fromName,
    ...(isOfTitle ? fromTitle : []),
  ].flatMap((product, _, all) => withoutPart(product, named, all))
  const main = onePerProduct(
    [...named, ...inNames, ...recurring, ...beside].flatMap((each) => [withoutMajor(each), each]),
  )
  const products = onePerProduct([
    ...main,
    ...mentioned,
    // What the article says has the flaw is at least asked about.
    ...(isAlone || fromName.length === 0 ? subject.slice(0, 1) : []).filter(
      ({ value }) => labelled.length === 0 && !main.some((each) => areRelated(each.value, value)),
    ),
    ...listProducts([...own, ...shared].filter((each) => !isMain(each))),
    // A sentence that repeats the list's numbers may give them to a further product.
    ...stated
      .flatMap(({ value, passage }) => toProducts(productOfRange(value) ?? '', passage))
      .filter(
        ({ value }) => /^[A-Z][ -~]+$/.test(value) && !main.some((each) => areRelated(value, each.value)),
      ),
    ...unaffected.flatMap(({ value, passage }) => toProducts(readLine(value).name, passage)),
    ...[...ours.products, ...(hasList ? [] : theirs.products)].flatMap(({ value, passage }) =>
      toProducts(value, passage),
    ),
  ])
  // A range with no name must not clear a product that is only said to be affected too, in its own numbering.
  const owners = products.length > main.length ? main.map(({ value }) => value).join('、') : ''
  const withOwners = (range: Found): Found =>
    owners && readLine(range.value).name === '' && !readLine(range.value).isOlder
      ? { ...range, value: `${owners} ${range.value}` }
      : range
  const isShared =
    versions.some(({ value }) => readLine(value).name === '') &&
    [...recurring, ...beside].some(({ value }) => main.some((each) => !areRelated(each.value, value)))
  return {
    products,
    versions: versions.map(withOwners),
    unaffected,
    isGuessed: guessed.length > 0 || isShared,
  }
}

/** A range with no name would be taken for that of the product above it. */
function namelessFirst(ranges: Found[]): Found[] {
  const isNamed = ({ value }: Found): number => Number(readLine(value).name !== '')
  if (new Set(ranges.map(({ value }) => readLine(value).name).filter(Boolean)).size < 2)
    return distinct(ranges)
  return distinct(ranges).sort((a, b) => isNamed(a) - isNamed(b))
}

/** A lone "12.1" reaches up to its fix, 12.1.4. With none it is a whole branch, beside ranges that end at 13.1.4. */
function withBranches(ranges: Found[], safe: Found[]): Found[] {
  const spans = ranges.flatMap(({ value }) => readLine(value).ranges)
  const hasPatches = spans.some(
    (each) => each.kind === 'between' && /^\d+\.\d+[.-]\d/.test(each.to?.version ?? ''),
  )
  const starts = safe
    .flatMap(({ value }) => toSpans(readLine(value).ranges))
    .flatMap(({ from }) => from?.version ?? [])
  const widen = (version: string): string => {
    const [fix, another] = new Set(starts.filter((each) => each.startsWith(`${version}.`)))
    if (fix) return another || !/\.[1-9]\d*$/.test(fix) ? version : `>= ${version} < ${fix}`
    return hasPatches ? `${version}.x` : version
  }
  return ranges.map((range) =>
    readLine(range.value).ranges.every(({ kind }) => kind === 'exact')
      ? { ...range, value: range.value.replace(/(?<![\d.])\d+\.\d+(?![\w.-]| ?[A-Za-z])/g, widen) }
      : range,
  )
}

/** The table at a notice's top may sum up loosely, as "8.x" or "before 2.4 and 3.1", what its list gives by branch. */
function withoutSummaries(ranges: Found[]): Found[] {
  const isCell = ({ passage }: Found): boolean => passage.includes(' | ')
  const closed = ranges
    .filter((each) => !isCell(each))
    .flatMap(({ value }) => toSpans(readLine(value).ranges))
    .flatMap(({ from, to }) => (from && to && !to.version.endsWith('*') ? to.version : []))
  const isLoose = ({ value }: Found): boolean => {
    const spans = toSpans(readLine(value).ranges)
    const majors = spans.map(({ to }) => `${to?.version.split('.')[0]}.`)
    const isVague =
      spans.every(({ to }) => to?.version.endsWith('*')) || /\d ?[、和] ?v?\d[\w.-]* ?之前/.test(value)
    return spans.length > 0 && isVague && majors.every((major) => closed.some((end) => end.startsWith(major)))
  }
  return ranges.filter((each) => !(isCell(each) && isLoose(each)))
}

function listBounds(range: string): string[] {
  return toSpans(readLine(range).ranges).flatMap(({ to }) => to?.version ?? [])
}
