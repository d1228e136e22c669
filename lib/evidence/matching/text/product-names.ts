import { isDistinctive, isTelling, nameOf, namesOf, stem, wordsOf } from '../identity/name'
import { relateAny } from '../identity/relate'
import { remembered } from '../remembered'

const readNames = remembered((written) => namesOf(written, null))
const readName = remembered((written) => nameOf(written, null))
const QUALIFIERS = new Set(
  'windows macos unix android ios weekly stable mainline esr ltsc fips ndcpp beta preview free premium ultimate'.split(
    ' ',
  ),
)
const PLATFORMS = / for (?:windows|mac(?:os)?|linux)(?:(?:,? and |, ?|[/、])(?:windows|mac(?:os)?|linux))+$/i
const EDITION = /^(.{1,6}版|.{0,4}(分支|系列))$/

/** "A、B", "NetScaler ADC and Gateway" and "Vendor:Product/Other" each name two products. */
export function splitNames(written: string): string[] {
  // A package's coordinates are one name.
  if (/^[\w-]+\.[\w.-]+[:/][\w./-]+$|^@?[a-z\d-]+\/[a-z\d-]+$/.test(written)) return [written]
  const parts = written
    .replace(PLATFORMS, '')
    .replace(/\([^()]*\)/g, (aside) => (/[、,/&]| and /.test(aside) ? '' : aside))
    .replace(/(?<=\S) ?: ?(?=\S)/g, ' ')
    .replace(/^(\w+)[ -]\1\b/i, '$1')
    .split(/ ?(?:[、,/∕&]|以及|(?<=[\w+]) ?[和及与]|(?<=系统|平台|网关|软件|[器墙版])[和及与]| and ) ?/)
    .map((part) => part.trim())
    .filter((part) => /\p{L}/u.test(part))
  const [first = written, ...others] = parts
  // The later ones may lean on the first for their maker or family.
  const family = /^(.+?) (?:Data Center|\S+)$/i.exec(first)?.[1] ?? first
  const whole = others.flatMap((part) => {
    const name = nameOf(part, null)
    if (name.words.every((word) => /^(ce|ee|lts)$/.test(word)) && name.chinese === '') return []
    const leans = isQualifier(part) || (family !== first && /^[A-Z\d]{2,4}$/.test(part))
    return leans && !/^ios$/i.test(part) ? `${family} ${part}` : part
  })
  return [...new Set([first, ...whole])]
}

/** "Windows agent" or 企业版 may be a part of the products that are named beside it. */
const isQualifier = remembered(
  (name) =>
    EDITION.test(name) ||
    /^docker$/i.test(name) ||
    wordsOf(name).every((word) => QUALIFIERS.has(word) || (/^[a-z]+$/.test(word) && !isTelling(word))),
)

/** Not "Gateway" or "Server", which could be anyone's. */
export function isTellingName(name: string): boolean {
  return readNames(name).some(isDistinctive) && !isQualifier(name)
}

export function isSameProduct(one: string, other: string): boolean {
  return one === other || relateAny(readNames(one), readNames(other)) === 'same'
}

/** A host that goes by one name is listed under the other, if only as unknown. */
export function areRelated(one: string, other: string): boolean {
  return relateAny(readNames(one), readNames(other)) !== null
}

/** One name is the other with words added, or `other` is only an edition. */
export function isSimilarProduct(name: string, other: string): boolean {
  const isAlike = relateAny(readNames(name), readNames(other)) === 'similar'
  return (
    (isAlike && (mayStandFor(name, other) || mayStandFor(other, name))) ||
    (isQualifier(other) && !isQualifier(name))
  )
}

/** A host that is called `name` may run `other`: an edition or a part of it, or words that were not understood. */
export function mayStandFor(name: string, other: string): boolean {
  const [ours, theirs] = [readName(name), readName(other)]
  if ((isQualifier(other) && !isQualifier(name)) || /\b(also|too|on|in)\b/i.test(other)) return true
  if (ours.vendors.length > 0 && theirs.vendors.length > 0 && relateAny([ours], [theirs]) === null)
    return false
  if (!theirs.words.some(isTelling) || !ours.words.some(isTelling)) return true
  return ours.words.every((word) => theirs.words.map(stem).includes(stem(word)))
}

const MODEL = /(?:^| )[A-Za-z]{1,4}[ -]?\d{2,5}[A-Za-z]{0,2}$/

/** In a notice, `other` may be a device that runs `name`, or what a line's end left of `name`. */
export function mayBeListedAs(name: string, other: string): boolean {
  const [ours = '', theirs = ''] = [name, other].map((each) => each.toLowerCase().replaceAll(' ', ''))
  return (
    (MODEL.test(other) && !MODEL.test(name)) ||
    ours.endsWith(theirs) ||
    (/^[a-z]/.test(other) && ours.includes(theirs, 1))
  )
}
