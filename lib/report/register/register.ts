import { z } from 'zod'
import type { Language } from '@/lib/base/language'
import { instantOf } from '@/lib/base/time'
import { db } from '@/lib/platform/db/client'
import { ACTIVE } from '@/lib/platform/db/lock-run'
import { inPool } from '@/lib/platform/pool/pool'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { type EditionSummary, listIssuedEditions } from '@/lib/report/editions/list'
import { renewDigests } from '@/lib/triage/overview/digests'
import { type Verdict, worstVerdict } from '@/lib/triage/rules/verdict/assess'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { PAGE_SIZE, type Page } from '@/lib/triage/runs/list-runs'
import { type Entry, type FlawEntry, listEntries } from './entries'
import { countByNotice, measurePunctuality, type NoticeCounts, type Punctuality } from './replies'

export const VIEWS = ['open', 'overdue', 'awaiting', 'unfixed', 'issued', 'unconfirmed'] as const

export const registerFilterSchema = z.object({
  q: z
    .string()
    .optional()
    .describe('Words of the title, issuer or number, or of a flaw’s id, name or product.'),
  show: z.enum(VIEWS).optional(),
  from: z.iso.date().optional().describe('The first day of receipt.'),
  to: z.iso.date().optional().describe('The last day of receipt.'),
})
export type RegisterFilter = z.infer<typeof registerFilterSchema>

export interface RegisterItem
  extends NoticeCounts,
    Pick<Entry, 'id' | 'fileName' | 'issuer' | 'title' | 'number'> {
  receivedAt: string
  dueAt: string | null
  /** `closed`: its triages have ended, and no edition was issued. */
  stage: 'unconfirmed' | 'open' | 'issued' | 'closed'
  /** It is still open after its deadline, or was first issued after it. */
  late: boolean
  flaws: Pick<FlawEntry, 'id' | 'name' | 'runId' | 'verdict'>[]
  /** The worst of its flaws. `null` until it is confirmed. */
  verdict: FlawEntry['verdict'] | null
  /** The oldest first. */
  editions: { id: string; number: string | null; issuedAt: string }[]
  /** Its counts and verdict have yet to catch up with a change, or a triage cannot be read. */
  uncounted: boolean
}

export async function listRegister(
  filter: RegisterFilter = {},
  page = 1,
  now = new Date(),
): Promise<Page<RegisterItem>> {
  await renewDigests()
  const found = await findEntries(filter, now)
  return {
    items: await describe(found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), now),
    total: found.length,
  }
}

/** Over the notices that `filter` finds. `uncounted` is how many of those may still change the figures. */
export async function listPunctuality(
  filter: RegisterFilter = {},
  now = new Date(),
): Promise<{ units: Punctuality[]; uncounted: number }> {
  await renewDigests()
  const found = await findEntries(filter, now)
  return { units: await measurePunctuality(found, now), uncounted: found.filter(isUncounted).length }
}

export async function exportRegister(
  filter: RegisterFilter,
  language: Language,
  now = new Date(),
): Promise<{ fileName: string; bytes: Uint8Array }> {
  // A file outlives the moment, so it waits for every count.
  await renewDigests(await db().triage.count())
  const [found, timeZone] = await Promise.all([findEntries(filter, now), getTimeZone()])
  const [items, units] = await Promise.all([describe(found, now), measurePunctuality(found, now)])
  const day = dayOf(now.toISOString(), timeZone).replaceAll('-', '')
  return {
    fileName: `${{ en: 'notice-register', zh: '通知登记表' }[language]}_${day}.xlsx`,
    bytes: await inPool('writeRegister', [{ items, units, language, timeZone }]),
  }
}

async function findEntries({ q = '', show, from, to }: RegisterFilter, now: Date): Promise<Entry[]> {
  const words = searchable(q).match(/\S+/g) ?? []
  const [entries, timeZone] = await Promise.all([listEntries(words.length > 0), getTimeZone()])
  const [start, end] = [
    from && instantOf(`${from}T00:00`, timeZone),
    to && instantOf(`${to}T23:59:59.999`, timeZone),
  ]
  const found = entries.filter((entry) => {
    if ((start && entry.receivedAt < start) || (end && entry.receivedAt > end)) return false
    if (words.length === 0) return true
    const { title, issuer, number, fileName, flaws } = entry
    const text = searchable(
      [title, issuer, number, fileName, ...flaws.flatMap((flaw) => flaw.words)].join(' '),
    )
    return words.every((word) => text.includes(word))
  })
  if (!show) return found
  if (show === 'awaiting') return found.filter(({ flaws }) => flaws.some(isAwaited))
  if (show === 'unfixed')
    return found.filter(({ flaws }) => flaws.some(({ verdict }) => verdict.status === 'affected'))
  const issued = await listIssuedEditions(found.map(({ id }) => id))
  return found.filter((entry) => {
    const stage = findStage(entry, issued.get(entry.id) ?? [])
    if (show !== 'overdue') return stage === show
    return stage === 'open' && entry.deadline !== null && instantOf(entry.deadline, timeZone) < now
  })
}

/** Nobody types 〔2026〕 into a search box. */
function searchable(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[〔【(]/g, '[')
    .replace(/[〕】)]/g, ']')
}

function isAwaited({ awaited, status }: FlawEntry): boolean {
  return awaited > 0 && status !== 'cancelled' && status !== 'failed'
}

function isUncounted({ flaws }: Entry): boolean {
  return flaws.some((flaw) => flaw.isUncounted)
}

function findStage({ isConfirmed, flaws }: Entry, editions: EditionSummary[]): RegisterItem['stage'] {
  if (!isConfirmed) return 'unconfirmed'
  // Release 0.1.0 issued an edition for each flaw.
  const isReported = (flaw: FlawEntry): boolean =>
    editions.some(({ oneFlaw, runId }) => !oneFlaw || runId === flaw.firstRunId || runId === flaw.runId)
  if (editions.length > 0 && flaws.every((flaw) => !flaw.runId || isReported(flaw))) return 'issued'
  const isOpen = (flaw: FlawEntry): boolean =>
    isAwaited(flaw) || flaw.status === 'failed' || (flaw.status !== null && ACTIVE.includes(flaw.status))
  return flaws.some(isOpen) ? 'open' : 'closed'
}

async function describe(entries: Entry[], now: Date): Promise<RegisterItem[]> {
  const [counts, issued, timeZone] = await Promise.all([
    countByNotice(entries),
    listIssuedEditions(entries.map(({ id }) => id)),
    getTimeZone(),
  ])
  return entries.map((entry) => {
    const { id, fileName, issuer, title, number, deadline, flaws } = entry
    const editions = (issued.get(id) ?? []).map(({ id, number, issuedAt }) => ({
      id,
      number,
      issuedAt: issuedAt ?? '',
    }))
    const stage = findStage(entry, issued.get(id) ?? [])
    const dueAt = deadline && instantOf(deadline, timeZone).toISOString()
    const reportedAt = stage === 'open' ? now.toISOString() : editions[0]?.issuedAt
    const verdicts = flaws.map(({ verdict }): Verdict => ({ ...verdict, unconfirmed: [], decisive: [] }))
    return {
      id,
      fileName,
      issuer,
      title,
      number,
      receivedAt: entry.receivedAt.toISOString(),
      dueAt,
      stage,
      late: Boolean(dueAt && reportedAt && reportedAt > dueAt),
      flaws: flaws.map(({ id, name, runId, verdict }) => ({ id, name, runId, verdict })),
      verdict: entry.isConfirmed ? worstVerdict(verdicts) : null,
      ...counts(id),
      editions,
      uncounted: isUncounted(entry),
    }
  })
}
