import { AppError } from '@/lib/base/errors'

export interface Subject {
  kind: 'id' | 'several' | 'text'
  ids: string[]
  /** For a flaw with no id: the text itself, when it is short enough to serve as its name. */
  name: string | null
  /** What was meant as an id but is not one, beside the valid ids. */
  malformed: string[]
}

const NAME_LENGTH = 120
const DASH = String.raw`\s{0,4}[-_]{1,2}\s{0,4}`
const LEAD = `(?:${DASH}| ?)`
const GHSA_GROUP = '([23456789cfghjmpqrvwx]{4})'
// A further letter, digit or "-7" means that the id is broken, and its start must not pass for another id.
const END = String.raw`(?:(?=CVE|XVE|CNN?VD|GHSA)|(?![a-z0-9]|-(?!20\d{6}\b)\d))`

const SCHEMES: Record<string, { tail: RegExp; example: string }> = {
  CVE: scheme(String.raw`(\d{4})${DASH}(\d{4,19})`, 'CVE-2021-44228'),
  XVE: scheme(String.raw`(\d{4})${DASH}(\d{4,19})`, 'XVE-2024-12345'),
  CNVD: scheme(String.raw`(?:(C)${DASH})?(\d{4})${DASH}(\d{4,19})`, 'CNVD-2021-95914'),
  CNNVD: scheme(String.raw`(\d{6})${DASH}(\d{3,19})`, 'CNNVD-202112-799'),
  GHSA: scheme([GHSA_GROUP, GHSA_GROUP, GHSA_GROUP].join(DASH), 'GHSA-jfh8-c2jp-5v3q'),
}

// CEV and VCE are slips of the finger, to be reported and not taken for a flaw's name.
const PREFIX = /(?<![a-z])(?:CVE|XVE|CNNVD|CNVD|GHSA|(?:CEV|VCE)(?=-\d{4}-))/gi
const BROKEN_TAIL =
  /^(?: ?[-_] ?[a-z0-9*?]{0,40}| ?\d{2,30}(?: \d{4,19})?)(?: ?[-_] ?[a-z0-9*?]{1,40}){0,5}-?/i
/** "CVE-2021-44228/45046" names a second flaw that must not go unnoticed. */
const SHORTHAND = /^(?:[/、]\d{4,7})+(?![\w/.-])/

function scheme(tail: string, example: string): { tail: RegExp; example: string } {
  return { tail: new RegExp(`^${LEAD}${tail}${END}`, 'i'), example }
}

export function isCveId(id: string): boolean {
  return /^CVE-\d{4}-\d{4,19}$/.test(id)
}

/** Of one of the many schemes that only OSV collects, as GO-2022-0969. No text is searched for these. */
export function isAdvisoryId(id: string): boolean {
  if (!/^[A-Z]\w+-(?=.*\d)[\w.:+-]{1,150}$/.test(id)) return false
  const { ids, malformed } = findIds(id)
  return ids.length + malformed.length === 0
}

/** Finds what a triage is about in whatever the analyst typed or pasted. */
export function readSubject(text: string): Subject {
  const plain = normalise(text)
  if (plain === '') {
    throw new AppError('empty-subject', {
      en: 'Enter a vulnerability id such as CVE-2021-44228, or describe the flaw.',
      zh: '请输入漏洞编号（如 CVE-2021-44228）或漏洞描述。',
    })
  }
  const { ids, malformed } = findIds(plain)
  if (ids.length > 0) return { kind: ids.length === 1 ? 'id' : 'several', ids, name: null, malformed }
  if (malformed[0] !== undefined) throw malformedId(malformed[0])
  if (/^(CVE|XVE|CNN?VD|GHSA|(19|20)\d\d-\d{4,7})$/i.test(plain)) throw malformedId(plain)
  const line = text.replace(/\p{Cf}/gu, '').trim()
  const isName = line.length <= NAME_LENGTH && !/[\n\r\u2028\u2029]/.test(line)
  return { kind: 'text', ids, name: isName ? line : null, malformed }
}

/** The well-formed ids in a text, in their usual spelling. */
export function listIds(text: string): string[] {
  return findIds(normalise(text)).ids
}

/** The one id that `text` holds, in its usual spelling. */
export function canonicalId(text: string): string {
  const plain = normalise(text)
  const { ids, malformed } = findIds(plain)
  if (ids[0] === undefined || malformed.length > 0) throw malformedId(malformed[0] ?? plain)
  if (ids.length === 1) return ids[0]
  throw new AppError('malformed-id', {
    en: `Give one id, not ${ids.length}: ${ids.join(', ')}.`,
    zh: `只能填写一个编号，实际有 ${ids.length} 个：${ids.join('、')}。`,
  })
}

// Not NFKC, which would turn the footnote in "CVE-2021-4034①" into a digit of the id.
function normalise(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .replace(/[\uFF01-\uFF5E]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[\p{Pd}\u2212\u30FC\u2500]|%2D/giu, '-')
    .replace(/[^\S\r\n]+/g, ' ')
    .replace(/%[0-7][0-9A-F](?=CVE|XVE|CNN?VD|GHSA)/gi, ' ')
    .trim()
}

function findIds(text: string): { ids: string[]; malformed: string[] } {
  const ids = new Set<string>()
  const malformed = new Set<string>()
  for (const { 0: written, index } of text.matchAll(PREFIX)) {
    const prefix = written.toUpperCase()
    const rest = text.slice(index + written.length, index + 200)
    const match = SCHEMES[prefix]?.tail.exec(rest)
    if (!match) {
      const tail = BROKEN_TAIL.exec(rest)?.[0]
      if (tail && meantAsId(tail, written + tail === text)) malformed.add((written + tail).trim())
      continue
    }
    const tail = match.slice(1).filter(Boolean).join('-')
    const id = `${prefix}-${prefix === 'GHSA' ? tail.toLowerCase() : tail.toUpperCase()}`
    ids.add(id)
    const more = SHORTHAND.exec(rest.slice(match[0].length))
    if (more) malformed.add(id + more[0])
  }
  return { ids: [...ids], malformed: [...malformed] }
}

/** Tells "CVE-2026-12" from prose such as "CVE-based", "CVE 5.1" and "CVE - none yet". */
function meantAsId(tail: string, standsAlone: boolean): boolean {
  if (standsAlone || tail.trimEnd() === '-') return true
  // A link's label, as in "cve-id-CVE-2021-44228", is followed by the real id.
  if (/^[-_a-z]*(CVE|XVE|CNN?VD|GHSA)/i.test(tail)) return false
  if (/^( - | ?)\d/.test(tail)) return /\d[ _-]+\w|\d{6}/.test(tail)
  return /\d|x{3}|[*?]{2}/i.test(tail)
}

function malformedId(written: string): AppError {
  const quoted = written.length > NAME_LENGTH ? `${written.slice(0, NAME_LENGTH)}…` : written
  const prefix = /^[a-z]+/i.exec(written)?.[0].toUpperCase() ?? ''
  const other = prefix !== 'CVE' && Object.hasOwn(SCHEMES, prefix) ? SCHEMES[prefix]?.example : undefined
  return new AppError('malformed-id', {
    en: `"${quoted}" is not a valid id. Write it like ${other ?? 'CVE-2021-44228: a four-digit year, then four or more digits'}.`,
    zh: `“${quoted}”不是有效的漏洞编号。正确格式如 ${other ?? 'CVE-2021-44228：四位年份，后接至少四位数字'}。`,
  })
}
