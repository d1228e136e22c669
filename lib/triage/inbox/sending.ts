import { instantOf } from '@/lib/base/time'
import { db } from '@/lib/platform/db/client'
import { MAIL_ID } from '@/lib/platform/notify/channels'
import { unitsInTrouble } from '@/lib/platform/notify/deliveries'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { getTerms } from '@/lib/triage/notices/notice-runs'
import { type ListedUnit, listUnits } from '@/lib/triage/units/units'
import { findNoticeMatter } from './matter'
import { listSentUnits, type SentUnit } from './unit-links'

/** How far a notice has gone out. */
export interface NoticeSending {
  title: string | null
  /** ISO time: the date that most of its units have, or else its deadline. */
  due: string | null
  sent: SentUnit[]
  /** How many units have still to answer, and are due only after the notice itself is. */
  dueTooLate: number
  unsent: ListedUnit[]
  /** Names of the units that have still to answer, and that mail has not reached. */
  undelivered: string[]
  /** Whether a mail server is set up, and whether any channel is. */
  mails: boolean
  notifies: boolean
}

export async function getSending(noticeId: string): Promise<NoticeSending> {
  const [{ notice }, { runIds }, listed, channels, zone] = await Promise.all([
    getTerms(db(), noticeId),
    findNoticeMatter(db(), noticeId),
    listUnits(),
    db().channel.findMany({ select: { id: true } }),
    getTimeZone(),
  ])
  const [sent, troubled] = await Promise.all([listSentUnits(db(), noticeId, runIds), unitsInTrouble(runIds)])
  const whole = new Set(sent.filter((unit) => unit.whole).map(({ id }) => id))
  const counts = new Map<string, number>()
  for (const time of sent.flatMap(({ dueAt }) => dueAt?.toISOString() ?? []))
    counts.set(time, (counts.get(time) ?? 0) + 1)
  const [usual] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? []
  const deadline = notice.deadline ? instantOf(notice.deadline, zone) : null
  const isAhead = deadline && deadline > new Date()
  return {
    title: notice.title,
    due: usual ?? deadline?.toISOString() ?? null,
    dueTooLate: sent.filter(({ open, dueAt }) => open && isAhead && dueAt && dueAt > deadline).length,
    sent,
    unsent: listed.filter(({ id }) => !whole.has(id)),
    undelivered: sent.filter(({ id, open }) => open && troubled.includes(id)).map(({ name }) => name),
    mails: channels.some(({ id }) => id === MAIL_ID),
    notifies: channels.length > 0,
  }
}
