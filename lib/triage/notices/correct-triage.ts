import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { requireActive } from '@/lib/platform/db/lock-run'
import { setFacts, setNotice } from '@/lib/triage/cases/change-case'
import type { Notice } from '@/lib/triage/rules/case'
import { factsSchema, readFacts, readNotice } from '@/lib/triage/rules/entered'
import { DESCRIPTION, type Flaw, HEAD } from './confirmation'
import { correctNotice } from './correct-notice'
import { getNotice, type NoticeItem, noticeOfRun, type StoredNotice } from './notices'

// What is corrected on the page of a triage that came from a notice is a correction of that notice.

export async function correctTriageNotice(actor: Actor, runId: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { rating, exploited, ...given } = readNotice(input)
  const found = await findItem(runId)
  if (found?.item.triage) {
    const { notice: shown, earlierRunId } = found.item.triage
    const changed = HEAD.filter((key) => given[key] !== shown[key] && !(key === 'deadline' && earlierRunId))
    const head = Object.fromEntries(changed.map((key) => [key, given[key]]))
    const isRated = rating !== shown.rating || exploited !== shown.exploited
    await correctFlaw(actor, found, isRated ? { rating, exploited } : {}, head)
  }
  await setNotice(actor, runId, input)
}

export async function correctTriageFacts(actor: Actor, runId: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const found = await findItem(runId)
  if (found?.item.triage) {
    const { flaw, triage } = found.item
    const facts = readFacts(input, triage.facts)
    await correctFlaw(actor, found, {
      ...Object.fromEntries(DESCRIPTION.map((key) => [key, facts[key] ?? null])),
      // A flaw with no id has only its name to go by.
      ...(flaw.ids.length === 0 && !facts.name && { name: flaw.name }),
      settled: [...new Set([...(flaw.settled ?? []), ...(factsSchema.parse(input).settled ?? [])])],
    })
  }
  await setFacts(actor, runId, input)
}

interface Found {
  notice: StoredNotice
  item: NoticeItem
}

async function findItem(runId: string): Promise<Found | null> {
  const link = await noticeOfRun(runId)
  const notice = link && (await getNotice(link.id))
  const item = notice?.items.find((each) => each.runId === runId)
  if (item?.status) requireActive(item.status)
  return notice && item ? { notice, item } : null
}

async function correctFlaw(
  actor: Actor,
  { notice: { id, revision, items }, item }: Found,
  change: Partial<Flaw>,
  head: Partial<Notice> = {},
): Promise<void> {
  const flaws = items.map((each, place) => ({ ...each.flaw, ...(each === item && change), from: [place] }))
  await correctNotice(actor, id, { revision, notice: head, flaws })
}
