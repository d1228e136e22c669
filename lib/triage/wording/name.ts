import { type Phrase, verbatim } from '@/lib/base/language'
import type { TriageCase } from '../case'
import { productsOf, publicId, weaknessOf } from './known'
import { abut, capitalise, fold, say, typed } from './text'

/** `Vendure SQL注入漏洞`: the typed name, else product and weakness, else the bare id. */
export function vulnerabilityName(triage: TriageCase): Phrase {
  const name = typed(triage.facts.name)
  if (name) return verbatim(name)
  const product = productName(triage)
  const weakness = weaknessOf(triage)?.name
  if (product && weakness) return say(`${abut(product, weakness.zh)}漏洞`, `${product} ${weakness.en}`)
  if (product) return say(`${product}漏洞`, `${product} vulnerability`)
  if (weakness) return say(`${weakness.zh}漏洞`, capitalise(weakness.en))
  return verbatim(publicId(triage) ?? fold(triage.id))
}

/** The name with its public id, as a title cites it. */
export function citedName(triage: TriageCase): Phrase {
  const { zh, en } = vulnerabilityName(triage)
  const id = publicId(triage)
  const noun = /漏洞|后门|[）)]$/.test(zh) ? zh : `${zh}漏洞`
  return id && !zh.includes(id) ? say(`${noun}（${id}）`, `${en} (${id})`) : say(noun, en)
}

function productName(triage: TriageCase): string | null {
  const listed = triage.intelligence?.kevEntry
  return typed(triage.facts.product) ?? typed(productsOf(triage)[0]?.name) ?? typed(listed?.product)
}
