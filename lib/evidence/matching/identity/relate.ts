import { isDistinctive, isModel, isTelling, type Name, stem } from './name'
import { BUILT_ON, COMMON_PRODUCTS, COMPANIONS, NAMED_BY_VENDOR, OWNERS, SERVERS } from './vocabulary'

/** `other-vendor` is the same name from another maker. It and `similar` are in doubt. */
export type Relation = 'same' | 'other-vendor' | 'similar'

const RANKS = ['same', 'other-vendor', 'similar'] as const

export function relateAny(ours: Name[], theirs: Name[]): Relation | null {
  const relations = ours.flatMap((one) => theirs.map((other) => relate(one, other)))
  return RANKS.find((rank) => relations.includes(rank)) ?? null
}

export function relate(one: Name, other: Name): Relation | null {
  const [a, b] = [withoutVendor(one, other), withoutVendor(other, one)]
  const vendors = compareVendors(a, b)
  if (areEqual(a, b) || areEqual(one, other)) {
    if (isDistinctive(a) || COMMON_PRODUCTS.has(a.words.join('')))
      return vendors === 'differ' ? 'other-vendor' : 'same'
    if (vendors === 'unknown') return a.vendors.length + b.vendors.length === 0 ? 'same' : 'similar'
    return vendors === 'agree' ? 'same' : null
  }
  const sharesMaker = a.vendors.some((vendor) => NAMED_BY_VENDOR.has(vendor) && b.vendors.includes(vendor))
  const areWellKnown = [a, b].every((name) => name.vendors.some((vendor) => NAMED_BY_VENDOR.has(vendor)))
  if (vendors === 'differ' && (areWellKnown || !startAlike(a, b))) return null
  if (vendors === 'agree' && (!isDistinctive(a) || (sharesMaker && !isDistinctive(b)))) return 'similar'
  if (vendors === 'agree' && !sharesMaker && isModel(a) && !isModel(b)) return 'similar'
  // One may be the other's translation.
  if (sharesMaker && a.words.some(isTelling) !== b.words.some(isTelling)) return 'similar'
  const added = [
    ...a.words.filter((word) => !b.words.includes(word)),
    ...b.words.filter((word) => !a.words.includes(word)),
  ]
  if (added.length === 1 && COMPANIONS.has(added[0] ?? '')) return null
  // Ingress-nginx holds nginx, but a flaw in it is no flaw of plain nginx.
  const isPlain = a.words.length === 1 && SERVERS.has(a.words[0] ?? '')
  if (isPlain && added.some((word) => BUILT_ON.has(word))) return null
  const isNear = (x: Name, y: Name): boolean => contains(x, y) || startsRunTogether(x, y)
  return startAlike(a, b) || isNear(a, b) || isNear(b, a) || shareChinese(a, b) ? 'similar' : null
}

/** ZorpOffice Pro and Zorp Office. */
function startsRunTogether({ words: [first] }: Name, apart: Name): boolean {
  return apart.words.length > 1 && first === apart.words.slice(0, 2).join('')
}

/** One brand, and a word after it: 星桥文档 and 星桥电子文档安全. */
function shareChinese({ chinese: a }: Name, { chinese: b }: Name): boolean {
  if (a.slice(0, 2) !== b.slice(0, 2)) return false
  for (let at = 2; at < a.length - 1; at++) if (b.includes(a.slice(at, at + 2), 2)) return true
  return false
}

export function startAlike(a: Name, b: Name): boolean {
  const [first, second] = [a.words.find(isTelling), b.words.find(isTelling)]
  return first !== undefined && second !== undefined && stem(first) === stem(second)
}

function withoutVendor(name: Name, other: Name): Name {
  const vendors = [...name.vendors, ...other.vendors]
  const start = name.words.findIndex((word) => !vendors.includes(word))
  const inChinese = vendors.find((vendor) => name.chinese.startsWith(vendor) && name.chinese !== vendor)
  if (inChinese)
    return { ...name, chinese: name.chinese.slice(inChinese.length), vendors: [...name.vendors, inChinese] }
  // "nginx" by nginx keeps its name, and so does "nginx-ui".
  if (start <= 0 || other.words.every((word) => vendors.includes(word))) return name
  return {
    ...name,
    words: name.words.slice(start),
    vendors: [...name.vendors, ...name.words.slice(0, start)],
  }
}

function areEqual(a: Name, b: Name): boolean {
  const [x, y] = [a.words.join(''), b.words.join('')]
  if (x !== y && stem(x) !== y && x !== stem(y)) return false
  // Beside a Latin name, Chinese on one side only describes the product.
  return a.chinese === b.chinese || (a.words.some(isTelling) && (a.chinese === '' || b.chinese === ''))
}

function contains(longer: Name, shorter: Name): boolean {
  if (shorter.chinese.length > 1 && longer.chinese.includes(shorter.chinese)) return true
  const words = longer.words.map(stem)
  const isDistinct = isDistinctive({ ...shorter, chinese: '' })
  return isDistinct && shorter.words.every((word) => words.includes(stem(word)))
}

function compareVendors(a: Name, b: Name): 'agree' | 'differ' | 'unknown' {
  const ownerOf = (vendor: string): string => OWNERS.get(vendor) ?? vendor
  const overlap = (x: string, y: string): boolean =>
    ownerOf(x) === ownerOf(y) || (Math.min(x.length, y.length) > 3 && (x.includes(y) || y.includes(x)))
  if (a.vendors.some((x) => b.vendors.some((y) => overlap(x, y)))) return 'agree'
  // A project is often given as its own vendor, and a company's Chinese name says nothing about its Latin one.
  const makersOf = ({ vendors, words }: Name): string[] =>
    vendors.filter((vendor) => !overlap(vendor, words.join('')) && !words.includes(vendor))
  const isLatin = (vendor: string): boolean => /^[a-z\d]/.test(vendor)
  return makersOf(a).some((x) => makersOf(b).some((y) => isLatin(x) === isLatin(y))) ? 'differ' : 'unknown'
}
