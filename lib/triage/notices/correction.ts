import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optionalText } from '@/lib/base/fields'
import { jsonEqual } from '@/lib/base/json'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'
import type { Host, TriageCase } from '@/lib/triage/rules/case'
import { hasBadNews, listParts } from '@/lib/triage/rules/units'
import { checkFlaws, DESCRIPTION, type Flaw, findUnread, flawSchema, HEAD, isCorrected } from './confirmation'
import type { NoticeItem } from './notices'

// What a correction asks for, worked out before anything is stored.

export const correctionSchema = z.strictObject({
  revision: z
    .int()
    .optional()
    .describe('As it was read. If the flaws have been corrected since, nothing is stored.'),
  notice: z
    .partialRecord(z.enum(HEAD), z.string().nullable())
    .optional()
    .describe('Only the members that change.'),
  flaws: z
    .array(
      flawSchema.extend({
        from: z
          .array(z.int().min(0))
          .optional()
          .describe('The places of the flaws that it continues. Left out, they are found by id or name.'),
      }),
    )
    .max(NOTICE_LIMITS.flaws)
    .optional()
    .describe('All of them, each whole. One that is left out is dropped.'),
  reason: optionalText.describe('Needed to drop a flaw that has findings.'),
})
export type Correction = z.output<typeof correctionSchema>

export interface PlannedFlaw {
  flaw: Flaw
  /** The item whose triage it keeps. `null` for a flaw that is added. */
  kept: NoticeItem | null
  absorbed: NoticeItem[]
}

export function planFlaws(items: NoticeItem[], given: Correction['flaws']): PlannedFlaw[] {
  if (!given) return items.map((item) => ({ flaw: item.flaw, kept: item, absorbed: [] }))
  const places = given.map(({ from, ...flaw }) => from ?? findContinued(items, flaw))
  const all = places.flat()
  if (all.some((place, at) => !items[place] || all.indexOf(place) !== at)) {
    throw new AppError('invalid-notice', {
      en: 'Each vulnerability of the notice can be continued only once. Read the notice again.',
      zh: '通知中的每个漏洞只能对应一项。请重新读取通知。',
    })
  }
  const sources = places.map((list) =>
    list.flatMap((place) => items[place] ?? []).toSorted((a, b) => rank(b) - rank(a)),
  )
  const flaws = checkFlaws(
    given.map(({ from: _, ...flaw }, at) => {
      const [kept] = sources[at] ?? []
      const stated = Object.entries(flaw).filter(([, value]) => value !== undefined)
      return { ...kept?.flaw, ...(Object.fromEntries(stated) as Flaw), ...(kept?.runId && { start: true }) }
    }),
  )
  return flaws.map((flaw, at) => {
    const [kept = null, ...absorbed] = sources[at] ?? []
    return { flaw, kept, absorbed }
  })
}

function findContinued(items: NoticeItem[], { ids, name }: Flaw): number[] {
  const written = ids.map((id) => id.trim().toUpperCase())
  return items.flatMap(({ flaw }, place) => {
    const isSame =
      flaw.ids.length > 0 ? flaw.ids.some((id) => written.includes(id.toUpperCase())) : flaw.name === name
    return isSame ? place : []
  })
}

/** Of flaws that are merged, the triage that goes on is the one that has most to lose. */
function rank({ triage }: NoticeItem): number {
  return triage
    ? 4 * Number(hasReportedRisk(triage)) + 2 * Number(!triage.abandoned) + Number(hasFindings(triage))
    : -1
}

export function hasFindings(triage: TriageCase): boolean {
  return listParts(triage).some(
    ({ triage: part }) =>
      part.hosts.some(({ status }) => status !== 'not_affected') ||
      part.questions.some(({ answer }) => answer),
  )
}

/** What people have said, as against what matching would find again. */
export function hasReportedRisk(triage: TriageCase): boolean {
  const isEntered = ({ status, match }: Host): boolean =>
    status !== 'not_affected' && status !== (match?.since ?? match)?.status
  return listParts(triage).some(
    ({ triage: { questions, hosts, searches } }) =>
      hasBadNews({ questions, hosts: [], searches }) || hosts.some(isEntered),
  )
}

/** The members of a triage's typed facts that differ between two descriptions of its flaw. */
export function listChangedFacts(before: Flaw, after: Flaw, reading: NoticeReading): Partial<TypedFacts> {
  const changed = DESCRIPTION.filter((key) => (before[key] ?? null) !== (after[key] ?? null))
  const facts = {
    ...Object.fromEntries(changed.map((key) => [key, after[key] ?? null])),
    ...(changed.length > 0 && { corrected: isCorrected(after, reading) }),
  }
  const [earlier, unread] = [findUnread(before, reading), findUnread(after, reading)]
  const hasNewRanges = changed.some((key) => key === 'product' || key === 'versions' || key === 'unaffected')
  return hasNewRanges || !jsonEqual(earlier, unread) ? { ...facts, unread } : facts
}

/** A member that is missing, `null` or an empty list says the same. */
export function isSameFlaw(one: Flaw, other: Flaw): boolean {
  const stated = ({ unread: _, start: __, ...flaw }: Flaw): object =>
    Object.fromEntries(Object.entries(flaw).filter(([, value]) => value != null && !jsonEqual(value, [])))
  return jsonEqual(stated(one), stated(other))
}
