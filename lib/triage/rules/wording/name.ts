import { type Phrase, verbatim } from '@/lib/base/language'
import { abut, capitalise, fold, linesOf, listOf, typed } from '@/lib/base/text'
import { chineseTitle } from '@/lib/evidence/model/describe-sources'
import type { TriageCase } from '../case'
import { listPublishedProducts, publicId, weaknessOf } from './known'

/** `Vendure SQL注入漏洞`: the typed name, else CNVD's, else product and weakness, else the bare id. */
export function vulnerabilityName(triage: TriageCase): Phrase {
  const name = typed(triage.facts.name)
  if (name) return verbatim(name)
  const built = builtName(triage)
  return { en: built.en, zh: typed(chineseTitle(triage.intelligence)) ?? built.zh }
}

function builtName(triage: TriageCase): Phrase {
  const product = productName(triage)
  const weakness = weaknessOf(triage)?.name
  if (product && weakness)
    return { en: `${product.en} ${weakness.en}`, zh: `${abut(product.zh, weakness.zh)}漏洞` }
  if (product) return { en: `${product.en} vulnerability`, zh: `${product.zh}漏洞` }
  if (weakness) return { en: capitalise(weakness.en), zh: `${weakness.zh}漏洞` }
  return verbatim(publicId(triage) ?? fold(triage.id))
}

/** The name with its public id, as a title cites it. */
export function citedName(triage: TriageCase): Phrase {
  return citeName(vulnerabilityName(triage), publicId(triage))
}

export function citeName({ zh, en }: Phrase, id: string | null): Phrase {
  const noun = /漏洞|后门|[）)]$/.test(zh) ? zh : `${zh}漏洞`
  return id && !zh.includes(id) ? { en: `${en} (${id})`, zh: `${noun}（${id}）` } : { en, zh: noun }
}

function productName(triage: TriageCase): Phrase | null {
  const own = linesOf(triage.facts.product)
  if (own.length > 0) return listOf(own)
  const products = listPublishedProducts(triage)
  const [first] = products
  if (!first) {
    const listed = typed(triage.intelligence?.kevEntry?.product)
    return listed ? verbatim(listed) : null
  }
  const family = sharedWords(products.map((product) => product.name))
  if (family) return verbatim(family)
  const vendor = typed(first.vendor)
  // Across vendors the first product is the origin, and the rest are distributions that ship it.
  return vendor && products.every((product) => product.vendor === first.vendor)
    ? { en: `${vendor} products`, zh: `${vendor}多款产品` }
    : verbatim(first.name)
}

/** `Confluence`, of Confluence Server and Confluence Data Center. */
function sharedWords(names: string[]): string {
  const [first = [], ...rest] = names.map((name) => name.split(' '))
  const end = first.findIndex((word, index) => rest.some((words) => words[index] !== word))
  return (end < 0 ? first : first.slice(0, end)).join(' ')
}

/** `CVE-2021-44228_20211210`, for the name of a file. */
export function fileStem(id: string, day: string): string {
  return `${id.replace(/[^A-Za-z0-9-]+/g, '_')}_${day.replaceAll('-', '')}`
}
