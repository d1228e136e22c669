import { simplified } from '@/lib/base/simplified'
import { remembered } from '../remembered'
import { isDigits } from '../versions/order'
import {
  CHINESE_NOISE,
  CHINESE_WORDS,
  COMMON,
  COMPANY_WORDS,
  NAMED_BY_VENDOR,
  NOISE,
  SYNONYMS,
  VENDORS,
} from './vocabulary'

/** A product's name, reduced to what tells it from others. */
export interface Name {
  /** Latin words, without the vendor's and without editions. */
  words: string[]
  /** What is left of its Chinese. */
  chinese: string
  vendors: string[]
}

const LONGEST = 300
const HAN = /\p{sc=Han}/u
/** As in WebLogic 12c, where it only repeats the start of the version. */
const ORACLE_GENERATION = /^[12]\d[cg]$/
const TRANSLATED = new Map([...[...VENDORS].filter(([word]) => HAN.test(word)), ...CHINESE_WORDS])
const TRANSLATABLE = new RegExp([...TRANSLATED.keys()].sort((a, b) => b.length - a.length).join('|'), 'g')

const SYNONYM_STARTS = new Set(
  [...SYNONYMS.keys()].flatMap((name) => [...name].map((_, index) => name.slice(0, index + 1))),
)

/** Lower-case words and runs of Chinese, with well-known Chinese names in their Latin form. */
export function wordsOf(written: string): string[] {
  if (/^[a-z\d]+$/.test(written)) return [written]
  const isAscii = /^[ -~]*$/.test(written)
  const text = isAscii
    ? written
    : simplified(written.normalize('NFKC'))
        .replace(TRANSLATABLE, (word) => ` ${TRANSLATED.get(word)} `)
        .replace(CHINESE_NOISE, ' ')
  return (
    text
      .toLowerCase()
      .replace(
        /\b(red|palo|tp)[ _-](?=hat|alto|link)|\b([a-z])[-/](?=[a-z]{2}|\d\b)|\bv?\d+(?:\.[\dx]+)+\w*/g,
        '$1$2',
      )
      .match(isAscii ? /[a-z\d]+\+*/g : /\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\d])+\+*/gu) ?? []
  )
}

const vendorsOf: (written: string) => string[] = remembered((written) => {
  const words = wordsOf(written.slice(0, LONGEST)).filter((word) => !COMPANY_WORDS.has(word))
  return [...new Set(words.map((word) => VENDORS.get(word) ?? word))]
})

export function nameOf(written: string, vendor: string | null): Name {
  const all = wordsOf(written.slice(0, LONGEST))
  const vendors = vendor ? [...vendorsOf(vendor)] : []
  const latin: string[] = []
  let chinese = ''
  let followsVendor = false
  for (const word of all) {
    const known = VENDORS.get(word)
    followsVendor =
      known !== undefined ||
      (followsVendor && word.length > 2 && COMPANY_WORDS.has(word) && word !== all.at(-1))
    if (known) vendors.push(known)
    else if (word.charCodeAt(0) > 0x2e7f && HAN.test(word)) chinese += vendors.includes(word) ? '' : word
    else if (!followsVendor && word !== latin.at(-1)) latin.push(word)
  }
  // In 泛微OA e-cology and in e-cology协同办公平台, "OA" only says what kind of product it is.
  const hasKind = latin.includes('oa') && latin.some(isTelling) && (latin[0] === 'oa' || !/oa/i.test(written))
  const kept = latin.filter(
    (word) => !NOISE.has(word) && !(hasKind && word === 'oa') && !ORACLE_GENERATION.test(word),
  )
  const usual = usualWords([
    all,
    latin,
    kept,
    vendor && latin.length > 0 ? [...vendors.slice(0, 1), ...latin] : [],
  ])
  // "Oracle Linux" is not the kernel.
  const isDistribution = usual?.[0] === 'linuxkernel' && !all.includes('kernel') && all.length > 1
  if (usual && !isDistribution) return { words: usual, chinese, vendors }
  return { words: kept.length > 0 || chinese !== '' ? kept : latin, chinese, vendors }
}

/** The words with their start in its usual form, if one of these readings of a name has a synonym. */
function usualWords(readings: string[][]): string[] | undefined {
  let best: string[] | undefined
  for (const words of readings) {
    let start = ''
    for (let length = 1; length <= words.length; length++) {
      start += words[length - 1]
      if (!SYNONYM_STARTS.has(start)) break
      const usual = SYNONYMS.get(start)
      if (usual === undefined) continue
      const rest = words.slice(length).filter((word) => !NOISE.has(word) && !HAN.test(word))
      // "Java 8" is the JDK and "FortiGate 100F" runs FortiOS, but "Java Mail" is another thing.
      const holds = length > 1 || rest.every((word) => /^\d/.test(word))
      if (holds && (!best || rest.length + 1 < best.length)) best = [usual, ...rest]
    }
  }
  return best
}

/** "A (B)", "A – a slogan" and "A and B" each give several names. */
export function namesOf(written: string, vendor: string | null): Name[] {
  const whole = nameOf(written, vendor)
  if (!/[(（]| (and|[–—|/&-]) /.test(written)) return [whole]
  const text = written.slice(0, LONGEST).normalize('NFKC')
  const outside = text.replace(/\([^()]*\)/g, ' ')
  const inside = [...text.matchAll(/\((?:formerly ([^()]+)|([A-Za-z][A-Z\d-]{2,}))\)/g)].map(
    (each) => each[1] ?? each[2] ?? '',
  )
  const pair = /^\s*(\S+) (?:and|[/&]) (\S+)\s*$/.exec(outside)?.slice(1) ?? []
  const parts = [outside, outside.split(/ [–—|] /)[0] ?? '', ...inside, ...pair]
  const others = [...new Set(parts)].map((part) => ({ ...nameOf(part, vendor), vendors: whole.vendors }))
  return [whole, ...others.filter(isDistinctive)]
}

export function isTelling(word: string): boolean {
  return word.length > 1 && !COMMON.has(word) && !NOISE.has(word) && !isDigits(word)
}

export function isDistinctive({ words, chinese }: Name): boolean {
  return (
    chinese.length > 1 ||
    words.length > 2 ||
    words.some(isTelling) ||
    (words.length === 2 && !words.includes('oa'))
  )
}

/** A device's model, as PA-3220, which says nothing of the software that it runs. */
export function isModel({ words }: Name): boolean {
  return /^[a-z]{1,4}\d{2,5}[a-z]{0,3}$/.test(words.join(''))
}

/** Log4j2 is Log4j, and Struts2 is Struts. */
export function stem(word: string): string {
  const isNumbered = word.length > 4 && word.charAt(word.length - 1) <= '9' && /[a-z]\d$/.test(word)
  return isNumbered ? word.slice(0, -1) : word
}

/** What two names that may mean one product have in common. */
export function keysOfName(name: Name): string[] {
  const { words, chinese, vendors } = name
  const keys = words.filter(isTelling).map(stem)
  if (words.length > 1 || keys.length === 0) keys.push(stem(words.join('')))
  // The other side may write its first two words as one.
  if (words.length > 2) keys.push(stem(words.slice(0, 2).join('')))
  // The first word may be a vendor that only the other side knows as one.
  if (words.length > 1 && !words.slice(1).some(isTelling)) keys.push(words.slice(1).join(''))
  if (words[0]?.endsWith('bsd')) keys.push('bsd')
  for (let index = 0; index < chinese.length - 1; index++) keys.push(chinese.slice(index, index + 2))
  for (const vendor of vendors)
    if (NAMED_BY_VENDOR.has(vendor) || !isDistinctive(name) || isModel(name)) keys.push(vendor)
  return keys.filter(Boolean)
}
