import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { escapeRegExp } from '@/lib/base/text'
import { isCveId } from '@/lib/evidence/model/ids'
import { createHostJoiner } from '@/lib/evidence/searches/join-hosts'
import type { Search, SearchRequest, Sought } from '@/lib/evidence/searches/model'
import { type SigmaEvent, type Test, YES } from '@/lib/evidence/sigma/logic'
import { compileRule } from '@/lib/evidence/sigma/rule'
import { needlesOf, wildcardMatcher } from '@/lib/evidence/sigma/wildcards'
import { findIndicators, type Indicator, splitPlaceholders } from './indicators'
import { nameMatcher } from './names'
import { listReadings, listSpacedReadings } from './readings'
import { isFilled, type LogRecord } from './record'

/** One thing that is searched for. */
export interface Finder {
  sought: Sought
  /** A record that matches holds one of these, in some reading. `null` if no text is sure to be there. */
  needles: string[] | null
  /** `readings` are those of the record's text. */
  matches(record: LogRecord, readings: string[]): boolean
  /** Of a Sigma rule: the fields that a log must have. */
  fields?: string[]
  /** It lies where only a sensor or a WAF looks: in a body, a header or a file. */
  isBeyondAccessLogs?: boolean
}

const REASONS = {
  prose: { en: 'it names no path, address or text to look for', zh: '其中没有可检索的路径、地址或字符串' },
  file: { en: 'it is a file on the host, to be checked there', zh: '这是主机上的文件，须在主机上核查' },
}
const NOT_LOGGED = /请求[头体]|消息[头体]|报文|响应[包体]|头部|\b(?:headers?|body|cookies?)\b/i
const LOGGED_HEADER = /user-?agent|referr?er|\bUA\b|\bUR[LI]\b/i

/** In the order in which a hit is put down to them: a rule first, since each of its matches must name its author. */
export function listFinders(
  request: SearchRequest,
  rules: JsonObject[],
): { finders: Finder[]; notRun: Search['notRun'] } {
  const finders = new Map<string, Finder>()
  const notRun = new Map<string, Phrase>()
  const add = (finder: Finder, key = finder.sought.text.toLowerCase()): void =>
    void finders.set(key, finders.get(key) ?? finder)

  for (const [at, rule] of rules.map(compileRule).entries()) {
    if ('unsupported' in rule) notRun.set(rule.title, rule.unsupported)
    else {
      const sought = { kind: 'rule', text: rule.title, author: rule.author } as const
      add(
        { sought, needles: rule.test.needles, fields: rule.fields, matches: ruleMatcher(rule.test) },
        `\0${at}`,
      )
    }
  }
  for (const text of request.patterns) add(textFinder({ kind: 'pattern', text }, (each) => [each]))
  const joinHost = createHostJoiner(request.hosts)
  for (const line of request.indicators) {
    // A regulator's letter names the reader's own site, which is on every line of its log.
    const indicators = findIndicators(line).filter(({ kind, text }) => kind !== 'address' || !joinHost(text))
    const isHidden = NOT_LOGGED.test(line) && !LOGGED_HEADER.test(line)
    for (const each of indicators) {
      if (each.kind === 'file') notRun.set(each.text, REASONS.file)
      else
        add({
          ...indicatorFinder(each),
          isBeyondAccessLogs: each.kind === 'hash' || (isHidden && each.kind === 'text'),
        })
    }
    const isHeading = /[:：]\s*$|^\s*\S{0,8}\s*$/.test(line)
    if (indicators.length === 0 && !isHeading) notRun.set(line, REASONS.prose)
  }
  for (const id of request.ids) add(idFinder(id))
  for (const text of request.names) {
    const matcher = nameMatcher(text, request.ids.some(isCveId))
    // One that is left out tells no flaw from another, so it could hide no hit.
    if (matcher) add({ sought: { kind: 'name', text }, ...matcher })
  }
  return { finders: [...finders.values()], notRun: [...notRun].map(([text, reason]) => ({ text, reason })) }
}

/** Rules out most records with one expression. A space may be logged as `+`. */
export function createPrefilter(finders: Finder[]): (text: string) => boolean {
  if (finders.some(({ needles }) => !needles)) return () => true
  const needles = new Set(finders.flatMap(({ needles }) => needles ?? []))
  const sources = [...needles].map((needle) => escapeRegExp(needle.slice(0, 40)).replaceAll(' ', '[ +]'))
  const pattern = new RegExp(sources.join('|') || '(?!)', 'i')
  return (text) => pattern.test(text) || listReadings(text).some((each, at) => at > 0 && pattern.test(each))
}

/** Plain text anywhere in a record. One that was copied from a log in its encoded form is also sought decoded. */
function textFinder(sought: Sought, split: (text: string) => string[]): Finder {
  const forms = listReadings(sought.text).map((form) => [
    [],
    ...split(form).map((each) => each.split('')),
    [],
  ])
  const matchers = forms.map((form) => wildcardMatcher(form))
  return {
    sought,
    needles: forms.every(needlesOf) ? forms.flatMap((form) => needlesOf(form) ?? []) : null,
    matches: (_, readings) => matchers.some((matches) => readings.some(matches)),
  }
}

function indicatorFinder({ kind, text }: Indicator): Finder {
  const sought = { kind: 'indicator', text } as const
  if (kind !== 'address') return textFinder(sought, kind === 'path' ? splitPlaceholders : (each) => [each])
  // Not inside a longer address, and not a browser's version, as in Chrome/120.0.0.0.
  const before = /[a-z]/.test(text) ? String.raw`(?<![a-z\d-])` : String.raw`(?<![\d.]|[a-z]/)`
  return patternFinder(sought, text, String.raw`${before}${escapeRegExp(text)}(?![a-z\d]|\.[a-z\d])`)
}

/** Suricata writes `CVE_2021_44228`, and its references `cve,2021-44228`. */
function idFinder(id: string): Finder {
  const parts = id.split('-')
  const source = parts.map(escapeRegExp).join(String.raw`[-_ ,.:\u2010-\u2015]{0,2}`)
  const needle = parts.reduce((best, part) => (part.length >= best.length ? part : best))
  return patternFinder({ kind: 'id', text: id }, needle, String.raw`${source}(?!\d)`)
}

function patternFinder(sought: Sought, needle: string, source: string): Finder {
  const pattern = new RegExp(source, 'i')
  return { sought, needles: [needle], matches: (_, readings) => readings.some((each) => pattern.test(each)) }
}

/** Tried on the text as logged too, so that decoding never makes a rule's filter hide what the rule would find. */
function ruleMatcher(test: Test): Finder['matches'] {
  return (record, readings) =>
    record.kind !== 'event' &&
    (test.run(eventOf(record, readings, listSpacedReadings)) === YES ||
      test.run(eventOf(record, [record.text], (value) => [value])) === YES)
}

function eventOf({ web }: LogRecord, whole: string[], readingsOf: (value: string) => string[]): SigmaEvent {
  const read = new Map<string, string[] | undefined>()
  return {
    isEmpty: (field) => !isFilled(listValues(web, field)?.[0]),
    read(field) {
      if (field === null) return whole
      if (!read.has(field)) read.set(field, listValues(web, field)?.flatMap(readingsOf))
      return read.get(field)
    },
  }
}

/** The field that a log must have for a rule to read this one. */
export function loggedField(field: string): string {
  return field === 'cs-uri-stem' || field === 'cs-uri-query' ? 'cs-uri' : field
}

/** Public rules put whole paths in `cs-uri-query`, so that is the query and also the path with it. */
function listValues(web: LogRecord['web'], field: string): string[] | undefined {
  const value = web && Object.hasOwn(web, loggedField(field)) ? web[loggedField(field)] : undefined
  if (value === undefined || loggedField(field) === field) return value === undefined ? value : [value]
  const uri = value.replace(/^https?:\/\/[^/?]*/i, '')
  const mark = uri.includes('?') ? uri.indexOf('?') : uri.length
  return field === 'cs-uri-stem' ? [uri.slice(0, mark)] : [uri.slice(mark + 1), uri]
}
