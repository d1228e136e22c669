import { unescape as percentDecode } from 'node:querystring'
import type { Phrase } from '@/lib/base/language'
import { isIp } from '@/lib/base/tables/cells'
import type { Search, SearchRequest } from '@/lib/evidence/searches/model'

/** One literal text to look for. */
export interface Term {
  kind: 'id' | 'name' | 'indicator' | 'pattern'
  text: string
  isAddress: boolean
}

const NOTHING_LITERAL: Phrase = {
  en: 'it names no path or address',
  zh: '其中没有可检索的路径或地址',
}
const PATH_OR_ADDRESS = /(?<![\w/.:])\/[\w.%$][!#-;=?-~]{2,}|(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?![\d.]*\d)/g

export function readTerms(request: SearchRequest): { terms: Term[]; notRun: Search['notRun'] } {
  const literals = request.indicators.map((line) => ({
    line,
    found: /^[!-~]+$/.test(line)
      ? [line]
      : (line.match(PATH_OR_ADDRESS) ?? []).map((text) => text.replace(/[.,;)]+$/, '')),
  }))
  const of = (kind: Term['kind'], texts: string[]): Term[] =>
    [...new Set(texts)].filter((text) => text.trim()).map((text) => ({ kind, text, isAddress: isIp(text) }))
  return {
    terms: [
      ...of('id', request.ids),
      ...of('name', request.names),
      ...of(
        'indicator',
        literals.flatMap(({ found }) => found),
      ),
      ...of('pattern', request.patterns),
    ],
    notRun: literals.flatMap(({ line, found }) =>
      found.length > 0 ? [] : { text: line, reason: NOTHING_LITERAL },
    ),
  }
}

/** The first term that one of a record's texts holds, as it stands or decoded. */
export function findTerm(terms: Term[], texts: string[]): Term | undefined {
  const raw = texts.join('\n')
  const all = `${raw}\n${percentDecode(raw)}\n${percentDecode(percentDecode(raw))}`.toLowerCase()
  return terms.find(({ kind, text, isAddress }) => {
    const wanted = text.toLowerCase()
    if (kind !== 'id' && !isAddress) return all.includes(wanted)
    // Suricata writes ids with underscores. A longer id or address is another one.
    const [within, whole] = isAddress
      ? [all, wanted]
      : [all.replaceAll('_', '-'), wanted.replaceAll('_', '-')]
    return new RegExp(`(?<!\\d)${whole.replace(/\W/g, '\\$&')}(?!\\d)`).test(within)
  })
}
