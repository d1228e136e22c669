import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'

/** Only these are read, since a title is shown far more widely than the input is opened. */
const WHAT = ['title', 'subject', 'alert_name', 'rule_name', 'summary', 'name']
const WHERE = ['host', 'hostname', 'dest_ip', 'dst_ip']
const LONGEST = 100

/** What tells one run of a workflow from the next. A trigger's fixed input is the same for all, and not for viewers. */
export function subjectOf(input: JsonObject, fixedKeys: string[] = []): string | null {
  const firstOf = (keys: string[]): string | undefined =>
    keys.map((key) => (fixedKeys.includes(key) ? '' : lineOf(input[key]))).find(Boolean)
  return [firstOf(WHAT), firstOf(WHERE)].filter(Boolean).join(' · ') || null
}

export function withSubject(name: Phrase, subject: string | null): Phrase {
  return subject ? { en: `${name.en}: ${subject}`, zh: `${name.zh}：${subject}` } : name
}

function lineOf(value: unknown): string {
  if (typeof value !== 'string') return ''
  const line = [
    ...value
      .slice(0, 4 * LONGEST)
      .replace(/[\s\p{Cc}\p{Cs}\p{Bidi_C}]+/gu, ' ')
      .trim(),
  ]
  return line.length > LONGEST ? `${line.slice(0, LONGEST - 1).join('')}…` : line.join('')
}
