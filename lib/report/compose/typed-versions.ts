import { groupBy } from '@/lib/base/groups'
import { type Phrase, verbatim } from '@/lib/base/language'
import { abut, distinct, join, linesOf, listOf, present, SEMICOLON } from '@/lib/base/text'
import { isSimilarProduct } from '@/lib/evidence/matching/text/product-names'
import { readNoticeLine } from '@/lib/evidence/matching/text/read-line'
import { splitLine } from '@/lib/evidence/matching/text/split-line'
import { rangesOf } from '@/lib/evidence/model/describe-ranges'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'

// Text from a notice never goes in as it came. Versions are read, and put into words as a record's are.

/** Short enough to be a name or a number, such as KB5021234, and so no sentence or advertisement. */
const BARE = /^[^，。！？；：<>≤≥=]{1,40}$/

const MOST_HAN = 8

/** Such as `2024年3月前的版本`. Chinese prose needs no punctuation, so its characters are counted too. */
function isDesignation(written: string, products: string[]): boolean {
  const rest = products.reduce((text, product) => text.replace(product, ''), written)
  return BARE.test(written) && (rest.match(/\p{sc=Han}/gu)?.length ?? 0) <= MOST_HAN
}

/** Only facts that were read from a notice have `unread`, be it empty. */
function isFromNotice({ unread }: TypedFacts): boolean {
  return unread !== undefined
}

/** Once a person has changed them, they are that person's word. */
export function isNoticesWord(facts: TypedFacts): boolean {
  return isFromNotice(facts) && !facts.corrected
}

/** `null` when there is none. What cannot be read is said to be there. */
export function describeTypedVersions(text: string | null | undefined, facts: TypedFacts): Phrase | null {
  const products = linesOf(facts.product).map(({ zh }) => zh)
  const lines = linesOf(text ?? null)
    .flatMap(({ zh }) => splitLine(zh))
    .map((written) => {
      const { name, ranges, edition, isPatchLevel } = readNoticeLine(written)
      if (ranges.length === 0 || ranges.some(({ kind }) => kind === 'unreadable') || isPatchLevel)
        return {
          name: '',
          words: isDesignation(written, products) || !isFromNotice(facts) ? verbatim(written) : null,
        }
      const words = rangesOf({
        vendor: null,
        name,
        ranges,
        othersAffected: false,
        unaffected: [],
        fixedIn: [],
      })
      const isOnlyProduct = products.length === 1 && products[0]?.toLowerCase() === name.toLowerCase()
      const isProduct = products.some((each) => isSimilarProduct(each, name)) || isDesignation(name, products)
      return {
        name: isProduct && !isOnlyProduct ? name : '',
        words: edition ? { en: `${words.en} (${edition})`, zh: `${words.zh}（${edition}）` } : words,
      }
    })
  if (lines.length === 0) return null
  const groups = [
    ...groupBy(
      lines.filter(({ words }) => words),
      ({ name }) => name,
    ),
  ].map(([name, own]) => {
    const { en, zh } = listOf(distinct(present(own.map(({ words }) => words))))
    return { en: `${name} ${en}`.trim(), zh: abut(name, zh) }
  })
  if (groups.length === 0) return { en: 'as the notice lists them', zh: '通知所列版本' }
  const rest = lines.some(({ words }) => !words) && {
    en: 'and others that the notice lists',
    zh: '以及通知所列其他版本',
  }
  return join([join(groups, SEMICOLON), rest], { en: ', ', zh: '，' })
}
