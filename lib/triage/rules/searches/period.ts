import type { Phrase } from '@/lib/base/language'
import type { TriageCase } from '../case'
import { dayOf } from '../wording/dates'
import { publishedRecord } from '../wording/known'

export interface PeriodStart {
  /** `YYYY-MM-DD`. */
  day: string
  event: Phrase
  /** The day of disclosure or of the notice is known. Otherwise this is only the latest that it can be. */
  isKnown: boolean
}

const EXPLOITATION = { en: 'known exploitation', zh: '已知在野利用' }

/** The earliest of disclosure, the notice and known exploitation. `null` if none of them has a date. */
export function findPeriodStart(triage: TriageCase, timeZone: string): PeriodStart | null {
  const { facts, intelligence, startedAt } = triage
  const record = publishedRecord(triage)
  const disclosed = record?.disclosedAt ?? record?.publishedAt
  const events: [string | null | undefined, Phrase][] = [
    [disclosed, { en: 'disclosure', zh: '漏洞公开' }],
    [facts.noticedOn, { en: 'the notice', zh: '通知发出' }],
    [facts.exploitedSince, EXPLOITATION],
    [intelligence?.kevEntry?.addedOn, { en: 'listing in KEV', zh: '列入KEV目录' }],
    [record?.exploitedAt, EXPLOITATION],
  ]
  if (!events.some(([date]) => date)) return null
  // Sources may catch up only after a notice has come.
  events.push([startedAt, { en: 'the start of this triage', zh: '启动排查' }])
  const isKnown = Boolean(disclosed ?? facts.noticedOn ?? facts.exploitedSince)
  const starts = events.flatMap(([date, event]) =>
    date ? { day: dayOf(date, timeZone), event, isKnown } : [],
  )
  return starts.sort((a, b) => a.day.localeCompare(b.day))[0] ?? null
}
