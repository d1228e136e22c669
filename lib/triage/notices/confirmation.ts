import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional, optionalText } from '@/lib/base/fields'
import { type JsonObject, jsonEqual } from '@/lib/base/json'
import { LANGUAGES } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { findUnsettled } from '@/lib/evidence/matching/text/unsettled'
import { claimsOfTyped } from '@/lib/evidence/matching/typed-claims'
import { canonicalId, listIds, readSubject } from '@/lib/evidence/model/ids'
import type { Passage } from '@/lib/evidence/model/passage'
import { RATINGS } from '@/lib/evidence/model/typed-facts'
import type { FlawReading, Found, NoticeReading } from '@/lib/evidence/notices/read/reading'
import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'
import { type Notice, noticeSchema } from '@/lib/triage/rules/case'
import { readNotice } from '@/lib/triage/rules/entered'

export const flawSchema = z.strictObject({
  /** Its triage goes by the first. */
  ids: z.array(z.string()).max(10).default([]),
  name: optionalText,
  rating: optional(z.enum(RATINGS)),
  exploited: z.boolean().default(false),
  product: optionalText,
  versions: optionalText,
  /** Left out, it is as it was read. */
  unaffected: optionalText.optional(),
  fixedIn: optionalText.optional().describe('The versions to upgrade to.'),
  conditions: optionalText.optional().describe('What must hold, such as “only with writes enabled”.'),
  unread: z.unknown().optional().describe('What `versions` leaves out. It is ignored when sent.'),
  settled: z
    .array(z.string())
    .optional()
    .describe('The `text` of each passage that adds no affected version.'),
  fix: optionalText,
  indicators: optionalText,
  merged: z
    .array(z.string())
    .optional()
    .describe('The ids, or else the names, of the entries that were merged into this one.'),
  start: z.boolean().default(true),
})
export type Flaw = z.infer<typeof flawSchema>

/** The members of a flaw that are its triage's typed facts. */
export const DESCRIPTION = [
  'name',
  'product',
  'versions',
  'unaffected',
  'fixedIn',
  'conditions',
  'fix',
  'indicators',
] as const

export const confirmationSchema = z.strictObject({
  notice: z.unknown().optional(),
  flaws: z.array(flawSchema).max(NOTICE_LIMITS.flaws),
  inventoryIds: z.array(z.string()).default([]),
  lang: z.enum(LANGUAGES).optional(),
})

/** What a notice says of itself. A rating or a word on exploitation is one flaw's. */
export const HEAD = ['title', 'issuer', 'number', 'deadline'] as const

const droppedSchema = z.object({
  label: z.string(),
  runId: z.string().nullable(),
  reason: z.string().nullable(),
  /** The flaw that it was merged into. */
  into: z.string().nullable(),
  by: z.string(),
  at: z.string(),
})
export type Dropped = z.infer<typeof droppedSchema>

/** What the triages of a notice share. Its rating stands in where a flaw has none, and `exploited` holds for all. */
export const termsSchema = z.object({
  notice: noticeSchema,
  inventoryIds: z.array(z.string()),
  lang: z.enum(LANGUAGES).optional(),
  /** How often its flaws have been corrected. Release 0.1.0 stored none. */
  revision: z.number().optional(),
  correctedAt: z.string().optional(),
  /** By run, the revision that last made its flaw cover more. An answer from before that is about less. */
  widenedIn: z.record(z.string(), z.number()).optional(),
  dropped: z.array(droppedSchema).optional(),
})
export type Terms = z.infer<typeof termsSchema>

export interface Proposal {
  notice: Pick<Notice, (typeof HEAD)[number]>
  flaws: Flaw[]
}

/** The confirmation that accepts a reading as it is. */
export function proposalOf(reading: NoticeReading): Proposal {
  const { issuer, title, number, deadline, flaws } = reading
  const value = (found: Found | null): string | null => found?.value ?? null
  return {
    notice: { issuer: value(issuer), title: value(title), number: value(number), deadline: value(deadline) },
    flaws: flaws
      .filter(({ background }) => !background)
      .map(flawOf)
      .map((flaw) => ({ ...flaw, unread: findUnread(flaw, reading) })),
  }
}

export function flawOf(flaw: FlawReading): Flaw {
  const lines = (list: Found[] = []): string | null => list.map(({ value }) => value).join('\n') || null
  return {
    ids: flaw.ids.map(({ value }) => value),
    name: flaw.name?.value ?? null,
    rating: flaw.rating?.value ?? null,
    exploited: flaw.exploited?.value ?? false,
    product: lines(flaw.products),
    versions: lines(flaw.versions),
    unaffected: lines(flaw.unaffected),
    fixedIn: lines(flaw.fixedIn),
    conditions: lines(flaw.conditions),
    fix: lines(flaw.fix),
    indicators: lines(flaw.indicators),
    start: !flaw.background,
  }
}

/** The typed facts that its triage starts with. */
export function typeInFlaw(flaw: Flaw, reading: NoticeReading): JsonObject {
  const { name, product, versions, fix, indicators, fixedIn, conditions } = flaw
  const unread = findUnread(flaw, reading)
  return {
    name,
    product,
    versions,
    unaffected: resolveUnaffected(flaw, reading),
    fix,
    indicators,
    unread,
    ...(reading.issuedOn && { noticedOn: reading.issuedOn.value }),
    ...(fixedIn && { fixedIn }),
    ...(conditions && { conditions }),
    ...(isCorrected(flaw, reading) && { corrected: true }),
  }
}

/** What a report credits to the notice, unless a person has changed it. */
const CREDITED = ['product', 'versions', 'unaffected', 'fixedIn', 'conditions'] as const

export function isCorrected(flaw: Flaw, reading: NoticeReading): boolean {
  const read = locateFlaw(flaw, reading)
    .flatMap((place) => reading.flaws[place] ?? [])
    .map(flawOf)
  const listLines = (flaws: Flaw[], key: (typeof CREDITED)[number]): string[] =>
    [...new Set(flaws.flatMap((each) => each[key]?.split('\n') ?? []).map((line) => line.trim()))].sort()
  return CREDITED.some((key) => flaw[key] && !jsonEqual(listLines([flaw], key), listLines(read, key)))
}

/** The passages of the notice that may be about a flaw, and that neither its ranges nor an analyst has settled. */
export function findUnread(flaw: Flaw, reading: NoticeReading): Passage[] {
  const places = locateFlaw(flaw, reading)
  // Of a flaw that was added or renamed, any passage may speak.
  const isKnown =
    places.some((place) => !reading.flaws[place]?.background) &&
    (flaw.merged ?? []).every((label) => locateFlaw({ ids: [label], name: label }, reading).length > 0)
  const passages = reading.passages
    .filter(({ text }) => !flaw.settled?.includes(text))
    .filter(({ flaws }) => !flaws || !isKnown || flaws.some((place) => places.includes(place)))
    .map(({ flaws: _, ...passage }) => passage)
  const claims = claimsOfTyped({ ...flaw, unaffected: resolveUnaffected(flaw, reading) }, [''])
  const unsettled = [...findUnsettled(passages, claims), ...listUnchecked(flaw, reading)]
  return [...new Map(unsettled.map((each) => [each.text, each])).values()]
}

/** A range also says where the affected versions end, so one from a model clears nobody until it is checked. */
function listUnchecked(flaw: Flaw, reading: NoticeReading): Passage[] {
  const byRules = locateFlaw(flaw, reading).flatMap((place) => reading.flaws[place]?.versions ?? [])
  const lines = flaw.versions?.split(/[\n\r;；]/).map((line) => line.trim()) ?? []
  return (reading.byModel?.flaws ?? [])
    .flatMap(({ versions }) => versions)
    .filter(({ value }) => lines.includes(value) && !byRules.some((each) => each.value === value))
    .map(({ value, passage }) => {
      const note = {
        en: `A model read “${value}” from “${passage}”. Check it, and that no other version is affected.`,
        zh: `“${value}”由模型从“${passage}”读出。请核对，并确认没有其他受影响版本。`,
      }
      return { text: note.en, marks: [], note }
    })
    .filter(({ text }) => !flaw.settled?.includes(text))
}

function resolveUnaffected(flaw: Flaw, reading: NoticeReading): string | null {
  if (flaw.unaffected !== undefined) return flaw.unaffected
  const read = reading.flaws[locateFlaw(flaw, reading)[0] ?? -1]
  // Whoever changed the ranges without knowing of this member has not checked it against them.
  const { versions, unaffected = null } = read ? flawOf(read) : { versions: undefined }
  return versions === flaw.versions ? unaffected : null
}

/** The places in the reading of the flaws that this one stands for. */
export function locateFlaw(
  { ids, name, merged = [] }: Pick<Flaw, 'ids' | 'name' | 'merged'>,
  { flaws }: NoticeReading,
): number[] {
  return flaws.flatMap((read, place) => {
    const isSame =
      read.ids.length > 0
        ? read.ids.some(({ value }) => ids.includes(value) || merged.includes(value))
        : [name, ...merged].includes(read.name?.value ?? '')
    return isSame ? place : []
  })
}

/** Its id, or else its name. */
export function labelOf({ ids, name }: Pick<Flaw, 'ids' | 'name'>): string {
  return ids[0] ?? name ?? ''
}

export function readConfirmation(input: unknown): { terms: Terms; flaws: Flaw[] } {
  const { notice, flaws: given, ...rest } = parseWith(confirmationSchema, input, 'invalid-notice')
  return { terms: { ...rest, notice: readNotice(notice), revision: 0 }, flaws: checkFlaws(given) }
}

export function checkFlaws(given: Flaw[]): Flaw[] {
  const flaws = given.map(checked)
  const keys = flaws.flatMap((flaw) => (flaw.ids.length > 0 ? flaw.ids : [labelOf(flaw)]))
  const twice = keys.find((key, index) => keys.indexOf(key) !== index)
  if (twice)
    throw new AppError('invalid-notice', {
      en: `${twice} is listed twice. Merge the two, remove one, or give them different names.`,
      zh: `${twice} 重复出现。请合并两者、删除其一，或改用不同名称。`,
    })
  if (!flaws.some(({ start }) => start))
    throw new AppError('invalid-notice', {
      en: 'Choose at least one vulnerability to triage.',
      zh: '请至少选择一个要排查的漏洞。',
    })
  return flaws
}

function checked({ unread: _, ...flaw }: Flaw, index: number): Flaw {
  const place = index + 1
  const written = flaw.ids.length > 0 ? flaw.ids.map(canonicalId) : flaw.name && readSubject(flaw.name).ids
  if (!written)
    throw new AppError('invalid-notice', {
      en: `Vulnerability ${place} needs an id or a name.`,
      zh: `漏洞 ${place} 须填写编号或名称。`,
    })
  const ids = [...new Set(written)]
  // Only the first id is triaged, so a second CVE would go unchecked, unless a person has said that they are one.
  const merged = (flaw.merged ?? []).flatMap((label) => listIds(label))
  const isAlone = (id: string): boolean =>
    ids.every((other) => other === id || other.split('-')[0] !== id.split('-')[0])
  if (ids.every((id) => isAlone(id) || merged.includes(id))) return { ...flaw, ids }
  throw new AppError('invalid-notice', {
    en: `${ids.join(', ')} are different vulnerabilities. Add each by itself.`,
    zh: `${ids.join('、')} 是不同的漏洞，请分别添加。`,
  })
}
