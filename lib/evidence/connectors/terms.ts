import { isIp } from '@/lib/base/tables/cells'
import { type Finder, listFinders } from '@/lib/evidence/logs/finders'
import { splitPlaceholders } from '@/lib/evidence/logs/indicators'
import { listSpacedReadings } from '@/lib/evidence/logs/readings'
import { unreadLine } from '@/lib/evidence/logs/record'
import type { Search, SearchRequest } from '@/lib/evidence/searches/model'

// A device looks for the same things as a search of a file. It is only asked to narrow its records down.

export interface Term extends Finder {
  /** A text that every matching record holds, in the case in which it was written. */
  literal: string
  isAddress: boolean
}

export function readTerms(request: SearchRequest): { terms: Term[]; notRun: Search['notRun'] } {
  const { finders, notRun } = listFinders(request, [])
  const terms = finders.map((finder) => ({
    ...finder,
    literal: literalOf(finder),
    isAddress: isIp(finder.sought.text),
  }))
  return { terms, notRun }
}

function literalOf({ sought: { kind, text }, needles }: Finder): string {
  if (kind === 'indicator') return splitPlaceholders(text).sort((a, b) => b.length - a.length)[0] ?? text
  const word = kind === 'name' ? needles?.[0] : undefined
  if (!word) return text
  const written = text.normalize('NFKC')
  const start = written.toLowerCase().indexOf(word)
  return start < 0 ? word : written.slice(start, start + word.length)
}

/** Its letters and digits, in runs. They stay as they are however a client encodes the signs between them. */
export function listWords({ literal }: Term): string[] {
  return literal.replace(/(?:%|\\x)[\da-f]{2}/gi, ' ').match(/[a-z\d]{1,30}/gi) ?? []
}

/** The first term that a record matches, given what its alert is called and its other texts. */
export function findTerm(terms: Term[], names: string[], others: string[]): Term | undefined {
  const text = [...names, ...others].join('\n')
  const record = { ...unreadLine(text), ...(names.length > 0 && { alert: names.join('\n') }) }
  const readings = listSpacedReadings(text)
  return terms.find((term) => term.matches(record, readings))
}
