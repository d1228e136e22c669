import { withoutProcessor } from '@/lib/evidence/matching/text/named-releases'
import {
  areRelated,
  isSameProduct,
  isTellingName,
  splitNames,
} from '@/lib/evidence/matching/text/product-names'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import type { Entry } from './entries'
import { quote } from './found'
import type { Gathered, Statement } from './gather'
import { type FlawName, keyOf, withoutBanner, withoutIds } from './mentions'
import { ACRONYMS, isProduct, listNames } from './names'
import type { Found } from './reading'

// The names that a notice gives a flaw's products: in a field, a blurb, the flaw's name or a range.

const BLURB =
  /^([^，。：:]{2,60}?) ?(?:[（(][^（()）]{1,60}[）)])? ?是(?:一[款个套种]|由|[^，。]{0,60}(?:公司|基金会|开发|推出|开源|旗下|出品))/

/** "影响以下Acme版本：" */
const LEAD_IN = /(?<=(?:以下|下列|的|影响) ?)([A-Z][\w .+-]{1,40}?) ?的?(?:以下|如下)?版本/

export function toProducts(written: string, passage: string): Found[] {
  const names = splitNames(withoutProcessor(written).replace(/ ?\[\d{1,2}\]$/, ''))
    .map((name) => name.replace(/(?<=..) ?(?:所有|等?多[款个]?产品|等)$/, ''))
    // Of a headline's words, the name in Latin letters is kept.
    .flatMap((name) => (isProduct(name) ? name : /\p{sc=Han}/u.test(name) ? listNames(name).slice(0, 1) : []))
  return names.filter((each) => each.includes(' ') || !/版$/.test(each)).map((value) => ({ value, passage }))
}

/** The product in the words that lead in to a list. */
export function findIntroduced(heading: string): string | null {
  const name = LEAD_IN.exec(heading)?.[1]
  return name && isTellingName(name) ? name : null
}

export function listProducts(statements: Statement[]): Found[] {
  return statements
    .filter(
      ({ entry, text }) =>
        entry.field === 'product' &&
        text.length < 200 &&
        !/。.|是/.test(entry.text) &&
        !/，|[<≤]|版本|提供|使得/.test(text),
    )
    .flatMap((statement) =>
      statement.text
        .replace(/；[（(].*/, '')
        .split(/[、；;。]|, ?/)
        .map((each) => readLine(each.replace(/^.*公司-/, '')).name)
        .flatMap((each) => toProducts(each, quote(statement).passage)),
    )
}

/** The subject of "Acme是一款…", where the flaw's name has it too. That name alone seldom shows where the product ends. */
export function listDescribed(statements: Statement[], names: Gathered['name'][]): Found[] {
  const keys = names.map((name) =>
    keyOf(name?.passage.length && name.passage.length < 150 ? name.passage : (name?.text ?? '')),
  )
  return statements.flatMap((statement) => {
    const introduced = statement.entry.field === 'versions' && findIntroduced(statement.entry.heading)
    if (introduced) return toProducts(introduced, statement.entry.heading)
    const subject = BLURB.exec(statement.text.replace(/[“”"]/g, ''))?.[1] ?? ''
    const isNamed = isTellingName(subject) && keys.some((key) => key.includes(keyOf(subject)))
    return isNamed ? toProducts(subject, quote(statement).passage) : []
  })
}

/** A headline's words do not come again, and the name of its product does. */
export function findSubject({ product, type }: FlawName, title: string, entries: Entry[]): string {
  const body = entries.flatMap(({ text }) => (text === title ? [] : text)).join('\n')
  const isName = /^[ -~]+$|(?:系统|软件|平台|网关|模块|插件|器)$/.test(product)
  if (isName || (product !== '' && keyOf(body).includes(keyOf(product)))) return product
  const headline = withoutIds(withoutBanner(title)).replace(type, '').replace(ACRONYMS, '，')
  const [, maker = '', name = ''] =
    /(\p{sc=Han}{2})? ?(?<![\w./-])([A-Z][\w.-]{2,}(?: [A-Z]\w+)*)/u.exec(headline) ?? []
  // After a Chinese name that comes again, the Latin one is a model or a module.
  const isPart = maker !== '' && body.includes(maker) && product.includes(maker)
  return name && body.split(name).length > 3 && isTellingName(name) && !isPart ? name : product
}

/** A range's name may be only an edition or a model of the product, or the product misspelt, run together or shortened. */
export function underKnownName(range: Found, known: string[]): Found {
  const { name } = readLine(range.value)
  const [first] = known
  if (name === '' || !first) return range
  // "Gen7 Firewalls: SonicOS 7.1" says where the product runs.
  const [, place, product = ''] =
    /^([^:：\d]{0,20}\d{0,4}[^:：\d]{0,20}[:：] )([A-Z][A-Za-z-]{3,30}) /.exec(range.value) ?? []
  if (place && known.some((each) => each.startsWith(product)))
    return { ...range, value: range.value.slice(place.length) }
  const isPart = splitNames(name).every((each) =>
    /^(?:开源|企业|旗舰|社区|专业|标准|[A-Z]{1,2}\d{1,2}[A-Z+]?|LTS)$/.test(each),
  )
  if (isPart && !known.some((each) => each.endsWith(name)))
    return { ...range, value: `${first.replace(/ ?\S{2}版$/, '')} ${range.value}` }
  const same = known.find((each) => !isSameProduct(each, name) && isRespelling(name, each))
  return same &&
    range.value.includes(name) &&
    !known.some((each) => each !== same && keyOf(each) !== keyOf(name) && isSameProduct(each, name))
    ? { ...range, value: range.value.replace(name, same) }
    : range
}

function isRespelling(written: string, known: string): boolean {
  const [a, b] = [keyOf(written), keyOf(known)]
  const [first = '', ...rest] = written.split(/[ _-]/)
  const shortened = rest.length > 1 ? keyOf(first + rest.map((word) => word.charAt(0)).join('')) : a
  const isCut = a.length > 8 && /[a-z]$/.test(b) && b.slice(0, -1) === a
  return a === b || shortened === b || isCut
}

export function onePerProduct(all: Found[]): Found[] {
  // "厂商-产品" is the name that a ledger is least likely to have.
  const hasMaker = ({ value }: Found): number => Number(/^\p{sc=Han}+-\p{sc=Han}/u.test(value))
  const products = all.toSorted((a, b) => hasMaker(a) - hasMaker(b))
  return products.filter(
    (one, index) => products.findIndex((other) => isSameProduct(one.value, other.value)) === index,
  )
}

/** A name goes on to the part that the flaw is in, "Google Chrome V8", but may start with a maker that a ledger has too. */
export function withoutPart(product: Found, named: Found[], all: Found[]): Found | [] {
  const { value } = product
  const part = [...named, ...all].find(
    (other) =>
      other.value !== value &&
      isTellingName(other.value) &&
      keyOf(value).includes(keyOf(other.value)) &&
      areRelated(value, other.value) &&
      (named.includes(other) || keyOf(value) !== keyOf(other.value)),
  )
  if (!part) return product
  const at = value.toLowerCase().indexOf(part.value.toLowerCase())
  const hasMaker = at > 0 && /^(?:(?:[A-Z][\w-]+ ){1,2}|\p{sc=Han}{2,3})$/u.test(value.slice(0, at))
  return hasMaker ? { ...product, value: value.slice(0, at + part.value.length) } : []
}

/** "Acme Gate中存在…", "…影响Acme Gate" */
const isFlawed = (name: string, text: string): boolean =>
  text
    .split(name)
    .some(
      (part, place, parts) =>
        (place > 0 &&
          /^ ?(?:[（(][^（()）]{1,60}[）)])?[^，。；、]{0,14}?(?:中?存在|中[^，。]{0,14}(?:漏洞|缺陷))/.test(
            part,
          ) &&
          !/^ ?(?:公司|团队|的?研究|官方|发[布现])/.test(part)) ||
        (place < parts.length - 1 && /(?:影响了?|存在于|位于|插件) ?$/.test(part)),
    )

/** What an article with no field for products is about: what its opening says has the flaw, and what it names most. */
export function findSubjects(entries: Entry[]): Found[] {
  const prose = entries.filter(({ text, field }) => field !== 'references' && /\p{sc=Han}/u.test(text))
  const opening = prose.filter(({ text }) => text.includes('。')).slice(0, 2)
  const all = prose.flatMap(({ text }) => listNames(text)).map(keyOf)
  const count = (name: string): number =>
    all.filter((key) => key.startsWith(keyOf(name.replace(/ .*/, '')))).length
  const names = opening.flatMap(({ text }) => listNames(text)).slice(0, 30)
  const flawed = names.filter((name) => opening.some(({ text }) => isFlawed(name, text)))
  const [most = ''] = names.toSorted((a, b) => count(b) - count(a) || b.length - a.length)
  const kernel = /Linux.{0,12}(?:内核|kernel)/i.test(entries[0]?.text ?? '') ? ['Linux Kernel'] : []
  return [...kernel, ...flawed.slice(0, 3), ...(most && count(most) > 2 ? [most] : [])].map((value) => ({
    value,
    passage: value,
  }))
}

/** The names in the clause that a range was read from, where it did not take its name from there. */
export function listBeside({ value, passage }: Found, statements: Statement[]): Found[] {
  const version = /\d+\.[\dx][\d.]*/.exec(value)?.[0]
  if (!version) return []
  const clauses = statements.flatMap(({ text }) =>
    passage.includes(text) && /[。，；：]$/.test(text) ? text.split(/[，；;]/) : [],
  )
  const clause = clauses.find((each) => each.includes(version)) ?? ''
  const { name: own } = readLine(value)
  return (own && clause.includes(own) ? [] : listNames(clause)).map((name) => ({
    value: name,
    passage,
  }))
}
