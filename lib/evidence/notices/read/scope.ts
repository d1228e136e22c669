import { toSpans } from '@/lib/evidence/matching/text/branches'
import { isWindowsRelease, readReleases, withoutProcessor } from '@/lib/evidence/matching/text/named-releases'
import { areRelated, isSameProduct } from '@/lib/evidence/matching/text/product-names'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import { listIds } from '@/lib/evidence/model/ids'
import { NOTICE_LIMITS, tooLarge } from '../text/refusals'
import { listingOf, sentencesOf } from './entries'
import { distinct, quote } from './found'
import type { Gathered, Statement } from './gather'
import {
  listDescribed,
  listProducts,
  onePerProduct,
  toProducts,
  underKnownName,
  withoutPart,
} from './products'
import type { FlawReading, Found } from './reading'
import { isProduct, productOfRange, type Ranges, readRanges } from './versions'

type Scope = Pick<FlawReading, 'products' | 'versions' | 'unaffected'>

interface Names {
  ids: string[]
  name: Gathered['name']
  title: Gathered['name']
  /** It is the notice's only flaw, so the title is about it. */
  isAlone: boolean
}

const OTHER_PRODUCTS = /^其[他它]/

/** A flaw's products and versions. `shared` is what the notice says of no flaw in particular. */
export function readScope(
  { ids, name, title, isAlone }: Names,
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
  const known = [...labelled, ...described, ...fromName, ...fromTitle].map(({ value }) => value)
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
  const versions = namelessFirst(withBranches([...listed, ...added], unaffected)).map((range) =>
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
  const main = onePerProduct([...named, ...inNames].flatMap((each) => [withoutMajor(each), each]))
  const products = onePerProduct([
    ...main,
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
  return { products, versions: versions.map(withOwners), unaffected }
}

function collectRanges(
  statements: Statement[],
  products: string[],
  ids: string[],
): Record<keyof Ranges, Found[]> {
  const all: Record<keyof Ranges, Found[]> = { listed: [], stated: [], safe: [], products: [] }
  const rowProducts = new Map(
    statements.flatMap(({ entry }) =>
      entry.row !== null && entry.label === 'product' ? [[entry.line, entry.text]] : [],
    ),
  )
  const rangedRows = new Set(
    statements.flatMap(({ entry }) => (entry.label === 'versions' ? entry.line : [])),
  )
  let [above, heading] = ['', '']
  for (const statement of statements) {
    const { entry, text } = statement
    const listing = listingOf(entry)
    const cell = rowProducts.get(entry.line)
    const isBranchCell = cell === entry.text && rangedRows.has(entry.line)
    if (
      entry.field === 'references' ||
      entry.field === 'indicators' ||
      entry.field === 'address' ||
      isBranchCell
    )
      continue
    // "Windows 11 | Version 22H2" and "Windows Server | 2019,2022" name releases only together.
    const joined = entry.label === 'versions' && cell ? withoutProcessor(`${cell} ${text}`) : ''
    const isRelease = isWindowsRelease(joined)
    if (
      isRelease ||
      (entry.field === 'product' && /^(?:Microsoft )+\w|^Windows/.test(text) && readReleases(text).length > 0)
    ) {
      all.listed.push({ ...quote(statement), value: isRelease ? joined : withoutProcessor(text) })
      continue
    }
    const ranges = readRanges(text, listing, products)
    if (!listing && ranges.safe.length > 0 && followsAnother(statement, ids)) ranges.safe = []
    if (!listing && ranges.stated.length > 0 && isOfAnother(text, ids)) ranges.stated = []
    // A list may name its product once, in a line or a cell of its own.
    if (entry.label !== null || !listing || (entry.heading !== heading && entry.heading.length < 8))
      above = ''
    heading = entry.heading
    if (listing && !/[，。]/.test(text)) above = ranges.products.at(-1) ?? above
    all.products.push(...ranges.products.map((value) => ({ ...quote(statement), value })))
    for (const kind of ['listed', 'stated', 'safe'] as const) {
      for (const range of ranges[kind]) {
        const product = isWindowsRelease(range) ? range : productOfRange(range)
        const value =
          readLine(range).name !== '' || readLine(range).isOlder || !(cell ?? above)
            ? range
            : withProduct(range, cell ?? above)
        if (listing && product) above = product
        all[kind].push({ ...quote(statement), value })
      }
    }
  }
  return all
}

/** "Acme 1.4之前存在注入漏洞（CVE-…）" gives the versions of that flaw, which would clear hosts of this one. */
function isOfAnother(sentence: string, ids: string[]): boolean {
  const named = listIds(sentence)
  return (
    named.length > 0 &&
    !named.some((id) => ids.includes(id)) &&
    /^(?:例如|此前|早前|去年|早在)/.test(sentence)
  )
}

/** The last flaws that its paragraph named are others, so a fix that it gives may be theirs. */
function followsAnother({ text, entry }: Statement, ids: string[]): boolean {
  const upToHere = entry.text.slice(0, entry.text.indexOf(text) + text.length)
  const named = sentencesOf(upToHere)
    .map(listIds)
    .findLast(({ length }) => length > 0)
  return named !== undefined && !named.some((id) => ids.includes(id))
}

/** "PAN-OS 11.2" beside "< 11.2.3" gives the range its product and its start. */
function withProduct(range: string, cell: string): string {
  if (cell.endsWith(` ${range}`)) return cell
  const [, product = cell, branch] = /^(.*?) ?v?(\d+\.\d+|\d+\.x)(?:\.x)?$/i.exec(cell) ?? []
  const isOwn = branch && new RegExp(`^[<≤]=? ?v?${branch.replace(/x$/i, '')}`).test(range)
  const name = product.replace(/；[（(].*/, '').replaceAll('；', '、')
  return isProduct(name) ? [name, isOwn && branch, range].filter(Boolean).join(' ') : range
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
