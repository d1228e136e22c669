import { type Phrase, verbatim } from './language'

export const COMMA: Phrase = { en: ', ', zh: '，' }
export const SEMICOLON: Phrase = { en: '; ', zh: '；' }

/** Typed text on one line, so that no part of it can pose as a heading. */
export function fold(text: string): string {
  return text
    .split(/[\t\n\v\f\r\u0085\u2028\u2029]/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ')
}

/** Folded text, or `null` when there is nothing in it to read. */
export function typed(text: string | null | undefined): string | null {
  return fold(text ?? '') || null
}

/** Typed text on one line, with what was typed on separate lines kept apart. `null` when it is blank. */
export function inline(text: string | null | undefined): Phrase | null {
  const lines = linesOf(text ?? null).map(({ zh }) => zh)
  const chain = (mark: string, gap: string): string =>
    lines
      .map((line, at) =>
        at === lines.length - 1 || /[。！？；，、：.!?;,:…]$/.test(line) ? line : line + mark,
      )
      .join(gap)
  return lines.length > 0 ? { en: chain(';', ' '), zh: chain('；', '') } : null
}

/** As `inline`, closed as a sentence. */
export function closed(text: string | null | undefined): Phrase | null {
  const body = inline(text)
  if (!body || /[。！？.!?…][”’"'）)]?$/.test(body.zh)) return body
  const bare = (each: string): string => each.replace(/[；，、;,]$/, '')
  return { en: `${bare(body.en)}.`, zh: `${bare(body.zh)}。` }
}

/** Typed text, whole, after a lead-in and closed as a sentence. */
export function quoted(lead: Phrase, text: string | null | undefined): Phrase | null {
  const body = closed(text)
  return body && { en: `${lead.en}: ${body.en}`, zh: `${lead.zh}：${body.zh}` }
}

/** Typed text that holds one item a line. */
export function linesOf(text: string | null): Phrase[] {
  return present((text ?? '').split(/[\n\v\f\r\u0085\u2028\u2029]/).map(typed)).map(verbatim)
}

export type Maybe<Value> = Value | null | undefined | false

export function present<Value>(items: Maybe<Value>[]): Value[] {
  return items.filter((item): item is Value => item !== null && item !== undefined && item !== false)
}

export function distinct(phrases: Phrase[]): Phrase[] {
  return [...new Map(phrases.map((phrase) => [phrase.zh, phrase])).values()]
}

export function join(parts: Maybe<Phrase>[], { en, zh }: Phrase): Phrase {
  const kept = present(parts)
  return { en: kept.map((part) => part.en).join(en), zh: kept.map((part) => part.zh).join(zh) }
}

export function sentences(...parts: Maybe<Phrase>[]): Phrase {
  return join(parts, { en: ' ', zh: '' })
}

/** 甲、乙、丙 and "a, b and c". */
export function listOf(items: Phrase[]): Phrase {
  const [rest, last] = [join(items.slice(0, -1), { en: ', ', zh: '、' }), items.at(-1) ?? verbatim('')]
  return items.length > 1 ? { en: `${rest.en} and ${last.en}`, zh: `${rest.zh}、${last.zh}` } : last
}

/** A clause closed as a sentence. */
export function stop(clause: Phrase): Phrase {
  return { en: `${capitalise(clause.en)}.`, zh: `${clause.zh}。` }
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/** Chinese needs no space at a joint, unless Latin text meets Latin text. */
export function abut(left: string, right: string): string {
  return /[!-~]$/.test(left) && /^[!-~]/.test(right) ? `${left} ${right}` : left + right
}

/** 一, 十二, 二十一; digits from a hundred on. */
export function chineseNumeral(value: number): string {
  if (value >= 100) return String(value)
  const digit = (each: number): string => (each === 0 ? '' : '一二三四五六七八九'.charAt(each - 1))
  const tens = Math.floor(value / 10)
  return `${tens > 1 ? digit(tens) : ''}${tens > 0 ? '十' : ''}${digit(value % 10)}`
}

/** 一是…, 二是… and (1) …, (2) …; a single item stays bare. */
export function numbered(items: Phrase[]): Phrase[] {
  if (items.length === 1) return items
  return items.map(({ zh, en }, index) =>
    // Quoted, or 一是是否 would stutter.
    ({
      en: `(${index + 1}) ${en}`,
      zh: `${chineseNumeral(index + 1)}是${zh.startsWith('是') ? `“${zh}”` : zh}`,
    }),
  )
}

/** For a text that a regular expression is to match as it stands. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
